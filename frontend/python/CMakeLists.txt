gpu_tidy_add_library(python frontend)
