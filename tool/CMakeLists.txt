include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)

add_executable(gpu-tidy
  Baseline.cpp
  Cache.cpp
  Compiler.cpp
  Configuration.cpp
  Database.cpp
  Diff.cpp
  Files.cpp
  Fixes.cpp
  Flags.cpp
  Guesses.cpp
  HiddenBranches.cpp
  JsonFormats.cpp
  Main.cpp
  MissingDeclarations.cpp
  Nvcc.cpp
  Outline.cpp
  Output.cpp
  Parser.cpp
  Plan.cpp
  Programs.cpp
  Progress.cpp
  PythonLint.cpp
  PythonParser.cpp
  PythonSources.cpp
  Relevance.cpp
  Report.cpp
  Repository.cpp
  Rewriter.cpp
  Run.cpp
  StandIns.cpp
  Tokens.cpp
  Toolchains.cpp
  Workers.cpp
  Writer.cpp)
target_compile_definitions(gpu-tidy PRIVATE GPU_TIDY_VERSION="${PROJECT_VERSION}")
target_link_libraries(gpu-tidy PRIVATE gpu-tidy-cxx gpu-tidy-python)
set_target_properties(gpu-tidy PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# With nothing to relocate, it starts and forks faster.
target_link_options(gpu-tidy PRIVATE -no-pie)
# A copy of the command then asks nothing of a machine but the C library.
target_link_options(gpu-tidy PRIVATE -static-libstdc++ -static-libgcc)
gpu_tidy_link_archives(gpu-tidy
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

set(builtin_folder ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include)
if(NOT EXISTS ${builtin_folder}/stddef.h)
  message(FATAL_ERROR "Clang's own headers were not found. ${llvm_hint} clang-22")
endif()
file(GLOB_RECURSE builtins RELATIVE ${builtin_folder} ${builtin_folder}/*)
list(FILTER builtins EXCLUDE REGEX
  "^(altivec|hexagon|hlsl|hvx|lasx|lsx|msa|opencl|ppc_|riscv|sanitizer|vec|vel|wasm|zos)")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  list(FILTER builtins EXCLUDE REGEX "^arm")
endif()
gpu_tidy_embed(gpu-tidy clang/include ${builtin_folder} ${builtins})

file(GLOB_RECURSE standins CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/standins
  standins/*.h standins/*.hpp standins/*.inc)
gpu_tidy_embed(gpu-tidy standins ${CMAKE_CURRENT_SOURCE_DIR}/standins ${standins})

set(gputest_folder ${PROJECT_SOURCE_DIR}/runtime/include)
file(GLOB_RECURSE gputest_headers CONFIGURE_DEPENDS RELATIVE ${gputest_folder} ${gputest_folder}/*.hpp)
gpu_tidy_embed(gpu-tidy standins ${gputest_folder} ${gputest_headers})

set(python_folder ${PROJECT_SOURCE_DIR}/checks/python)
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE ${python_folder} ${python_folder}/*.py)
gpu_tidy_embed(gpu-tidy python ${python_folder} ${scripts})

set(pages_folder ${PROJECT_SOURCE_DIR}/docs/checks)
file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${pages_folder} ${pages_folder}/*.md)
gpu_tidy_embed(gpu-tidy docs ${pages_folder} ${pages})
gpu_tidy_finish_embedding(gpu-tidy)
