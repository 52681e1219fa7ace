find_package(GTest REQUIRED)

add_library(runtime_test_main OBJECT main.cpp)
gputest_configure(runtime_test_main)
target_link_libraries(runtime_test_main PUBLIC gputest::gputest GTest::gtest)

# Run by hand, these two use the machine's real driver.
add_executable(runtime_tests
  child_test.cpp
  copy_test.cpp
  ipc_test.cpp
  owner_test.cpp
  peer_test.cpp
  pool_test.cpp
  skip_test.cpp)
add_executable(misbehaving_tests misbehaving_test.cpp)
add_executable(simulator_tests simulator_test.cpp)

target_link_libraries(runtime_tests PRIVATE runtime_test_main)
target_link_libraries(simulator_tests PRIVATE runtime_test_main)
target_link_libraries(misbehaving_tests PRIVATE gputest::gputest GTest::gtest)
foreach(target runtime_tests misbehaving_tests simulator_tests)
  gputest_configure(${target})
  # Optimising GoogleTest's macros takes far longer than these tests run.
  target_compile_options(${target} PRIVATE -O0)
endforeach()

add_test(NAME runtime.library COMMAND runtime_tests)
add_test(NAME runtime.simulator COMMAND simulator_tests)
add_test(NAME runtime.fixture COMMAND misbehaving_tests)
add_test(NAME runtime.listener COMMAND misbehaving_tests --listener)
set(simulated runtime.library runtime.simulator runtime.fixture runtime.listener)
gputest_use_simulator(${simulated})
set_tests_properties(${simulated} PROPERTIES FAIL_REGULAR_EXPRESSION "\\[  SKIPPED \\]")

# An empty file hides any real driver, and then the loader finds none that it can use.
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/no_driver/libcuda.so.1" "")
add_test(NAME runtime.no_driver COMMAND runtime_tests)
add_test(NAME runtime.no_device COMMAND runtime_tests)
gputest_use_simulator(runtime.no_device)
set_tests_properties(runtime.no_driver PROPERTIES
  ENVIRONMENT "LD_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR}/no_driver")
set_tests_properties(runtime.no_device PROPERTIES ENVIRONMENT GPUTEST_SIM_DEVICES=0)
set_tests_properties(runtime.no_driver runtime.no_device PROPERTIES
  PASS_REGULAR_EXPRESSION "\\[  PASSED  \\] 0 tests.*\\[  SKIPPED \\] [1-9]"
  FAIL_REGULAR_EXPRESSION "FAILED")

# The CUDA runtime cannot start on the simulator, which must say so.
find_library(GPUTEST_CUDART cudart_static HINTS "${GPUTEST_CUDA_INCLUDE_DIR}/.." PATH_SUFFIXES lib64 lib)
if(GPUTEST_CUDART)
  add_executable(cuda_runtime_tests cuda_runtime_test.cpp)
  gputest_configure(cuda_runtime_tests)
  target_link_libraries(cuda_runtime_tests PRIVATE gputest::gputest GTest::gtest_main "${GPUTEST_CUDART}" rt)
  add_test(NAME runtime.cuda_runtime COMMAND cuda_runtime_tests)
  gputest_use_simulator(runtime.cuda_runtime)
endif()

function(add_consumer_test name)
  add_test(NAME runtime.${name} COMMAND ${CMAKE_CTEST_COMMAND}
    --build-and-test "${CMAKE_CURRENT_SOURCE_DIR}/consumer" "${CMAKE_CURRENT_BINARY_DIR}/${name}"
    --build-generator "${CMAKE_GENERATOR}" --build-noclean
    --build-options "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}"
                    "-DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}"
                    "-DGPUTEST_CUDA_INCLUDE_DIR=${GPUTEST_CUDA_INCLUDE_DIR}"
                    "-DGTest_DIR=${GTest_DIR}" ${ARGN}
    --test-command ${CMAKE_CTEST_COMMAND} --output-on-failure --no-tests=error)
endfunction()

set(prefix "${CMAKE_CURRENT_BINARY_DIR}/prefix")
add_test(NAME runtime.install
         COMMAND ${CMAKE_COMMAND} --install "${gputest_BINARY_DIR}" --prefix "${prefix}" --component gputest)
add_consumer_test(find_package "-DCMAKE_PREFIX_PATH=${prefix}")
add_consumer_test(fetch_content "-DGPUTEST_SOURCE=${gputest_SOURCE_DIR}/..")
set_tests_properties(runtime.install PROPERTIES FIXTURES_SETUP gputest_installed)
set_tests_properties(runtime.find_package PROPERTIES FIXTURES_REQUIRED gputest_installed)

get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES LABELS runtime)
