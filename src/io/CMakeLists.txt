find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(BZip2 REQUIRED)
find_library(ISAL_LIBRARY isal REQUIRED)

add_layer(io)
target_link_libraries(gput_io PUBLIC gput_core
  PRIVATE PNG::PNG ZLIB::ZLIB BZip2::BZip2 ${ISAL_LIBRARY})

# g++ vectorizes loops of unknown length only from -O3.
set_source_files_properties(codec/byte_order.cpp png/png_filter.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
