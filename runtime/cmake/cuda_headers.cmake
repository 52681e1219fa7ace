# Sets GPUTEST_CUDA_INCLUDE_DIR. FindCUDAToolkit would insist on nvcc and libcudart, and gputest
# needs only cuda.h, which NVIDIA's Python wheels and conda packages also hold.
find_program(GPUTEST_NVCC nvcc)
mark_as_advanced(GPUTEST_NVCC)
set(_gputest_roots ${CUDAToolkit_ROOT} $ENV{CUDAToolkit_ROOT} $ENV{CUDA_PATH} $ENV{CUDA_HOME})
if(GPUTEST_NVCC)
  file(REAL_PATH "${GPUTEST_NVCC}" _gputest_nvcc)
  cmake_path(SET _gputest_nvcc_root NORMALIZE "${_gputest_nvcc}/../..")
  list(APPEND _gputest_roots "${_gputest_nvcc_root}")
endif()

find_path(
  GPUTEST_CUDA_INCLUDE_DIR cuda.h
  HINTS ${_gputest_roots}
  PATHS /usr/local/cuda /opt/cuda
  PATH_SUFFIXES include targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include targets/sbsa-linux/include
  DOC "The folder that holds cuda.h")

if(GPUTEST_CUDA_INCLUDE_DIR AND NOT TARGET gputest::cuda_headers)
  add_library(gputest::cuda_headers INTERFACE IMPORTED GLOBAL)
  target_include_directories(gputest::cuda_headers INTERFACE "${GPUTEST_CUDA_INCLUDE_DIR}")
endif()
