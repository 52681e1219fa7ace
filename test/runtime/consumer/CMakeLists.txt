# Another project's use of gputest: fetched from GPUTEST_SOURCE if that is set, else installed.
cmake_minimum_required(VERSION 3.22)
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
