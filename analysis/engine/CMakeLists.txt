gpu_tidy_add_library(engine ir)
