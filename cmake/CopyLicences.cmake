# Run at installation: copies into `folder` the copyright file of each Debian package that owns one
# of `others`, or a library that `contents` load. packages.txt names the source of each.
include(${CMAKE_CURRENT_LIST_DIR}/OwningPackage.cmake)
file(GET_RUNTIME_DEPENDENCIES MODULES ${contents} RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^(ld-linux|libc\\.|libm\\.|libgcc_s|libz\\.)")
set(sources "")
foreach(path IN LISTS libraries others)
  find_owning_package(owner ${path})
  string(REGEX REPLACE ":.*" "" name ${owner})
  configure_file(/usr/share/doc/${name}/copyright ${folder}/${name}.txt COPYONLY)
  execute_process(COMMAND dpkg-query --show
    [[--showformat=${Package}: ${source:Package} ${source:Version}\n]] ${owner}
    OUTPUT_VARIABLE source COMMAND_ERROR_IS_FATAL ANY)
  string(APPEND sources ${source})
endforeach()
file(WRITE ${folder}/packages.txt "${sources}")
# The copyright files refer to these.
file(COPY /usr/share/common-licenses DESTINATION ${folder})
