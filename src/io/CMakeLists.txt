find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(BZip2 REQUIRED)
find_library(ISAL_LIBRARY isal REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(GIF 5.1 REQUIRED)
find_package(pugixml REQUIRED)
# Debian's NIFTIConfig.cmake names files that are in no package.
find_path(NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti REQUIRED)
find_library(NIFTI_LIBRARY nifti2 REQUIRED)

add_layer(io)
target_include_directories(gput_io SYSTEM PRIVATE ${NIFTI_INCLUDE_DIR})
target_link_libraries(gput_io PUBLIC gput_core TIFF::TIFF
  PRIVATE PNG::PNG ZLIB::ZLIB BZip2::BZip2 ${ISAL_LIBRARY} pugixml::pugixml
    ${NIFTI_LIBRARY} GIF::GIF nlohmann_json::nlohmann_json)

# g++ vectorizes loops of unknown length only from -O3.
set_source_files_properties(codec/byte_order.cpp codec/widening.cpp png/png_filter.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
