gpu_tidy_add_python_test(layers test_layers.py)
