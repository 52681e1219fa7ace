set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

# The IR, the model and the checks' wording know nothing of Clang's AST.
add_library(gpu-tidy-model STATIC
  ir/Builder.cpp
  ir/IR.cpp
  model/Analysis.cpp
  model/Api.cpp
  model/Gpu.cpp
  model/GpuDevices.cpp
  model/GpuGraphs.cpp
  model/GpuMemory.cpp
  model/GpuStreams.cpp
  model/GpuWork.cpp
  model/Guard.cpp
  model/Interpreter.cpp
  model/InterpreterCalls.cpp
  model/InterpreterControl.cpp
  model/InterpreterEntry.cpp
  model/Ledger.cpp
  model/Memory.cpp
  model/Ordering.cpp
  model/Paths.cpp
  model/PoolCaps.cpp
  model/Symbols.cpp
  model/Value.cpp)
target_include_directories(gpu-tidy-model PUBLIC .)
target_link_libraries(gpu-tidy-model PUBLIC gpu-tidy-llvm)

add_library(gpu-tidy-checks STATIC
  Check.cpp
  LeakCheck.cpp
  LeakedContextCheck.cpp
  LeakedHandleCheck.cpp
  LeakedIpcHandleCheck.cpp
  LeakedPeerAccessCheck.cpp
  LeakedPoolCheck.cpp
  Lint.cpp
  Markers.cpp
  MissingPeerAccessCheck.cpp
  NotAnalysedCheck.cpp
  Settings.cpp
  UncappedPoolCheck.cpp
  UnrestoredDeviceCheck.cpp
  UnsyncedHostReadCheck.cpp
  UnsyncedPeerReadCheck.cpp
  UnusedSuppressionCheck.cpp)
target_link_libraries(gpu-tidy-checks PUBLIC gpu-tidy-model)

add_library(gpu-tidy-cxx STATIC
  cxx/CapFix.cpp
  cxx/Enclosing.cpp
  cxx/Frameworks.cpp
  cxx/LowerCalls.cpp
  cxx/LowerDeclarations.cpp
  cxx/LowerDestruction.cpp
  cxx/LowerEntries.cpp
  cxx/LowerExpressions.cpp
  cxx/LowerFrameworks.cpp
  cxx/LowerObjects.cpp
  cxx/LowerStandardClasses.cpp
  cxx/LowerStandardFunctions.cpp
  cxx/LowerStatements.cpp
  cxx/Types.cpp
  cxx/UnitLinter.cpp)
target_link_libraries(gpu-tidy-cxx PUBLIC gpu-tidy-checks)
target_precompile_headers(gpu-tidy-cxx PRIVATE
  <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/DeclTemplate.h>
  <clang/AST/ExprCXX.h> <clang/AST/StmtCXX.h> <clang/Basic/SourceManager.h>)

add_library(gpu-tidy-python STATIC
  python/LowerBindings.cpp
  python/LowerCalls.cpp
  python/LowerDefinitions.cpp
  python/LowerExpressions.cpp
  python/LowerIntrinsics.cpp
  python/LowerStatements.cpp
  python/LowerTests.cpp
  python/Objects.cpp
  python/Scopes.cpp
  python/Syntax.cpp
  python/Vocabulary.cpp)
target_link_libraries(gpu-tidy-python PUBLIC gpu-tidy-checks)

# It takes Clang and LLVM from the clang-tidy that loads it.
add_library(gpu-tidy-plugin MODULE Module.cpp)
target_link_libraries(gpu-tidy-plugin PRIVATE gpu-tidy-cxx)
# A wheel's may be newer than that of the machine that loads it.
if(SKBUILD)
  target_link_options(gpu-tidy-plugin PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
endif()
set_target_properties(gpu-tidy-plugin PROPERTIES
  OUTPUT_NAME gpu-tidy
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
