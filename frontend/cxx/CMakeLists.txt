gpu_tidy_add_library(cxx frontend)
target_precompile_headers(gpu-tidy-cxx PRIVATE
  <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/DeclTemplate.h>
  <clang/AST/ExprCXX.h> <clang/AST/StmtCXX.h> <clang/Basic/SourceManager.h>)

# See parse/EnumOperators.cpp.
set(symbol _ZN5clang4Sema21CreateOverloadedBinOpENS_14SourceLocationENS_18BinaryOperatorKindERKNS_17UnresolvedSetImplEPNS_4ExprES7_bbPNS_12FunctionDeclE)
set_source_files_properties(parse/EnumOperators.cpp PROPERTIES
  COMPILE_DEFINITIONS GPU_TIDY_BUILD_OPERATOR="${symbol}" SKIP_PRECOMPILE_HEADERS ON)
target_link_options(gpu-tidy-cxx INTERFACE
  "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:LINKER:--wrap=${symbol},--undefined=__wrap_${symbol}>")
