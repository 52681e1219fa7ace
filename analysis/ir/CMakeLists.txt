gpu_tidy_add_library(ir support)
