find_package(GTest REQUIRED)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

add_library(execution_harness STATIC harness.cpp)
gputest_configure(execution_harness)
target_compile_options(execution_harness PRIVATE -O0)
target_link_libraries(execution_harness PUBLIC gputest::gputest gputest::audit_core GTest::gtest)

# For compare.py, one list a line: the compile command, the libraries, the simulator's folder.
# $ORIGIN lets the programs move to a GPU machine with gputest's two .so files beside them.
set(gtest_includes "$<TARGET_PROPERTY:GTest::gtest,INTERFACE_INCLUDE_DIRECTORIES>")
set(compile
  "${CMAKE_CXX_COMPILER}" -std=c++17 -pthread "-I${GPUTEST_CUDA_INCLUDE_DIR}"
  "$<$<BOOL:${gtest_includes}>:-I$<JOIN:${gtest_includes},$<SEMICOLON>-I>>"
  "$<TARGET_PROPERTY:gputest,INTERFACE_LINK_OPTIONS>")
set(libraries
  "$<TARGET_FILE:execution_harness>" "$<TARGET_FILE:gputest>" "$<TARGET_FILE:gputest_driver>"
  "$<TARGET_FILE:gputest_audit>" "$<TARGET_FILE:GTest::gtest>" "-l${CMAKE_DL_LIBS}"
  "-Wl,-rpath,$ORIGIN:$<TARGET_FILE_DIR:gputest_driver>:$<TARGET_FILE_DIR:gputest_audit>")
set(toolchain "${CMAKE_CURRENT_BINARY_DIR}/toolchain.txt")
file(GENERATE OUTPUT "${toolchain}"
     CONTENT "${compile}\n${libraries}\n$<TARGET_FILE_DIR:gputest_simulator>\n")

if(TARGET gpu-tidy)
  set(lint "$<TARGET_FILE:gpu-tidy>")
  set(python "${Python3_EXECUTABLE}" -B)
  add_test(NAME execution.simulator_sample
           COMMAND ${python} "${CMAKE_CURRENT_SOURCE_DIR}/compare.py" simulate sample --count 200
                   --toolchain "${toolchain}" --lint "${lint}")
  add_test(NAME execution.mutations
           COMMAND ${python} "${CMAKE_CURRENT_SOURCE_DIR}/mutations.py" "${lint}"
                   --headers "${gputest_SOURCE_DIR}/include")
  add_test(NAME execution.mutations_without_headers
           COMMAND ${python} "${CMAKE_CURRENT_SOURCE_DIR}/mutations.py" "${lint}")
  get_directory_property(tests TESTS)
  set_tests_properties(${tests} PROPERTIES LABELS execution)
endif()
