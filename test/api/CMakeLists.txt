add_executable(print_api_table PrintTable.cpp)
target_link_libraries(print_api_table PRIVATE gpu-tidy-gpu)

gpu_tidy_add_python_test(api test_table.py --verbose)
set_tests_properties(api PROPERTIES ENVIRONMENT
  "PRINT_API_TABLE=$<TARGET_FILE:print_api_table>;CUDA_INCLUDE=${GPUTEST_CUDA_INCLUDE_DIR}")
gpu_tidy_add_python_test(api.models test_models.py --verbose)
