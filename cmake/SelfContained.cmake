# What a wheel needs for auditwheel to make it self-contained. It takes the licences from Debian's
# packages.
set(contents $<TARGET_FILE:gput> $<TARGET_FILE:gput-dicom>)

# auditwheel copies only what is linked, and renames it. So each library that is loaded on first use
# gets an empty module that links it, and gput loads that.
file(GENERATE OUTPUT empty.cpp CONTENT "")
foreach(name IN LISTS GPUT_LAZY_NAMES)
  add_library(gput-${name} MODULE ${PROJECT_BINARY_DIR}/empty.cpp)
  target_link_libraries(gput-${name} PRIVATE -Wl,--no-as-needed ${GPUT_LIBRARY_${name}} -Wl,--as-needed)
  add_dependencies(gput gput-${name})
  install(TARGETS gput-${name} DESTINATION ${GPUT_LIBRARY_FOLDER})
  list(APPEND contents $<TARGET_FILE:gput-${name}>)
endforeach()

# HarfBuzz links GLib, which auditwheel expects of every system. A minimal one lacks it.
find_library(GPUT_GLIB libglib-2.0.so.0 REQUIRED)
file(REAL_PATH ${GPUT_GLIB} glib)
install(PROGRAMS ${glib} DESTINATION ${GPUT_LIBRARY_FOLDER} RENAME libglib-2.0.so.0)

install(FILES ${GPUT_TEXT_FONT} ${GPUT_FALLBACK_FONT} DESTINATION ${GPUT_FONT_FOLDER})

# The fonts, and what is compiled in.
set(others ${GPUT_TEXT_FONT} ${GPUT_FALLBACK_FONT} ${PUGIXML_LIBRARY} ${fmt_DIR} ${CLI11_DIR}
  ${nlohmann_json_DIR} ${OpenCL_INCLUDE_DIR}/CL/opencl.hpp)
install(CODE "set(contents \"${contents}\")
  set(others \"${others}\")
  set(folder \"${SKBUILD_METADATA_DIR}/licenses\")")
install(SCRIPT cmake/CopyLicences.cmake)
