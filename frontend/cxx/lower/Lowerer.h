/// \file
/// What the parts of the lowering have in common.

#ifndef GPU_TIDY_FRONTEND_CXX_LOWER_LOWERER_H
#define GPU_TIDY_FRONTEND_CXX_LOWER_LOWERER_H

#include "analysis/ir/Builder.h"
#include "frontend/UnitOptions.h"
#include "frontend/cxx/lower/Frameworks.h"
#include "frontend/cxx/lower/Locator.h"
#include "frontend/cxx/lower/Types.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

namespace gpu_tidy::cxx {

using Node = const ir::Node *;
using Expr = clang::Expr;
using Stmt = clang::Stmt;
using QualType = clang::QualType;
using ExprList = llvm::ArrayRef<const Expr *>;

/// What is being initialised, for naming and placing a blank value.
struct Subject {
  llvm::StringRef Name;
  clang::SourceLocation Where;
};
/// The state of the function body being lowered.
struct Body {
  Body() = default;
  explicit Body(const ir::Function &Of)
      : ReturnsReference(Of.ReturnsReference), IsOpaque(Of.Opaque) {}

  bool ReturnsReference = false;
  bool IsOpaque = false;
  ir::LabelId Break = 0, Continue = 0;
  /// The labels so far, each with the label for jumps back to it, or 0.
  llvm::DenseMap<const clang::LabelDecl *, ir::LabelId> Passed;
  /// The variables that it names, from which a lambda's captures follow.
  llvm::SetVector<const clang::ValueDecl *> Named;
  /// Its variables so far that Clang has rejected, and so finds no uses of.
  llvm::StringMap<const clang::VarDecl *> Rejected;
  /// The expression whose result is dropped or merely asserted.
  const Expr *Unused = nullptr;
  bool InCondition = false;
  Subject Initialising;
};
/// A call, whichever of Clang's forms it has.
struct Call {
  const Expr *Whole = nullptr;
  llvm::StringRef Name;
  /// Null if it could not be resolved, or is indirect.
  const clang::FunctionDecl *Target = nullptr;
  /// Then, one of the overloads that it may be.
  const clang::FunctionDecl *Candidate = nullptr;
  /// What to evaluate for an indirect call.
  const Expr *Callee = nullptr;
  /// For a method: its object's address and type.
  Node Object = nullptr;
  QualType ObjectType;
  /// For a constructor: the variable that it makes.
  llvm::StringRef ObjectName;
  bool IsVirtual = false;
  clang::OverloadedOperatorKind Operator = clang::OO_None;
  llvm::SmallVector<const Expr *> Arguments;
};
/// An expression's result, in whichever form was natural.
struct Result {
  Node Code;
  bool IsAddress = false;
};
inline Result address(Node Code) { return {Code, true}; }

struct Lowering;
class Assertions;
class CallSites;
class Construction;
class Declarations;
class Destruction;
class Entries;
class Expressions;
class Linking;
class StandardClasses;
class StandardFunctions;
class Statements;

/// One part of the lowering. It owns the state of its own job, and calls on the
/// others by name.
class Lowerer {
public:
  explicit Lowerer(Lowering &Whole);

protected:
  /// The variable that \p E names, if Clang rejected its declaration.
  const clang::VarDecl *rejectedVariable(const Expr &E) const;
  clang::QualType likelyTypeOf(const Expr &E) const;

  /// Places the nodes made while it lives.
  [[nodiscard]] llvm::SaveAndRestore<ir::Location>
  at(clang::SourceLocation Point);
  [[nodiscard]] llvm::SaveAndRestore<ir::Location>
  within(clang::SourceRange Statement, clang::SourceLocation Point);
  bool inMainFile(const clang::Decl &D) const;

  clang::ASTContext &Context;
  const clang::SourceManager &Sources;
  const UnitOptions &Options;
  Locator &Places;
  ir::Module &Unit;
  ir::Builder &B;
  Frameworks &Macros;
  Body &Current;

  Linking &Links;
  Entries &Roots;
  Declarations &Decls;
  Statements &Stmts;
  Assertions &Asserts;
  Expressions &Exprs;
  CallSites &Calls;
  Construction &Ctors;
  Destruction &Dtors;
  StandardClasses &StdClasses;
  StandardFunctions &StdFunctions;
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_LOWER_LOWERER_H
