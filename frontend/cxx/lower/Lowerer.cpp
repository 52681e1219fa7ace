#include "frontend/cxx/lower/Lowering.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

Lowerer::Lowerer(Lowering &Whole)
    : Context(Whole.Context), Sources(Context.getSourceManager()),
      Options(Whole.Options), Places(Whole.Places), Unit(Whole.Unit),
      B(Whole.B), Macros(Whole.Macros), Current(Whole.Current),
      Links(Whole.Links), Roots(Whole.Roots), Decls(Whole.Decls),
      Stmts(Whole.Stmts), Asserts(Whole.Asserts), Exprs(Whole.Exprs),
      Calls(Whole.Calls), Ctors(Whole.Ctors), Dtors(Whole.Dtors),
      StdClasses(Whole.StdClasses), StdFunctions(Whole.StdFunctions) {}

SaveAndRestore<ir::Location> Lowerer::at(SourceLocation Point) {
  return {B.Where, Places.locate(Point, B.Where)};
}

SaveAndRestore<ir::Location> Lowerer::within(SourceRange Statement,
                                             SourceLocation Point) {
  return {B.Where, Places.locate(Point, Statement)};
}

bool Lowerer::inMainFile(const Decl &D) const {
  return Sources.isWrittenInMainFile(Sources.getExpansionLoc(D.getLocation()));
}

const clang::VarDecl *Lowerer::rejectedVariable(const Expr &E) const {
  const auto *Broken = llvm::dyn_cast<clang::RecoveryExpr>(&E);
  return Broken && Broken->subExpressions().empty() &&
                 E.getBeginLoc() == E.getEndLoc()
             ? Current.Rejected.lookup(Macros.textAt(E.getEndLoc()))
             : nullptr;
}

clang::QualType Lowerer::likelyTypeOf(const Expr &E) const {
  return cxx::likelyTypeOf(E, rejectedVariable(*E.IgnoreParens()));
}

} // namespace gpu_tidy::cxx
