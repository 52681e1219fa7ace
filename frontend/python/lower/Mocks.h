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
  Code everything() { return flagFor(""); }
  /// Whether a call to \p Row has no effect.
  Code hides(const Api &Row);
  /// Whether \p Function has been replaced; null if the file never does that.
  Code hides(const Scope &Function);
  /// Whether an attribute of this name has.
  Code hides(llvm::StringRef Name);

  /// What a call or an assignment does as a mock; null if it is none.
  Code by(Syntax S);
  Code byDecoratorsOf(const Scope &Decorated);
  void findMocks();

private:
  Code flagFor(llvm::StringRef Name);
  /// The last part of the name. An empty one stands for all of the API.
  std::optional<llvm::StringRef> replacedBy(Syntax S);

  llvm::StringMap<ir::Global *> Flags;
  /// Whether the module's own statements replace each, for all its tests.
  llvm::StringMap<bool> Replaced;
};

} // namespace gpu_tidy::python

#endif // GPU_TIDY_FRONTEND_PYTHON_LOWER_MOCKS_H
