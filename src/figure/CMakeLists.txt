find_package(PkgConfig REQUIRED)
pkg_check_modules(TEXT REQUIRED raqm harfbuzz freetype2)
find_file(GPUT_TEXT_FONT DejaVuSans.ttf PATHS /usr/share/fonts
  PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts TTF REQUIRED)
find_file(GPUT_FALLBACK_FONT unifont.otf PATHS /usr/share/fonts
  PATH_SUFFIXES opentype/unifont unifont REQUIRED)

add_layer(figure)
target_compile_definitions(gput_figure PRIVATE GPUT_TEXT_FONT="${GPUT_TEXT_FONT}"
  GPUT_FALLBACK_FONT="${GPUT_FALLBACK_FONT}")
target_include_directories(gput_figure SYSTEM PRIVATE ${TEXT_INCLUDE_DIRS})
target_link_libraries(gput_figure PUBLIC gput_ops)
