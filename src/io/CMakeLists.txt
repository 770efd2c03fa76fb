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
find_path(OPENJPEG_INCLUDE_DIR openjpeg.h PATH_SUFFIXES openjpeg-2.5 REQUIRED)
# Debian's DCMTKConfig.cmake needs the package of DCMTK's programs too.
find_path(DCMTK_INCLUDE_DIR dcmtk/dcmdata/dcdatset.h REQUIRED)

# The only code that uses DCMTK. gput looks for it beside itself, and then where it is installed.
add_library(gput-dicom MODULE formats/dicom/module/dcmtk.cpp)
set_target_properties(gput-dicom PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  CXX_VISIBILITY_PRESET hidden UNITY_BUILD OFF)
target_include_directories(gput-dicom PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(gput-dicom SYSTEM PRIVATE ${DCMTK_INCLUDE_DIR})
foreach(name dcmjpeg dcmdata oflog ofstd)
  find_library(DCMTK_LIBRARY_${name} ${name} REQUIRED)
  target_link_libraries(gput-dicom PRIVATE ${DCMTK_LIBRARY_${name}})
endforeach()
install(TARGETS gput-dicom DESTINATION ${GPUT_LIBRARY_FOLDER})

add_layer(io)
target_compile_definitions(gput_io PRIVATE GPUT_MODULE_FOLDER="${GPUT_LIBRARIES_FROM_PROGRAM}")
target_include_directories(gput_io SYSTEM PUBLIC ${TIFF_INCLUDE_DIRS}
  PRIVATE ${GIF_INCLUDE_DIRS} ${NIFTI_INCLUDE_DIR} ${OPENJPEG_INCLUDE_DIR})
target_link_libraries(gput_io PUBLIC gput_array
  PRIVATE PNG::PNG ZLIB::ZLIB BZip2::BZip2 ${PUGIXML_LIBRARY} nlohmann_json::nlohmann_json)

# g++ vectorizes loops of unknown length only from -O3.
optimise_with(-O3 codec/byte_order.cpp codec/widening.cpp formats/png/png_filter.cpp
  formats/zarr/downsample.cpp)
