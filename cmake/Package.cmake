# The Debian package that `cpack` makes. It needs dpkg-dev and file.
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The gput authors")
set(CPACK_PACKAGE_DESCRIPTION
  "gput reads DICOM, NRRD, NIfTI, TIFF and OME-Zarr, and runs on the CPU or a
GPU. Its commands work in pipes with those of Teem's unu.")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps sees neither the fonts nor the libraries that are loaded on first use.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "fonts-dejavu-core, fonts-unifont, ocl-icd-libopencl1 | libopencl1")
set(CPACK_GPUT_LAZY_LIBRARIES ${GPUT_LAZY_LIBRARIES})
list(REMOVE_ITEM CPACK_GPUT_LAZY_LIBRARIES ${GPUT_LIBRARY_opencl})
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/LazyDepends.cmake)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "opencl-icd, teem-apps, parallel, python3-numpy")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA postinst postrm triggers)
list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND ${PROJECT_SOURCE_DIR}/cmake/debian/)
include(CPack)
