gpu_tidy_add_library(tool checks cxx python EXCEPT Main.cpp)
target_compile_definitions(gpu-tidy-tool PUBLIC GPU_TIDY_VERSION="${PROJECT_VERSION}")

add_executable(gpu-tidy Main.cpp)
target_link_libraries(gpu-tidy PRIVATE gpu-tidy-tool gpu-tidy-resources)
set_target_properties(gpu-tidy PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# With nothing to relocate, it starts and forks faster.
target_link_options(gpu-tidy PRIVATE -no-pie)
# A copy of the command then asks nothing of a machine but the C library.
target_link_options(gpu-tidy PRIVATE -static-libstdc++ -static-libgcc)
