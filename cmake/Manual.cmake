# gput-manual writes the man pages and completions. They are committed, so installing needs no
# generator; the target `manual` brings them up to date.
file(GLOB sources CONFIGURE_DEPENDS src/app/manual/*.cpp)
add_executable(gput-manual ${sources})
target_compile_definitions(gput-manual PRIVATE
  GPUT_VERSION="${PROJECT_VERSION}"
  GPUT_RELEASE_DATE="${GPUT_RELEASE_DATE}"
  GPUT_SHELL_PARTS="${PROJECT_SOURCE_DIR}/src/app/manual")
target_link_libraries(gput-manual PRIVATE gput_whole)
if(NOT BUILD_TESTING)
  set_target_properties(gput-manual PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

add_custom_target(manual
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${PROJECT_SOURCE_DIR}/man
  COMMAND gput-manual ${PROJECT_SOURCE_DIR})
