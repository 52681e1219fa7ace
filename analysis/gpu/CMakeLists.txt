gpu_tidy_add_library(gpu engine)
