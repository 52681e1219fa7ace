add_executable(model_tests AnalysisTest.cpp GuardTest.cpp LinkerTest.cpp OrderingTest.cpp SymbolsTest.cpp)
target_link_libraries(model_tests PRIVATE gpu-tidy-checks gpu-tidy-models GTest::gmock GTest::gtest_main)
target_compile_options(model_tests PRIVATE -O0)
add_test(NAME model COMMAND model_tests)
