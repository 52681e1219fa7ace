cmake_minimum_required(VERSION 4.4)
project(gputest VERSION 0.1.0 LANGUAGES CXX)

option(GPUTEST_SANITIZE "Build gputest and what links it with AddressSanitizer and UBSan" OFF)
option(GPUTEST_BUILD_TESTS "Build gputest's tests, when this is the top-level project" OFF)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
include(cmake/audit.cmake)
include(cmake/cuda_headers.cmake)
include(cmake/driver_fallback.cmake)
include(cmake/simulator.cmake)
if(NOT GPUTEST_CUDA_INCLUDE_DIR)
  message(FATAL_ERROR "gputest needs cuda.h, 12.2 or later: set CUDAToolkit_ROOT")
endif()
find_package(Threads REQUIRED)

# The settings of gputest's own targets and tests. With PRIVATE, what links one needs no C++17.
function(gputest_configure target)
  if(ARGN STREQUAL "PRIVATE")
    target_compile_features(${target} PRIVATE cxx_std_17)
  else()
    target_compile_features(${target} PUBLIC cxx_std_17)
  endif()
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion)
  if(GPUTEST_SANITIZE)
    target_compile_options(${target} PUBLIC -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_link_options(${target} PUBLIC -fsanitize=address,undefined)
  endif()
endfunction()

# Programs link this in place of libcuda. It is an ELF auxiliary filter: the loader binds each call
# straight to libcuda.so.1, real or simulated, and to the fallback only where there is none. So a
# test builds without a driver, and starts and skips without one.
gputest_write_driver_fallback("${PROJECT_BINARY_DIR}/driver_fallback.cpp")
add_library(gputest_driver SHARED "${PROJECT_BINARY_DIR}/driver_fallback.cpp")
target_link_options(gputest_driver PRIVATE "LINKER:--auxiliary=libcuda.so.1")
set_target_properties(gputest_driver PROPERTIES EXPORT_NAME driver EXPORT_COMPILE_COMMANDS OFF)

add_library(gputest STATIC
  src/channel.cpp
  src/context_stack.cpp
  src/error.cpp
  src/kernels.cpp
  src/pattern.cpp
  src/process.cpp
  src/simulator.cpp)
add_library(gputest::gputest ALIAS gputest)
gputest_configure(gputest)
target_include_directories(gputest PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(gputest
  PUBLIC gputest::cuda_headers gputest_driver
  PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(gputest PROPERTIES POSITION_INDEPENDENT_CODE ON)

# It has the driver's file name, so it gets a folder that is on no search path unless asked for.
add_library(gputest_simulator SHARED
  sim/access.cpp
  sim/capture.cpp
  sim/context.cpp
  sim/copy.cpp
  sim/device.cpp
  sim/driver.cpp
  sim/ipc.cpp
  sim/kernel.cpp
  sim/lookup.cpp
  sim/memory.cpp
  sim/observed.cpp
  sim/pool.cpp
  sim/region.cpp
  sim/stream.cpp)
add_library(gputest::simulator ALIAS gputest_simulator)
gputest_configure(gputest_simulator)
target_include_directories(gputest_simulator PRIVATE include)
target_link_libraries(gputest_simulator
  PRIVATE gputest::cuda_headers Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(gputest_simulator PROPERTIES
  EXPORT_NAME simulator
  OUTPUT_NAME cuda
  SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/simulator")

# It is built into the pytest plugin's folder, which can then go on PYTHONPATH as it is.
add_library(gputest_audit SHARED
  audit/audit.cpp
  audit/checks.cpp
  audit/contexts.cpp
  audit/cupti.cpp
  audit/effects.cpp
  audit/ledger.cpp
  audit/origin.cpp
  audit/report.cpp)
add_library(gputest::audit_core ALIAS gputest_audit)
gputest_configure(gputest_audit PRIVATE)
target_compile_definitions(gputest_audit PRIVATE GPUTEST_CUDA_INCLUDE_DIR="${GPUTEST_CUDA_INCLUDE_DIR}")
# It runs within each watched call, so a debug build of the tests must not slow it.
target_compile_options(gputest_audit PRIVATE $<$<NOT:$<BOOL:${GPUTEST_SANITIZE}>>:-O2>)
target_include_directories(gputest_audit PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(gputest_audit PRIVATE gputest::cuda_headers Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(gputest_audit PROPERTIES
  EXPORT_NAME audit_core
  CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/python/gputest>")
foreach(module __init__.py _native.py)
  configure_file(python/gputest/${module} python/gputest/${module} COPYONLY)
endforeach()
gputest_define_adapters("${PROJECT_SOURCE_DIR}/audit/adapters")

add_executable(gputest_benchmark EXCLUDE_FROM_ALL benchmark/overhead.cpp)
gputest_configure(gputest_benchmark)
target_link_libraries(gputest_benchmark PRIVATE gputest::gputest)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/gputest")
write_basic_package_version_file(gputest-config-version.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS gputest gputest_audit gputest_driver EXPORT gputest-targets
        ARCHIVE COMPONENT gputest LIBRARY COMPONENT gputest)
install(TARGETS gputest_simulator EXPORT gputest-targets
        LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/gputest/simulator"
        COMPONENT gputest NAMELINK_SKIP)
install(DIRECTORY include/gputest TYPE INCLUDE COMPONENT gputest)
install(DIRECTORY audit/adapters DESTINATION "${package_dir}" COMPONENT gputest)
install(TARGETS gputest_audit LIBRARY DESTINATION gputest COMPONENT pytest EXCLUDE_FROM_ALL)
install(EXPORT gputest-targets NAMESPACE gputest:: DESTINATION "${package_dir}" COMPONENT gputest)
install(FILES cmake/audit.cmake cmake/cuda_headers.cmake cmake/gputest-config.cmake
              cmake/simulator.cmake "${PROJECT_BINARY_DIR}/gputest-config-version.cmake"
        DESTINATION "${package_dir}" COMPONENT gputest)

if(PROJECT_IS_TOP_LEVEL AND GPUTEST_BUILD_TESTS)
  enable_testing()
  add_subdirectory(../test/runtime test/runtime)
  add_subdirectory(../test/execution test/execution)
  add_subdirectory(../test/audit test/audit)
endif()
