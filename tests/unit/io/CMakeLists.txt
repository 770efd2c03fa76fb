find_package(PNG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(io_tests ${sources})
target_link_libraries(io_tests PRIVATE gput_io GTest::gmock GTest::gtest_main PNG::PNG)
gtest_discover_tests(io_tests DISCOVERY_MODE PRE_TEST)
