# gput_kernels: the CPU traversal of every program, compiled by Clang for the built-in device.
find_program(GPUT_CLANG clang REQUIRED DOC "Clang 14 or later, which compiles the OpenCL C kernels")

set(options --target=${CMAKE_SYSTEM_PROCESSOR}-linux-gnu -fPIE -ffp-contract=off -fno-math-errno
  -Wno-psabi)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set(instruction_sets x86-64-v4 x86-64-v3)
  # Without this, LLVM picks a register width for each function, and a caller and its callee can
  # disagree on where a vector of 16 doubles is passed.
  list(APPEND options -mprefer-vector-width=512)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  set(instruction_sets armv8-a)
else()
  message(FATAL_ERROR "gput runs on x86-64 and AArch64, not on ${CMAKE_SYSTEM_PROCESSOR}")
endif()

if(GPUT_SANITIZE)
  # The sets share their source, so the one that most CPUs can run is enough. Checks that are calls
  # compile in half the time. Samples in a mapped file may start at any byte, so alignment is free.
  list(REMOVE_ITEM instruction_sets x86-64-v4)
  list(APPEND options -O1 -gline-tables-only -fno-sanitize-recover=all
    -fsanitize=address,array-bounds,integer-divide-by-zero,signed-integer-overflow
    -fsanitize-address-outline-instrumentation -fno-sanitize-address-use-after-scope)
else()
  list(APPEND options -O3)
endif()
list(JOIN instruction_sets , instruction_sets)

file(GLOB sources CONFIGURE_DEPENDS src/app/kernel_compiler/*.cpp)
add_executable(gput-kernel-compiler ${sources})
target_link_libraries(gput-kernel-compiler PRIVATE gput_programs)
target_compile_options(gput-kernel-compiler PRIVATE -O0)

set(folder ${PROJECT_BINARY_DIR}/kernels)
set(GPUT_KERNEL_ARCHIVE ${folder}/libkernels.a)
add_custom_command(OUTPUT ${folder}/catalogue.cpp ${GPUT_KERNEL_ARCHIVE} VERBATIM
  COMMENT "Compiling the built-in kernels"
  COMMAND gput-kernel-compiler ${folder} ${CMAKE_AR} ${instruction_sets}
    ${PROJECT_SOURCE_DIR}/kernels/work_item.c ${GPUT_CLANG} ${options}
  DEPENDS gput-kernel-compiler kernels/work_item.c)
add_library(gput_kernels OBJECT ${folder}/catalogue.cpp)
target_include_directories(gput_kernels PRIVATE src)
