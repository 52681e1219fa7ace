gpu_tidy_add_library(checks frontend EXCEPT Module.cpp)

add_library(gpu-tidy-plugin MODULE Module.cpp)
target_link_libraries(gpu-tidy-plugin PRIVATE gpu-tidy-checks gpu-tidy-cxx gpu-tidy-models)
# A wheel's C++ library may be newer than that of the machine that loads it.
if(SKBUILD)
  target_link_options(gpu-tidy-plugin PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
endif()
set_target_properties(gpu-tidy-plugin PROPERTIES
  OUTPUT_NAME gpu-tidy
  CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
