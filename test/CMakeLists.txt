find_package(GTest REQUIRED)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

# gpu_tidy_add_python_test(<name> <script> <argument>...)
#
# Runs a script of the current folder, which can import from support/.
function(gpu_tidy_add_python_test name script)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT_MODIFICATION PYTHONPATH=set:${PROJECT_SOURCE_DIR}/test/support)
endfunction()

if(GPU_TIDY_BUILD_LINT)
  include(${PROJECT_SOURCE_DIR}/runtime/cmake/cuda_headers.cmake)
  if(NOT GPUTEST_CUDA_INCLUDE_DIR)
    message(FATAL_ERROR "The tests need CUDA's headers: run scripts/setup.sh, or set CUDAToolkit_ROOT")
  endif()
  add_subdirectory(api)
  add_subdirectory(cases)
  add_subdirectory(model)
  add_subdirectory(tool)
endif()
if(GPU_TIDY_BUILD_RUNTIME)
  add_subdirectory(runtime)
  add_subdirectory(execution)
endif()
if(GPU_TIDY_BUILD_LINT AND GPU_TIDY_BUILD_RUNTIME)
  add_subdirectory(adoption)
endif()
