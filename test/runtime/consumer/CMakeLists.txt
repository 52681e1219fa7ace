# Another project's use of gputest: fetched from GPUTEST_SOURCE if that is set, else installed.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)

if(GPUTEST_SOURCE)
  include(FetchContent)
  FetchContent_Declare(gputest SOURCE_DIR "${GPUTEST_SOURCE}" SOURCE_SUBDIR runtime)
  FetchContent_MakeAvailable(gputest)
else()
  find_package(gputest 0.1 REQUIRED)
endif()
find_package(GTest REQUIRED)

add_executable(examples examples.cpp)
target_link_libraries(examples PRIVATE gputest::gputest GTest::gtest_main)

enable_testing()
add_test(NAME examples COMMAND examples)
gputest_use_simulator(examples)
set_tests_properties(examples PROPERTIES FAIL_REGULAR_EXPRESSION "SKIPPED")

# The audit and discovered tests, with the adapter in a static library that nothing refers to.
include(GoogleTest)
add_library(common STATIC)
target_link_libraries(common PRIVATE gputest::gtest_audit GTest::gtest)
add_executable(leaky leaky.cpp)
target_link_libraries(leaky PRIVATE common gputest::gputest GTest::gtest_main)
gtest_discover_tests(leaky PROPERTIES PASS_REGULAR_EXPRESSION gpu-leaked-pool)
gputest_use_simulator(leaky)
