add_executable(output_tests ProgressTest.cpp ${PROJECT_SOURCE_DIR}/tool/Progress.cpp)
target_link_libraries(output_tests PRIVATE gpu-tidy-llvm GTest::gtest_main)
add_test(NAME output COMMAND output_tests)
