# The python3 on PATH when the tests run is the one with the tools of scripts/requirements.txt.
foreach(topic baseline fix_property fixes formats hooks options recipes)
  add_test(NAME adoption.${topic}
           COMMAND python3 -B -m unittest --verbose test_${topic}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(adoption.${topic} PROPERTIES
    LABELS adoption
    SKIP_REGULAR_EXPRESSION "OK \\(skipped="
    ENVIRONMENT "GPU_TIDY_BUILD=${PROJECT_BINARY_DIR};CUDA_INCLUDE=${GPUTEST_CUDA_INCLUDE_DIR}")
endforeach()
