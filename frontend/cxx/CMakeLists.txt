gpu_tidy_add_library(cxx frontend)
target_precompile_headers(gpu-tidy-cxx PRIVATE
  <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/DeclTemplate.h>
  <clang/AST/ExprCXX.h> <clang/AST/StmtCXX.h> <clang/Basic/SourceManager.h>)

# See parse/SemaShortcuts.cpp.
set(BUILD_OPERATOR _ZN5clang4Sema21CreateOverloadedBinOpENS_14SourceLocationENS_18BinaryOperatorKindERKNS_17UnresolvedSetImplEPNS_4ExprES7_bbPNS_12FunctionDeclE)
set(CHECK_EXPRESSION _ZN5clang4Sema18CheckCompletedExprEPNS_4ExprENS_14SourceLocationEb)
set(SEVERITY_OF _ZNK5clang13DiagnosticIDs21getDiagnosticSeverityEjNS_14SourceLocationERKNS_17DiagnosticsEngineE)
set(LOAD_INSTANCES _ZNK5clang24RedeclarableTemplateDecl27loadLazySpecializationsImplEb)
set(MUST_BE_EMITTED _ZN5clang10ASTContext17DeclMustBeEmittedEPKNS_4DeclE)
set_source_files_properties(parse/SemaShortcuts.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
foreach(name IN ITEMS BUILD_OPERATOR CHECK_EXPRESSION SEVERITY_OF LOAD_INSTANCES MUST_BE_EMITTED)
  set_property(SOURCE parse/SemaShortcuts.cpp APPEND PROPERTY
    COMPILE_DEFINITIONS GPU_TIDY_${name}="${${name}}")
  target_link_options(gpu-tidy-cxx INTERFACE
    "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:LINKER:--wrap=${${name}},--undefined=__wrap_${${name}}>")
endforeach()
