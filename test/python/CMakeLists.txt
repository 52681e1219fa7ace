gpu_tidy_add_python_test(python.front_end test_front_end.py --verbose)
set_tests_properties(python.front_end PROPERTIES
  LABELS python
  ENVIRONMENT "GPU_TIDY=$<TARGET_FILE:gpu-tidy>;GPU_TIDY_PYTHON=${Python3_EXECUTABLE}")
