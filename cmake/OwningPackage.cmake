# Sets `package` to the Debian package that owns a file, with its architecture if it has one.
function(find_owning_package package path)
  file(REAL_PATH ${path} file)
  string(REGEX REPLACE "^/usr" "*" pattern ${file})
  execute_process(COMMAND dpkg-query --search ${pattern} OUTPUT_VARIABLE owner
    COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "^[^: ]+(:[^: ]+)?" owner ${owner})
  set(${package} ${owner} PARENT_SCOPE)
endfunction()
