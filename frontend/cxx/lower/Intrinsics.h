/// \file
/// Lowers what only a model says: the functions of standins/gpu/model.h, and
/// the parameter packs that they take.

#ifndef GPU_TIDY_FRONTEND_CXX_LOWER_INTRINSICS_H
#define GPU_TIDY_FRONTEND_CXX_LOWER_INTRINSICS_H

#include "frontend/cxx/lower/Lowerer.h"

namespace gpu_tidy::cxx {

class Intrinsics : Lowerer {
public:
  using Lowerer::Lowerer;

  std::optional<Result> call(const Call &C);
  /// The address of one object for the last arguments of \p C. A model is
  /// lowered once, so it cannot have a parameter for each.
  Node pack(const Call &C, ExprList Arguments);

private:
  std::string spellingOf(const Call &C) const;
  Node partOf(const Expr &Given, llvm::StringRef Part);
  Node apply(const Api &Row, const Call &C);
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_LOWER_INTRINSICS_H
