# Run by cpack: makes the package depend on those that hold the libraries loaded on first use.
foreach(library IN LISTS CPACK_GPUT_LAZY_LIBRARIES)
  file(REAL_PATH ${library} file)
  string(REGEX REPLACE "^/usr" "*" pattern ${file})
  execute_process(COMMAND dpkg-query --search ${pattern} OUTPUT_VARIABLE owner
    COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "^[^: ]+(:[^: ]+)?" owner ${owner})
  execute_process(COMMAND dpkg-query --show [[--showformat=${Package} (>= ${Version})]] ${owner}
    OUTPUT_VARIABLE dependency COMMAND_ERROR_IS_FATAL ANY)
  # Any Debian revision of that release will do.
  string(REGEX REPLACE "-[^- ]*\\)" ")" dependency ${dependency})
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", ${dependency}")
endforeach()
