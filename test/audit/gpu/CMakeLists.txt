enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)

function(add_gpu_program name source)
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES CUDA_STANDARD 17 CUDA_RUNTIME_LIBRARY Static)
  target_compile_options(${name} PRIVATE -g)
  target_link_libraries(${name} PRIVATE GTest::gtest_main ${ARGN})
endfunction()

add_gpu_program(gpu_runtime runtime_test.cu gputest::gtest_audit CUDA::cublas gputest_driver)
add_gpu_program(gpu_checks checks_test.cu gputest::gtest_audit gputest::gputest)
add_gpu_program(launches_bare launches.cu)
add_gpu_program(launches_audited launches.cu gputest::gtest_audit)

set(source "${CMAKE_CURRENT_SOURCE_DIR}/runtime_test.cu")
add_test(NAME gpu.runtime
         COMMAND ${expect} "${source}" $<TARGET_FILE:gpu_runtime> --gtest_output=xml:{report})
add_test(NAME gpu.sound_with_handles COMMAND gpu_runtime --gtest_filter=sound.*)
set_tests_properties(gpu.sound_with_handles PROPERTIES ENVIRONMENT GPUTEST_AUDIT=gpu-leaked-handle)
add_test(NAME gpu.checks COMMAND gpu_checks)
set(cases "${CMAKE_CURRENT_SOURCE_DIR}/pytest_cases.py")
add_test(NAME gpu.pytest COMMAND ${expect} "${cases}" ${pytest} "${cases}")

get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES LABELS gpu)
