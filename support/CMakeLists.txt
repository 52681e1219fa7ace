gpu_tidy_add_library(support llvm)
