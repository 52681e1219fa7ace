file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(suite IN LISTS suites)
  string(REGEX REPLACE "^test_(.*)\\.py$" "tool.\\1" name ${suite})
  gpu_tidy_add_python_test(${name} ${suite} --verbose)
  set(environment
    GPU_TIDY=$<TARGET_FILE:gpu-tidy>
    GPU_TIDY_PLUGIN=$<TARGET_FILE:gpu-tidy-plugin>
    GPU_TIDY_CACHE=${CMAKE_CURRENT_BINARY_DIR}/cache
    CUDA_INCLUDE=${GPUTEST_CUDA_INCLUDE_DIR})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "${environment}"
    SKIP_REGULAR_EXPRESSION "OK \\(skipped=")
endforeach()
