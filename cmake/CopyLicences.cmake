# Run at installation: copies into `folder` the copyright file of each Debian package that owns one
# of `others`, or a library that `contents` load. packages.txt names the source of each.
file(GET_RUNTIME_DEPENDENCIES MODULES ${contents} RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^(ld-linux|libc\\.|libm\\.|libgcc_s|libz\\.)")
set(sources "")
foreach(path IN LISTS libraries others)
  file(REAL_PATH ${path} file)
  string(REGEX REPLACE "^/usr" "*" pattern ${file})
  execute_process(COMMAND dpkg-query --search ${pattern} OUTPUT_VARIABLE owner
    COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "^([^: ]+)(:[^: ]+)?" owner ${owner})
  configure_file(/usr/share/doc/${CMAKE_MATCH_1}/copyright ${folder}/${CMAKE_MATCH_1}.txt COPYONLY)
  execute_process(COMMAND dpkg-query --show
    [[--showformat=${Package}: ${source:Package} ${source:Version}\n]] ${owner}
    OUTPUT_VARIABLE source COMMAND_ERROR_IS_FATAL ANY)
  string(APPEND sources ${source})
endforeach()
file(WRITE ${folder}/packages.txt "${sources}")
# The copyright files refer to these.
file(COPY /usr/share/common-licenses DESTINATION ${folder})
