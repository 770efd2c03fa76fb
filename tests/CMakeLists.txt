find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_package(PNG REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${sources})
target_link_libraries(unit_tests PRIVATE gput_whole GTest::gmock GTest::gtest_main PNG::PNG)
# Optimising the tests would take longer than they run.
target_compile_options(unit_tests PRIVATE -O0)
gtest_discover_tests(unit_tests DISCOVERY_MODE PRE_TEST TEST_FILTER -Executing.*)
# A device leaves its buffers for the end of the process to free.
gtest_discover_tests(unit_tests DISCOVERY_MODE PRE_TEST TEST_FILTER Executing.*
  PROPERTIES ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)

# Loaded into gput by the tests, and into any program that it starts.
foreach(name broken_driver limited_mmap)
  add_library(${name} MODULE stand_ins/${name}.cpp)
  target_compile_options(${name} PRIVATE -fno-sanitize=all)
  target_link_options(${name} PRIVATE -fno-sanitize=all)
endforeach()

# These test other things than gput's host code, or cannot load beside the sanitizers' runtime.
# The table of meanings would take too long.
set(plain_build_only cache examples install layers manual meanings oclgrind warm)
set(longest differential filter golden unu_scripts)
set(long any_chain cache calc convolution_paths examples key_values large_jobs meanings notes oclgrind operators released)

# The kernels are compiled once, before the tests that run them.
set(kernel_set GPUT_SYSTEM_CACHE_DIR=${PROJECT_SOURCE_DIR}/build/kernel-set)
add_test(NAME warm COMMAND gput warm --system)
set_tests_properties(warm PROPERTIES FIXTURES_SETUP kernels RUN_SERIAL ON
  ENVIRONMENT "${kernel_set};ASAN_OPTIONS=use_sigaltstack=0")

file(GLOB files CONFIGURE_DEPENDS cli/test_*.py)
foreach(file IN LISTS files)
  string(REGEX REPLACE ".*/test_(.*)\\.py" "\\1" topic ${file})
  if(GPUT_SANITIZE AND topic IN_LIST plain_build_only)
    continue()
  endif()
  add_test(NAME cli.${topic} COMMAND Python3::Interpreter -m pytest ${file})
  # CTest starts costly tests first, which leaves the short ones to fill in at the end.
  set(cost 100)
  if(topic IN_LIST longest)
    set(cost 300)
  elseif(topic IN_LIST long)
    set(cost 200)
  endif()
  set_tests_properties(cli.${topic} PROPERTIES
    COST ${cost}
    FIXTURES_REQUIRED kernels
    ENVIRONMENT "${kernel_set};GPUT_BINARY=$<TARGET_FILE:gput>"
    SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in ")
endforeach()
