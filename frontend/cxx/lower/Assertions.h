/// \file
/// Lowers the macros and functions of the test frameworks.

#ifndef GPU_TIDY_FRONTEND_CXX_LOWER_ASSERTIONS_H
#define GPU_TIDY_FRONTEND_CXX_LOWER_ASSERTIONS_H

#include "frontend/cxx/lower/Lowerer.h"

namespace gpu_tidy::cxx {

class Assertions : Lowerer {
public:
  using Lowerer::Lowerer;

  Node frameworkStatement(const Stmt &S, const FrameworkMacro &Macro);
  Node generate(const Expr &E, const FrameworkMacro &Macro);
  std::optional<Result> frameworkCall(const Call &C);

private:
  Node asserted(const Stmt &S, const FrameworkMacro &Macro);

  /// A parameterised test's parameter, which is one unknown throughout.
  ir::Global &TestParameter = Unit.addGlobal();
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_LOWER_ASSERTIONS_H
