find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_package(PNG REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/*.cpp)
# The worked example in the manual is compiled and run as it stands there.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ../docs/architecture.md)
file(READ ../docs/architecture.md page)
string(REGEX MATCH "```cpp\n(.*// namespace gput::cmds\n)```" example "${page}")
file(GENERATE OUTPUT example_command.cpp CONTENT "${CMAKE_MATCH_1}")
set(example ${CMAKE_CURRENT_BINARY_DIR}/example_command.cpp)
set_source_files_properties(${example} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
list(APPEND sources ${example})
# Objects first, so that they need not wait for the kernels.
add_library(unit_test_objects OBJECT ${sources})
target_link_libraries(unit_test_objects PUBLIC gput_app GTest::gmock GTest::gtest_main PNG::PNG)
# Optimising the tests would take longer than they run.
target_compile_options(unit_test_objects PRIVATE -O0)
add_executable(unit_tests)
target_link_libraries(unit_tests PRIVATE unit_test_objects gput_whole)
gtest_discover_tests(unit_tests DISCOVERY_MODE PRE_TEST)

if(GPUT_SANITIZE)
  # ThreadSanitizer cannot share a program with AddressSanitizer.
  add_executable(thread_pool_tests unit/thread_pool_test.cpp ../src/base/thread_pool.cpp)
  set_target_properties(thread_pool_tests PROPERTIES
    COMPILE_OPTIONS "-fsanitize=thread;-g1;-O1;-ffunction-sections"
    LINK_OPTIONS "-fsanitize=thread;-Wl,--gc-sections")
  target_include_directories(thread_pool_tests PRIVATE ../src)
  target_link_libraries(thread_pool_tests PRIVATE GTest::gtest_main)
  # Its shadow memory has no room for the widest randomisation of addresses.
  add_test(NAME thread_sanitizer COMMAND setarch -R $<TARGET_FILE:thread_pool_tests>)

  add_library(sanitizer_start OBJECT sanitizer_start.cpp)
  target_compile_options(sanitizer_start PRIVATE -fno-sanitize=all)
  target_link_libraries(gput PRIVATE sanitizer_start)
endif()

# Loaded into gput by the tests, and into any program that it starts.
foreach(name broken_driver limited_mmap local_host serial_calls)
  add_library(${name} MODULE stand_ins/${name}.cpp)
  target_compile_options(${name} PRIVATE -fno-sanitize=all)
  target_link_options(${name} PRIVATE -fno-sanitize=all)
endforeach()

# These test other things than gput's host code, or cannot load beside the sanitizers' runtime.
# The table of meanings would take too long, and released scripts and recipes take no new path.
set(plain_build_only cache examples install layers manual meanings oclgrind python references
  released slurm warm corpus_recipes)
set(of_drivers cache devices_agree drivers oclgrind warm)
set(longest devices_agree differential golden oclgrind)
set(long any_chain cache convolution_paths distance examples label large_jobs meanings unu_scripts)

# A GPU's programs are compiled once, by PoCL if there is no GPU, before the tests that run them.
set(kernel_set GPUT_SYSTEM_CACHE_DIR=${PROJECT_SOURCE_DIR}/build/kernel-set)
add_test(NAME warm COMMAND gput warm --system)
set_tests_properties(warm PROPERTIES FIXTURES_SETUP kernels RUN_SERIAL ON LABELS drivers
  ENVIRONMENT "${kernel_set};GPUT_TRAVERSAL=gpu;ASAN_OPTIONS=use_sigaltstack=0")

# CTest starts costly tests first, which leaves the short ones to fill in at the end.
function(add_pytest name cost)
  set(python Python3::Interpreter)
  if(name MATCHES zarr)
    set(python ${PROJECT_SOURCE_DIR}/build/zarr-venv/bin/python)
  endif()
  add_test(NAME cli.${name} COMMAND ${python} -m pytest ${ARGN})
  set_tests_properties(cli.${name} PROPERTIES
    COST ${cost}
    FIXTURES_REQUIRED kernels
    ENVIRONMENT "${kernel_set};GPUT_BINARY=$<TARGET_FILE:gput>"
    SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in ")
endfunction()

option(GPUT_BUNDLE_TESTS "Run most of tests/cli in a few processes, since Python starts slowly" OFF)
set(bundle_count 8)
set(bundled 0)
file(GLOB files CONFIGURE_DEPENDS cli/test_*.py)
foreach(file IN LISTS files)
  string(REGEX REPLACE ".*/test_(.*)\\.py" "\\1" topic ${file})
  if(GPUT_SANITIZE AND topic IN_LIST plain_build_only)
    continue()
  elseif(topic IN_LIST longest)
    add_pytest(${topic} 300 ${file})
  elseif(topic IN_LIST long)
    add_pytest(${topic} 200 ${file})
  elseif(GPUT_BUNDLE_TESTS AND NOT topic IN_LIST of_drivers AND NOT topic MATCHES "^corpus|zarr")
    math(EXPR bundled "${bundled} % ${bundle_count} + 1")
    list(APPEND bundle_${bundled} ${file})
  else()
    add_pytest(${topic} 100 ${file})
  endif()
  if(topic IN_LIST of_drivers)
    set_tests_properties(cli.${topic} PROPERTIES LABELS drivers)
  endif()
endforeach()
if(GPUT_BUNDLE_TESTS)
  foreach(number RANGE 1 ${bundle_count})
    add_pytest(bundle_${number} 250 ${bundle_${number}})
  endforeach()
endif()
# These spend their time in PoCL's compiler, which is quicker with huge pages.
set_property(TEST warm cli.devices_agree APPEND PROPERTY
  ENVIRONMENT GLIBC_TUNABLES=glibc.malloc.hugetlb=1)
