# What `cmake --install` puts in place, and a wheel under the prefix of its Python.
install(TARGETS gput)
if(NOT SKBUILD)
  # Under /usr, Debian's Python looks here. A wheel gets the module from pyproject.toml.
  install(DIRECTORY python/gput DESTINATION lib/python3/dist-packages PATTERN __pycache__ EXCLUDE)
endif()
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR} USE_SOURCE_PERMISSIONS)
# The examples in the man pages read these.
install(FILES data/txs.nrrd data/ct.nrrd data/organs.seg.nrrd data/colors.png data/turn.tfm
  data/bend.mha DESTINATION ${CMAKE_INSTALL_DATADIR}/gput/data)

find_program(GZIP_PROGRAM gzip REQUIRED)
file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} man/*.1)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/man)
set(compressed_pages "")
foreach(page IN LISTS pages)
  set(compressed ${PROJECT_BINARY_DIR}/${page}.gz)
  add_custom_command(OUTPUT ${compressed} DEPENDS ${page} VERBATIM
    COMMAND ${GZIP_PROGRAM} -9nc ${PROJECT_SOURCE_DIR}/${page} > ${compressed})
  list(APPEND compressed_pages ${compressed})
endforeach()
add_custom_target(compressed-pages ALL DEPENDS ${compressed_pages})
install(FILES ${compressed_pages} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

install(FILES completions/gput.bash RENAME gput
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
# Under /usr, Debian's zsh looks only in vendor-completions. The prefix is not known until
# installation, since --prefix and CPack both change it.
install(CODE [[
  set(zsh_folder site-functions)
  if(CMAKE_INSTALL_PREFIX MATCHES "/usr$" AND EXISTS /etc/debian_version)
    set(zsh_folder vendor-completions)
  endif()]])
install(FILES completions/_gput DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/\${zsh_folder}")
