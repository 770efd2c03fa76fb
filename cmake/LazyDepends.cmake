# Run by cpack: makes the package depend on those that hold the libraries loaded on first use.
include(${CMAKE_CURRENT_LIST_DIR}/OwningPackage.cmake)
foreach(library IN LISTS CPACK_GPUT_LAZY_LIBRARIES)
  find_owning_package(owner ${library})
  execute_process(COMMAND dpkg-query --show [[--showformat=${Package} (>= ${Version})]] ${owner}
    OUTPUT_VARIABLE dependency COMMAND_ERROR_IS_FATAL ANY)
  # Any Debian revision of that release will do.
  string(REGEX REPLACE "-[^- ]*\\)" ")" dependency ${dependency})
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", ${dependency}")
endforeach()
