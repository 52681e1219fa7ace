/// \file
/// Lowers expressions other than calls and constructions.

#ifndef GPU_TIDY_FRONTEND_CXX_LOWER_EXPRESSIONS_H
#define GPU_TIDY_FRONTEND_CXX_LOWER_EXPRESSIONS_H

#include "frontend/cxx/lower/Lowerer.h"

namespace gpu_tidy::cxx {

class Expressions : Lowerer {
public:
  using Lowerer::Lowerer;

  Result expression(const Expr &E);
  Node value(const Expr &E);
  Node place(const Expr &E);
  Node constant(const Expr &E);
  Result reference(const clang::ValueDecl &D);
  Result member(Node Object, const clang::ValueDecl &Member);
  Node objectOf(const Expr *Base, bool IsArrow);
  Result step(Node Place, bool Up, bool Postfix);
  Node operation(clang::BinaryOperatorKind Kind, Node Left, Node Right,
                 bool Unsigned = false);
  Result assignment(const Expr &Left, const Expr &Right);
  Node giveUp(const Stmt &S);
  /// For a member that Clang did not find.
  bool isBeforeArrow(const Expr &Object) const;

private:
  std::optional<clang::Token> tokenAfter(const Expr &E) const;
  Node dependentConstant(const Expr &E);
  Result plainExpression(const Expr &E);
  Result conversion(const clang::CastExpr &E);
  Result subscript(const Expr &E, const Expr &Base, const Expr &Key);
  Result unary(const clang::UnaryOperator &E);
  Result binary(const clang::BinaryOperator &E);
  Result conditional(const clang::AbstractConditionalOperator &E);
  Result recover(const clang::RecoveryExpr &E);
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_LOWER_EXPRESSIONS_H
