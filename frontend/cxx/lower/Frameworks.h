/// \file
/// Recognises the macros of GoogleTest, Catch2, doctest and Boost.Test.
///
/// Macros are known by name and their expansions are never lowered, so every
/// version of a framework, and our stand-in for it, means the same.

#ifndef GPU_TIDY_FRONTEND_CXX_LOWER_FRAMEWORKS_H
#define GPU_TIDY_FRONTEND_CXX_LOWER_FRAMEWORKS_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

namespace gpu_tidy::cxx {

struct FrameworkMacro {
  enum Type : uint8_t {
    /// It logs, registers or runs in another process.
    Ignored,
    /// It evaluates its operands and cannot fail.
    Evaluates,
    IsTrue,
    IsFalse,
    Compares,
    /// It asserts something about its operands that is not modelled.
    Asserts,
    ExpectsThrow,
    ExpectsNoThrow,
    ExpectsNoFatalFailure,
    Fails,
    Skips,
    Section,
    Generates,
  };

  Type Does = Ignored;
  /// How it leaves the test: ir::Returns, ir::Throws or neither.
  unsigned Leaves = 0;
  clang::BinaryOperatorKind Comparison = clang::BO_EQ;
  /// Tells one use of the macro from another.
  clang::FileID Expansion;
};

class Frameworks {
public:
  explicit Frameworks(const clang::ASTContext &Context)
      : Context(Context), Sources(Context.getSourceManager()) {}

  /// The outermost framework macro whose own text supplied this token.
  std::optional<FrameworkMacro> owner(clang::SourceLocation Token);

  /// The largest parts of \p S that came from the arguments of \p Of.
  llvm::SmallVector<const clang::Stmt *> operands(const clang::Stmt &S,
                                                  const FrameworkMacro &Of);

  /// Catch2 and doctest tear `a == b` apart; this finds its operator again.
  std::optional<clang::BinaryOperatorKind>
  decomposedOperator(const clang::Stmt &S, const FrameworkMacro &Of);

  /// The names of the macros that produced this token, innermost first.
  llvm::SmallVector<llvm::StringRef>
  expandedFrom(clang::SourceLocation Token) const;

  /// The use of \p Of, with its arguments, as it is written.
  llvm::StringRef textOf(const FrameworkMacro &Of) const;
  llvm::StringRef textAt(clang::SourceLocation Token) const;

private:
  bool owns(const FrameworkMacro &Of, clang::SourceLocation Token);
  bool isOperand(const clang::Stmt &S, const FrameworkMacro &Of);

  const clang::ASTContext &Context;
  const clang::SourceManager &Sources;
  llvm::DenseMap<clang::FileID, std::optional<FrameworkMacro>> Owners;
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_LOWER_FRAMEWORKS_H
