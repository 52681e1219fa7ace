if(GPU_TIDY_BUILD_RUNTIME)
  add_subdirectory(runtime)
  add_subdirectory(execution)
endif()
