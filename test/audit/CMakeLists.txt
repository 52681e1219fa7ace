option(GPUTEST_TEST_ON_GPU "Also test the audit on a real GPU, with nvcc, cuBLAS and PyTorch" OFF)

find_package(GTest REQUIRED)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
# Debian 12 has only Catch2 2, so scripts/setup.sh puts version 3 here.
find_package(Catch2 3 QUIET HINTS "${gputest_SOURCE_DIR}/../.deps/catch2")
find_path(GPUTEST_CUPTI_INCLUDE_DIR cupti.h
          HINTS "${GPUTEST_CUDA_INCLUDE_DIR}" "${GPUTEST_CUDA_INCLUDE_DIR}/../extras/CUPTI/include")

# The python3 on PATH when the tests run is the one with the tools of scripts/requirements.txt.
set(expect python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/expect.py")
set(pytest ${CMAKE_COMMAND} -E env "PYTHONPATH=${gputest_BINARY_DIR}/python"
    python3 -B -m pytest -p gputest -p no:cacheprovider --junitxml={report})

function(add_audited_program name)
  add_executable(audit_${name} ${name}_test.cpp)
  gputest_configure(audit_${name})
  target_compile_options(audit_${name} PRIVATE -O0 -g)
  target_link_libraries(audit_${name} PRIVATE gputest::cuda_headers ${ARGN})
endfunction()

function(add_gtest_expectations name)
  add_test(NAME audit.${name} COMMAND ${expect} "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.cpp"
           $<TARGET_FILE:audit_${name}> --gtest_output=xml:{report})
endfunction()

# A run in which the audit cannot work must fail, and say this.
function(add_refusal name program reason)
  add_test(NAME audit.${name} COMMAND ${CMAKE_COMMAND} -E env ${ARGN} $<TARGET_FILE:${program}>)
  set_tests_properties(audit.${name} PROPERTIES
    PASS_REGULAR_EXPRESSION "gputest cannot audit: ${reason}.*PASSED  \\] 0 tests")
endfunction()

add_library(audit_library SHARED library.cpp)
gputest_configure(audit_library)
target_link_libraries(audit_library PRIVATE gputest::cuda_headers gputest_driver)

add_audited_program(leaks gputest::gtest_audit gputest::gputest audit_library GTest::gtest_main)
add_audited_program(handles gputest::gtest_audit gputest_driver GTest::gtest_main)
add_gtest_expectations(leaks)
add_gtest_expectations(handles)
set_tests_properties(audit.handles PROPERTIES
  ENVIRONMENT "GPUTEST_AUDIT=gpu-leaked-handle,-gpu-leaked-pool")

add_test(NAME audit.notes COMMAND audit_leaks --gtest_filter=*first_use)
set_tests_properties(audit.notes PROPERTIES
  PASS_REGULAR_EXPRESSION "first use:\na memory pool [^\n]* in libaudit_library.so")
add_test(NAME audit.strict COMMAND audit_leaks --gtest_filter=*first_use)
set_tests_properties(audit.strict PROPERTIES
  ENVIRONMENT GPUTEST_AUDIT_STRICT=1 PASS_REGULAR_EXPRESSION "libaudit_library.so.*1 FAILED TEST")
add_test(NAME audit.off COMMAND audit_leaks --gtest_filter=*.leaks_pools)
set_tests_properties(audit.off PROPERTIES ENVIRONMENT GPUTEST_AUDIT=off)
add_refusal(unknown_check audit_handles "there is no check 'pools'" GPUTEST_AUDIT=pools)
gputest_use_simulator(audit.leaks audit.handles audit.notes audit.strict audit.off
                      audit.unknown_check)

file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/no_driver/libcuda.so.1" "")
add_test(NAME audit.no_driver COMMAND audit_leaks --gtest_filter=untouched.*)
set_tests_properties(audit.no_driver PROPERTIES
  ENVIRONMENT "LD_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR}/no_driver"
  PASS_REGULAR_EXPRESSION "gputest cannot audit: there is no CUDA driver")

if(GPUTEST_CUPTI_INCLUDE_DIR)
  add_library(mock_cupti SHARED mock_cupti.cpp)
  gputest_configure(mock_cupti)
  target_include_directories(mock_cupti SYSTEM PUBLIC "${GPUTEST_CUPTI_INCLUDE_DIR}")
  target_link_libraries(mock_cupti PUBLIC gputest::cuda_headers)
  set_target_properties(mock_cupti PROPERTIES OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY mock)
  add_audited_program(cupti gputest::gtest_audit mock_cupti GTest::gtest_main)
  target_link_options(audit_cupti PRIVATE LINKER:--disable-new-dtags)  # Before a real driver.
  add_gtest_expectations(cupti)
  set_tests_properties(audit.cupti PROPERTIES ENVIRONMENT GPUTEST_CUPTI=libcuda.so.1)
  add_refusal(no_cupti audit_cupti "CUPTI was not found" GPUTEST_CUPTI=missing.so)
  add_refusal(cupti_is_taken audit_cupti "CUPTI serves one tool"
              GPUTEST_CUPTI=libcuda.so.1 MOCK_CUPTI_IS_TAKEN=1)
else()
  message(WARNING "cupti.h was not found, so the audit's use of CUPTI is not tested")
endif()

if(Catch2_FOUND)
  add_audited_program(catch2 gputest::catch2_audit gputest_driver Catch2::Catch2WithMain)
  add_test(NAME audit.catch2 COMMAND ${expect} "${CMAKE_CURRENT_SOURCE_DIR}/catch2_test.cpp"
           $<TARGET_FILE:audit_catch2> --reporter junit --out {report})
  gputest_use_simulator(audit.catch2)
else()
  message(WARNING "Catch2 3 was not found, so its adapter is not tested")
endif()

# Python cannot load a library that was built with AddressSanitizer.
if(NOT GPUTEST_SANITIZE)
  set(cases "${CMAKE_CURRENT_SOURCE_DIR}/pytest_cases.py")
  add_test(NAME audit.pytest COMMAND ${expect} "${cases}" ${pytest} "${cases}")
  gputest_use_simulator(audit.pytest)
  set_tests_properties(audit.pytest PROPERTIES SKIP_REGULAR_EXPRESSION "No module named pytest")
endif()

get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES LABELS runtime)

if(TARGET gpu-tidy)
  add_test(NAME audit.agreement
           COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/agreement.py" sample --count 200
                   --toolchain ../execution/toolchain.txt --lint $<TARGET_FILE:gpu-tidy>)
  set_tests_properties(audit.agreement PROPERTIES
    LABELS execution ENVIRONMENT "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/../execution")
endif()

if(GPUTEST_TEST_ON_GPU)
  add_subdirectory(gpu)
endif()
