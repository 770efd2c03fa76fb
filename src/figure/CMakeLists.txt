find_package(PkgConfig REQUIRED)
pkg_check_modules(TEXT REQUIRED raqm harfbuzz freetype2)
find_file(GPUT_TEXT_FONT DejaVuSans.ttf PATHS /usr/share/fonts
  PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts TTF REQUIRED)
find_file(GPUT_FALLBACK_FONT unifont.otf PATHS /usr/share/fonts
  PATH_SUFFIXES opentype/unifont unifont REQUIRED)

add_layer(figure)
foreach(font GPUT_TEXT_FONT GPUT_FALLBACK_FONT)
  set(path ${${font}})
  if(GPUT_SELF_CONTAINED)
    cmake_path(GET path FILENAME name)
    set(path ${GPUT_FONTS_FROM_PROGRAM}/${name})
  endif()
  target_compile_definitions(gput_figure PRIVATE ${font}="${path}")
endforeach()
target_include_directories(gput_figure SYSTEM PRIVATE ${TEXT_INCLUDE_DIRS})
target_link_libraries(gput_figure PUBLIC gput_ops)
