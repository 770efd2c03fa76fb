# Run with -P: writes OUTPUT, a C++ file that holds the text of every kernel under ROOT/kernels, with
# the headers that it includes put in.
file(GLOB_RECURSE files RELATIVE ${ROOT}/kernels ${ROOT}/kernels/*.cl)
set(entries "")
foreach(file IN LISTS files)
  string(REGEX REPLACE "\\.cl$" "" name ${file})
  file(READ ${ROOT}/kernels/${file} text)
  while(text MATCHES "#include \"([^\"]+)\"")
    file(READ ${ROOT}/${CMAKE_MATCH_1} header)
    string(REPLACE "#pragma once" "" header "${header}")
    string(REPLACE "${CMAKE_MATCH_0}" "${header}" text "${text}")
  endwhile()
  string(APPEND entries "  if (name == \"${name}\") return R\"kernel(${text})kernel\";\n")
endforeach()
file(WRITE ${OUTPUT} "#include <stdexcept>

#include \"gpu/program.h\"

std::string_view gput::gpu::embeddedKernel(std::string_view name) {
${entries}  throw std::logic_error(\"no such kernel file\");
}
")
