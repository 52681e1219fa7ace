/// \file
/// Finds and names the declaration around a place in a file.

#ifndef GPU_TIDY_FRONTEND_CXX_EDIT_ENCLOSING_H
#define GPU_TIDY_FRONTEND_CXX_EDIT_ENCLOSING_H

#include "clang/AST/ASTContext.h"
#include <map>

namespace gpu_tidy::cxx {

class Enclosing {
public:
  explicit Enclosing(const clang::ASTContext &Context) : Context(Context) {}

  /// The function, variable, field or class around \p Point, not counting those
  /// inside functions. Null if there is none.
  const clang::NamedDecl *declaration(clang::SourceLocation Point);
  /// The function or class around \p Point. A test has the name that its macro
  /// was given, whatever the framework makes of that.
  std::string name(clang::SourceLocation Point);

private:
  using ByEnd = std::map<clang::SourceLocation, const clang::NamedDecl *>;
  void addMembers(const clang::DeclContext &Scope, ByEnd &Into) const;
  const clang::NamedDecl *findIn(const clang::DeclContext &Scope,
                                 clang::SourceLocation Point);

  const clang::ASTContext &Context;
  llvm::DenseMap<const clang::DeclContext *, ByEnd> Members;
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_EDIT_ENCLOSING_H
