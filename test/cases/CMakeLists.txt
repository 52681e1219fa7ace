set(inputs ${PROJECT_SOURCE_DIR}/test_inputs)
file(GLOB_RECURSE cases CONFIGURE_DEPENDS RELATIVE ${inputs}
  ${inputs}/*.c ${inputs}/*.cc ${inputs}/*.cpp ${inputs}/*.cu ${inputs}/*.hip)
foreach(case IN LISTS cases)
  gpu_tidy_add_python_test(cases.${case} run_case.py ${inputs}/${case}
    --command $<TARGET_FILE:gpu-tidy> --plugin $<TARGET_FILE:gpu-tidy-plugin>
    --cuda-include ${GPUTEST_CUDA_INCLUDE_DIR} --cache ${CMAKE_CURRENT_BINARY_DIR}/cache)
endforeach()

set(snapshot_options --command $<TARGET_FILE:gpu-tidy> --cache ${CMAKE_CURRENT_BINARY_DIR}/cache)
gpu_tidy_add_python_test(snapshots snapshots.py ${snapshot_options})
add_custom_target(update-snapshots
  COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_SOURCE_DIR}/test/support
    $<TARGET_FILE:Python3::Interpreter> -B ${CMAKE_CURRENT_SOURCE_DIR}/snapshots.py
    ${snapshot_options} --update
  DEPENDS gpu-tidy)

foreach(suite IN ITEMS harmless_edits moved_helpers)
  gpu_tidy_add_python_test(${suite} test_${suite}.py --verbose)
  set_tests_properties(${suite} PROPERTIES ENVIRONMENT GPU_TIDY=$<TARGET_FILE:gpu-tidy>)
endforeach()
