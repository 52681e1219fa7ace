/// \file
/// Finds and names the declaration around a place in a file.

#ifndef GPU_TIDY_FRONTEND_CXX_EDIT_ENCLOSING_H
#define GPU_TIDY_FRONTEND_CXX_EDIT_ENCLOSING_H

#include "clang/AST/ASTContext.h"

namespace gpu_tidy::cxx {

/// The function, variable, field or class around \p Point, not counting those
/// inside functions. Null if there is none.
const clang::NamedDecl *enclosingDeclaration(clang::SourceLocation Point,
                                             const clang::ASTContext &Context);

/// The function or class around \p Point. A test has the name that its macro
/// was given, whatever the framework makes of that.
std::string enclosingName(clang::SourceLocation Point,
                          const clang::ASTContext &Context);

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_EDIT_ENCLOSING_H
