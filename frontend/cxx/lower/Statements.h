/// \file
/// Lowers statements.

#ifndef GPU_TIDY_FRONTEND_CXX_LOWER_STATEMENTS_H
#define GPU_TIDY_FRONTEND_CXX_LOWER_STATEMENTS_H

#include "frontend/cxx/lower/Lowerer.h"

namespace gpu_tidy::cxx {

class Statements : Lowerer {
public:
  using Lowerer::Lowerer;

  Node statement(const Stmt *S);
  Node discard(const Expr &E);
  Node condition(const Expr *E);

private:
  Node plainStatement(const Stmt &S);
  Node jump(const clang::GotoStmt &S);
  Node block(const clang::CompoundStmt &S);
  Node ifStatement(const clang::IfStmt &S);
  Node switchStatement(const clang::SwitchStmt &S);
  Node loopBody(const Stmt *S, ir::LabelId Break);
  Node loop(const Stmt *Init, const Stmt *Variable, const Expr *Condition,
            const Expr *Step, const Stmt *Repeated, unsigned Flags = 0);
  Node rangeFor(const clang::CXXForRangeStmt &S);
  Node returnStatement(const clang::ReturnStmt &S);
  Node tryStatement(const clang::CXXTryStmt &S);
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_LOWER_STATEMENTS_H
