cmake_minimum_required(VERSION 3.22)
# The packages, --help and the man page all take the version and the description from here.
project(gput VERSION 1.0.0 LANGUAGES CXX
  DESCRIPTION "View, measure, segment and convert CT, MR and microscopy volumes")
set(GPUT_RELEASE_DATE 2027-01-02)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(BUILD_TESTING "Build the tests" ON)
option(GPUT_WERROR "Treat warnings as errors" OFF)
option(GPUT_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(GPUT_FUZZ "Build the libFuzzer targets; needs Clang" OFF)
option(GPUT_SELF_CONTAINED "Install the fonts, and what auditwheel needs; for scripts/wheel" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
# With CMAKE_UNITY_BUILD, each target is one translation unit.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# Weights and cameras are computed on the host, so it may not contract arithmetic either.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
  -ffp-contract=off)
if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # In units this large, GCC would spend a tenth of its time collecting garbage.
  add_compile_options(--param=ggc-min-heapsize=1048576)
endif()
if(GPUT_WERROR)
  add_compile_options(-Werror)
endif()
if(GPUT_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
    $<$<NOT:$<CONFIG:Debug>>:-g1>)
  add_link_options(-fsanitize=address,undefined)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
endif()
if(GPUT_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()

include(GNUInstallDirs)
# An installed gput finds its own files by their paths from the program, so it can be moved.
set(GPUT_LIBRARY_FOLDER ${CMAKE_INSTALL_LIBDIR}/gput)
set(GPUT_FONT_FOLDER ${CMAKE_INSTALL_DATADIR}/gput/fonts)
file(RELATIVE_PATH GPUT_LIBRARIES_FROM_PROGRAM
  ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/gput)
file(RELATIVE_PATH GPUT_FONTS_FROM_PROGRAM
  ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/gput/fonts)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(OpenCL REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
# Debian's TeemConfig.cmake points into the folder where the package was built.
find_library(TEEM_LIBRARY teem REQUIRED)

# What the kernel compiler needs of src/gpu and src/ops.
set(program_sources gpu/program.cpp ops/programs.cpp ops/rank/median_network.cpp)
list(TRANSFORM program_sources PREPEND ${PROJECT_SOURCE_DIR}/src/)

# One static library for each folder of src, holding every source file but those of executables
# and modules.
function(add_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/src/(app/(main.cpp|manual/|kernel_compiler/)|io/.*/module/)")
  list(REMOVE_ITEM sources ${program_sources})
  add_library(gput_${name} STATIC ${sources})
  target_include_directories(gput_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  set_property(GLOBAL APPEND PROPERTY GPUT_LAYERS gput_${name})
endfunction()

# A file with options of its own is left out of the unity build, so only a release build gives any.
function(optimise_with option)
  if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT GPUT_SANITIZE)
    set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS ${option})
  endif()
endfunction()

add_layer(base)
target_include_directories(gput_base SYSTEM PUBLIC
  $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(gput_base PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
set_source_files_properties(src/base/fmt_compiled.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_layer(array)
target_link_libraries(gput_array PUBLIC gput_base ${TEEM_LIBRARY})

add_subdirectory(src/io)

file(GLOB_RECURSE kernels CONFIGURE_DEPENDS kernels/*)
add_custom_command(OUTPUT embedded_kernels.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=embedded_kernels.cpp
    -P ${PROJECT_SOURCE_DIR}/cmake/EmbedKernels.cmake
  DEPENDS ${kernels} cmake/EmbedKernels.cmake)
# A target of its own, so that no other waits for it or is compiled again when a kernel changes.
add_library(gput_kernel_text STATIC embedded_kernels.cpp)
target_include_directories(gput_kernel_text PRIVATE src)

add_library(gput_programs STATIC ${program_sources})
# For the headers that the host shares with the kernels.
target_include_directories(gput_programs PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(gput_programs PUBLIC gput_array INTERFACE gput_kernel_text)

add_layer(gpu)
target_include_directories(gput_gpu SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(gput_gpu PRIVATE GPUT_VERSION="${PROJECT_VERSION}")
target_link_libraries(gput_gpu PUBLIC gput_programs)

add_layer(engine)
target_link_libraries(gput_engine PUBLIC gput_gpu)

add_layer(ops)
target_link_libraries(gput_ops PUBLIC gput_engine)

add_subdirectory(src/figure)

add_layer(cmds)
target_link_libraries(gput_cmds PUBLIC gput_figure nlohmann_json::nlohmann_json)

add_layer(unu)
target_link_libraries(gput_unu PUBLIC gput_cmds gput_io)
add_layer(app)
target_link_libraries(gput_app PUBLIC gput_unu PRIVATE CLI11::CLI11)
target_compile_definitions(gput_app PRIVATE GPUT_VERSION="${PROJECT_VERSION}"
  GPUT_DESCRIPTION="${PROJECT_DESCRIPTION}")

# These run once in a job. Optimised for size they compile in half the time, and load sooner.
foreach(layer gput_cmds gput_unu gput_app)
  target_compile_options(${layer} PRIVATE $<$<CONFIG:Release>:-Os>)
endforeach()
optimise_with(-O2 src/cmds/reports/table.cpp)
if(GPUT_SANITIZE AND CMAKE_BUILD_TYPE STREQUAL Debug)
  # These mostly build graphs, and optimising them would take longer than it saves the tests.
  target_compile_options(gput_ops PRIVATE -O0)
  target_compile_options(gput_figure PRIVATE -O0)
  set_source_files_properties(src/ops/restore/bias_spline.cpp src/ops/restore/bias_entropy.cpp
    PROPERTIES COMPILE_OPTIONS -O2 SKIP_UNITY_BUILD_INCLUSION ON)
endif()

include(cmake/BuiltInKernels.cmake)
include(cmake/LazyLibraries.cmake)
# One generated file each, which the linters leave alone.
set_target_properties(gput_kernel_text gput_kernels gput_stubs PROPERTIES UNITY_BUILD OFF)

# What an executable links. No layer depends on the kernels or the stubs, so none waits for them.
add_library(gput_whole INTERFACE)
target_link_libraries(gput_whole INTERFACE gput_app $<TARGET_OBJECTS:gput_kernels>
  # Verbs register themselves and nothing refers to them, so an archive would leave them out.
  $<TARGET_OBJECTS:gput_cmds> $<TARGET_OBJECTS:gput_unu> $<TARGET_OBJECTS:gput_app>
  $<TARGET_OBJECTS:gput_stubs> ${GPUT_KERNEL_ARCHIVE})
add_dependencies(gput_whole gput_kernels gput_stubs gput-dicom)

add_executable(gput src/app/main.cpp)
target_compile_definitions(gput PRIVATE GPUT_VERSION="${PROJECT_VERSION}")
target_link_libraries(gput PRIVATE gput_whole)
if(GPUT_SANITIZE)
  # Relocating the sanitizers' tables would take an eighth of each test's short run.
  target_link_options(gput PRIVATE -no-pie)
else()
  # Loading the shared one would take a fifth of a small job's time.
  target_link_options(gput PRIVATE -static-libstdc++)
endif()

include(cmake/Layers.cmake)
include(cmake/Manual.cmake)
include(cmake/Install.cmake)
include(cmake/Package.cmake)
if(GPUT_SELF_CONTAINED)
  include(cmake/SelfContained.cmake)
endif()

if(GPUT_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
