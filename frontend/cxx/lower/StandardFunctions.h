/// \file
/// Summarises the free functions of the C and C++ libraries.

#ifndef GPU_TIDY_FRONTEND_CXX_LOWER_STANDARDFUNCTIONS_H
#define GPU_TIDY_FRONTEND_CXX_LOWER_STANDARDFUNCTIONS_H

#include "frontend/cxx/lower/Lowerer.h"

namespace gpu_tidy::cxx {

class StandardFunctions : Lowerer {
public:
  using Lowerer::Lowerer;

  Result standardFunction(const Call &C);
  Node callable(const Expr &E);
  Node callWith(ExprList CalleeAndArguments);

private:
  std::optional<Result> utilityFunction(const Call &C);
  std::optional<Result> memoryFunction(const Call &C);
  std::optional<Result> invokingFunction(const Call &C);
  Node forwarded(const Expr &E);
  Node bind(ExprList CalleeAndArguments);
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_LOWER_STANDARDFUNCTIONS_H
