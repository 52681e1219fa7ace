gpu_tidy_add_library(frontend gpu EXCEPT "frontend/(cxx|python)/.*")
add_subdirectory(cxx)
add_subdirectory(python)
