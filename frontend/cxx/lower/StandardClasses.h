/// \file
/// Summarises the standard containers and wrappers, whose code is never
/// entered.

#ifndef GPU_TIDY_FRONTEND_CXX_LOWER_STANDARDCLASSES_H
#define GPU_TIDY_FRONTEND_CXX_LOWER_STANDARDCLASSES_H

#include "frontend/cxx/lower/Lowerer.h"

namespace gpu_tidy::cxx {

class StandardClasses : Lowerer {
public:
  using Lowerer::Lowerer;

  std::optional<Result> variantFunction(const Call &C);
  Node constructStandard(Node Place, QualType T, ExprList Arguments);
  Node heldPointer(Node Owner);
  Node makePointer(QualType T, ExprList Arguments);
  Node destroyStandard(Node Place, QualType T);
  Node lengthOf(Node Container, QualType T);
  Node forEach(Node Container, QualType T, ir::Builder::Continuation Visit);
  Node tupleElement(Node Object, QualType T, unsigned Position);
  Result standardMethod(const Call &C);

private:
  Node firstOf(Node Container, QualType T);
  Node constructView(Node Place, ExprList Arguments);
  std::optional<Result> viewMethod(const Call &C, Node Object);
  Node print(const Call &C);
  Node constructVariant(Node Place, clang::QualType T,
                        const clang::Expr &Given);
  Node constructSequence(Node Place, QualType T, ExprList Arguments);
  Node constructPointer(Node Place, ExprList Arguments);
  std::optional<Result> sequenceMethod(const Call &C, Node Object);
  std::optional<Result> pointerMethod(const Call &C, Node Object);
  std::optional<Result> optionalMethod(const Call &C, Node Object);
  std::optional<Result> scalarMethod(const Call &C, Node Object);
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_LOWER_STANDARDCLASSES_H
