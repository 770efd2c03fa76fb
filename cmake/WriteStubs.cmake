# Run with -P: writes OUTPUT, a C++ file with a gput::LazyLibrary for each name, file and purpose in
# LIBRARIES, and a stub for each of its functions that the archives in CALLERS use.
cmake_minimum_required(VERSION 3.22)

function(read_symbols variable)
  execute_process(COMMAND ${NM} --portability ${ARGN} OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE "[@ ][^\n]*\n" ";" text "${text}")
  string(REGEX REPLACE "[^;]*\n" "" text "${text}")
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

read_symbols(called --undefined-only ${CALLERS})
list(FILTER called EXCLUDE REGEX "^(_|$)")
list(REMOVE_DUPLICATES called)

set(text [[#include "base/lazy_library.h"

#ifdef __x86_64__
#define JUMP(slot) "jmp *" slot "(%rip)"
#else
#define JUMP(slot) "adrp x16, " slot "; ldr x16, [x16, :lo12:" slot "]; br x16"
#endif
#define STUB(name, slot)                                                             \
  asm(".pushsection .text; .p2align 3; .globl " name "; .hidden " name "; .type " name \
      ", %function; " name ": " JUMP(slot) "; .popsection");
]])
while(LIBRARIES)
  list(POP_FRONT LIBRARIES name file purpose)
  execute_process(COMMAND ${OBJDUMP} -p ${file} OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "SONAME +([^\n]+)" _ "${headers}")
  set(soname ${CMAKE_MATCH_1})
  if(SELF_CONTAINED)
    set(soname libgput-${name}.so)  # see SelfContained.cmake
  endif()
  read_symbols(defined --dynamic --defined-only ${file})
  set(names "")
  set(count 0)
  foreach(symbol IN LISTS called)
    string(FIND ";${defined}" ";${symbol};" place)
    if(place GREATER -1)
      string(APPEND text "STUB(\"${symbol}\", \"${name}Slots + 8 * ${count}\")\n")
      string(APPEND names "\"${symbol}\\0\" ")
      math(EXPR count "${count} + 1")
    endif()
  endforeach()
  string(APPEND text "void* ${name}Slots[${count}];\nconstinit gput::LazyLibrary gput::lazy::${name}{"
    "\"${soname}\", \"${purpose}\", ${names}, ${name}Slots};\n")
endwhile()
file(WRITE ${OUTPUT} "${text}")
