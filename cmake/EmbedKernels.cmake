# Run with -P: writes OUTPUT, a C++ file that holds the text of every kernel in FOLDER.
file(GLOB files ${FOLDER}/*.cl)
set(entries "")
foreach(file IN LISTS files)
  get_filename_component(name ${file} NAME_WE)
  file(READ ${file} text)
  string(APPEND entries "  if (name == \"${name}\") return R\"kernel(${text})kernel\";\n")
endforeach()
file(WRITE ${OUTPUT} "#include <stdexcept>

#include \"gpu/program.h\"

std::string_view gput::gpu::embeddedKernel(std::string_view name) {
${entries}  throw std::logic_error(\"no such kernel file\");
}
")
