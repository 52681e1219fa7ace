# Finds LLVM 22, and defines the target gpu-tidy-llvm for compiling against it.

set(llvm_hint "On Debian 12, scripts/setup.sh installs it, or: apt-get install")
find_package(LLVM 22.1 CONFIG QUIET HINTS /usr/lib/llvm-22)
if(NOT LLVM_FOUND)
  message(FATAL_ERROR "LLVM 22 was not found. ${llvm_hint} llvm-22-dev")
endif()
if(NOT EXISTS ${LLVM_INCLUDE_DIR}/clang-tidy/ClangTidyCheck.h)
  message(FATAL_ERROR "Clang 22's headers were not found. ${llvm_hint} libclang-22-dev")
endif()

find_package(Threads REQUIRED)

add_library(gpu-tidy-llvm INTERFACE)
target_compile_features(gpu-tidy-llvm INTERFACE cxx_std_23)
target_include_directories(gpu-tidy-llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_include_directories(gpu-tidy-llvm INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(gpu-tidy-llvm INTERFACE
  -fno-exceptions -ffunction-sections -fdata-sections -Wall -Wextra
  # GCC raises these inside LLVM's inlined containers and pointer unions.
  $<$<CXX_COMPILER_ID:GNU>:-Wno-nonnull -Wno-maybe-uninitialized -Wno-array-bounds
    -Wno-stringop-overread -Wno-restrict>)
string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# The archives are linked by path: the imported targets bring in the shared
# libraries, which take five times as long to start.
set(archives
  clangAPINotes clangAST clangASTMatchers clangAnalysis clangAnalysisLifetimeSafety clangBasic
  clangDriver clangEdit clangFrontend clangLex clangOptions clangParse clangRewrite clangSema
  clangSerialization clangSupport clangTidy clangTooling clangToolingCore
  LLVMAggressiveInstCombine LLVMAnalysis LLVMAsmParser LLVMBinaryFormat LLVMBitReader
  LLVMBitstreamReader LLVMCore LLVMDebugInfoBTF LLVMDebugInfoCodeView LLVMDebugInfoDWARF
  LLVMDebugInfoDWARFLowLevel LLVMDebugInfoGSYM LLVMDebugInfoMSF LLVMDebugInfoPDB LLVMDemangle
  LLVMFrontendAtomic LLVMFrontendDirective LLVMFrontendDriver LLVMFrontendHLSL
  LLVMFrontendOffloading LLVMFrontendOpenMP LLVMIRReader LLVMInstCombine LLVMMC LLVMMCParser
  LLVMObject LLVMObjectYAML LLVMOption LLVMPlugins LLVMProfileData LLVMRemarks LLVMScalarOpts
  LLVMSupport LLVMSymbolize LLVMTargetParser LLVMTextAPI LLVMTransformUtils LLVMWindowsDriver)
list(TRANSFORM archives REPLACE "(.+)" "${LLVM_LIBRARY_DIR}/lib\\1.a")
foreach(library z zstd)
  find_library(GPU_TIDY_LIB_${library} lib${library}.a)
  if(NOT GPU_TIDY_LIB_${library})
    message(FATAL_ERROR "lib${library}.a was not found. ${llvm_hint} zlib1g-dev libzstd-dev")
  endif()
  list(APPEND archives ${GPU_TIDY_LIB_${library}})
endforeach()

# The plugin gets none of them: it takes Clang and LLVM from the clang-tidy that loads it.
set(is_program $<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>)
target_link_libraries(gpu-tidy-llvm INTERFACE
  "$<${is_program}:$<LINK_GROUP:RESCAN,${archives}>;Threads::Threads;${CMAKE_DL_LIBS}>")
target_link_options(gpu-tidy-llvm INTERFACE LINKER:--gc-sections)
