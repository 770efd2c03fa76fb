find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(BZip2 REQUIRED)
# Its shared library would load the shared C++ runtime at every start.
find_library(PUGIXML_LIBRARY NAMES libpugixml.a pugixml REQUIRED)
# These lend only their headers; cmake/LazyLibraries.cmake finds the libraries.
find_package(TIFF 4.5 REQUIRED)
find_package(GIF 5.1 REQUIRED)
# Debian's NIFTIConfig.cmake names files that are in no package.
find_path(NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti REQUIRED)

add_layer(io)
target_include_directories(gput_io SYSTEM PUBLIC ${TIFF_INCLUDE_DIRS}
  PRIVATE ${GIF_INCLUDE_DIRS} ${NIFTI_INCLUDE_DIR})
target_link_libraries(gput_io PUBLIC gput_array
  PRIVATE PNG::PNG ZLIB::ZLIB BZip2::BZip2 ${PUGIXML_LIBRARY} nlohmann_json::nlohmann_json)

# g++ vectorizes loops of unknown length only from -O3.
set_source_files_properties(codec/byte_order.cpp codec/widening.cpp formats/png/png_filter.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
