/// \file
/// What a test has replaced, and which therefore does nothing to a GPU.

#ifndef GPU_TIDY_FRONTEND_PYTHON_LOWER_MOCKS_H
#define GPU_TIDY_FRONTEND_PYTHON_LOWER_MOCKS_H

#include "frontend/python/lower/Lowerer.h"

namespace gpu_tidy::python {

class Mocks : Lowerer {
public:
  using Lowerer::Lowerer;

  /// The address of what is nonzero while all API calls are mocked, or expected
  /// to be refused.
  Code everything() { return flagFor(nullptr); }
  /// Whether a call to \p Row has none.
  Code hides(const Api &Row);

  /// What a call or an assignment does as a mock; null if it replaces no part
  /// of CUDA or of a helper.
  Code by(Syntax S);
  Code byDecoratorsOf(const Scope &Decorated);
  void noteModuleMocks();

private:
  Code flagFor(const Api *Row);
  /// Null stands for all of the API.
  std::optional<const Api *> replacedBy(Syntax S);

  llvm::DenseMap<const Api *, ir::Global *> Flags;
  llvm::DenseSet<const Api *> ForWholeModule;
};

} // namespace gpu_tidy::python

#endif // GPU_TIDY_FRONTEND_PYTHON_LOWER_MOCKS_H
