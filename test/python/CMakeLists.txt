gpu_tidy_add_python_test(python.front_end test_front_end.py --verbose)
gpu_tidy_add_python_test(python.fixes test_fixes.py --verbose)
set_tests_properties(python.front_end python.fixes PROPERTIES
  LABELS python
  ENVIRONMENT "GPU_TIDY=$<TARGET_FILE:gpu-tidy>;GPU_TIDY_PYTHON=${Python3_EXECUTABLE}")
