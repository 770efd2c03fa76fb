# gput_stubs: stands in at link time for the libraries that are loaded on first use. To add one,
# list it here and in src/base/lazy_library.h, and call its `load` before its functions.
set(GPUT_LAZY_LIBRARIES "")
function(add_lazy_library name file purpose)
  find_library(GPUT_LIBRARY_${name} ${CMAKE_SHARED_LIBRARY_PREFIX}${file}.so REQUIRED)
  set(GPUT_LAZY_LIBRARIES ${GPUT_LAZY_LIBRARIES} ${GPUT_LIBRARY_${name}} PARENT_SCOPE)
  set(GPUT_LAZY_NAMES ${GPUT_LAZY_NAMES} ${name} PARENT_SCOPE)
  set(stubbed ${stubbed} ${name} ${GPUT_LIBRARY_${name}} ${purpose} PARENT_SCOPE)
endfunction()

add_lazy_library(blosc blosc "Zarr stores")
add_lazy_library(charls charls "DICOM files that JPEG-LS compresses")
add_lazy_library(deflate deflate "TIFF files and Zarr stores that deflate compresses")
add_lazy_library(freetype freetype "text in pictures")
add_lazy_library(gif gif "GIF files")
add_lazy_library(harfbuzz harfbuzz "text in pictures")
add_lazy_library(isal isal "gzip, PNG and Zarr")
add_lazy_library(lz4 lz4 "Zarr stores that LZ4 compresses")
add_lazy_library(nifti nifti2 "NIfTI files")
add_lazy_library(opencl OpenCL "OpenCL drivers")
add_lazy_library(openjpeg openjp2 "DICOM files that JPEG 2000 compresses")
add_lazy_library(raqm raqm "text in pictures")
add_lazy_library(sleef sleef "functions such as sin, exp and log")
add_lazy_library(tiff tiff "TIFF files")
add_lazy_library(zstd zstd "TIFF files and Zarr stores that zstd compresses")

set(callers gput_io gput_gpu gput_figure)
list(TRANSFORM callers REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
add_custom_command(OUTPUT library_stubs.cpp VERBATIM
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DOBJDUMP=${CMAKE_OBJDUMP} "-DLIBRARIES=${stubbed}"
    "-DCALLERS=${archives};${GPUT_KERNEL_ARCHIVE}" -DOUTPUT=library_stubs.cpp
    -DSELF_CONTAINED=${GPUT_SELF_CONTAINED}
    -P ${PROJECT_SOURCE_DIR}/cmake/WriteStubs.cmake
  DEPENDS ${callers} gput_kernels ${GPUT_KERNEL_ARCHIVE} ${GPUT_LAZY_LIBRARIES} cmake/WriteStubs.cmake)
add_library(gput_stubs OBJECT library_stubs.cpp)
target_include_directories(gput_stubs PRIVATE src)
