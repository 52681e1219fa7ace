/// \file
/// Lowers the functions of other packages that no model can express.

#ifndef GPU_TIDY_FRONTEND_PYTHON_LOWER_INTRINSICS_H
#define GPU_TIDY_FRONTEND_PYTHON_LOWER_INTRINSICS_H

#include "frontend/python/lower/Lowerer.h"

namespace gpu_tidy::python {

class Intrinsics : Lowerer {
public:
  using Lowerer::Lowerer;

  Code callImported(Syntax Call, llvm::StringRef Path);
  Code importedValue(llvm::StringRef Path);
  bool mocksApi(Syntax S);
  Code mockingBy(const Scope &Decorated);
  /// The address of what is nonzero while GPU calls are mocked, or expected to
  /// be refused.
  Code inert() { return B.global(Inert); }
  /// Makes every entry start mocked if the main file's own statements mock.
  void noteModuleMocks();

private:
  Code callIntrinsic(llvm::StringRef Name, const Arguments &With);
  Code callBuiltin(Syntax Call, llvm::StringRef Name, const Arguments &With);
  Code callFramework(llvm::StringRef Path, const Arguments &With);
  Code isInstance(Held Object, Syntax Class);

  ir::Global &Inert = Unit.addGlobal();
};

} // namespace gpu_tidy::python

#endif // GPU_TIDY_FRONTEND_PYTHON_LOWER_INTRINSICS_H
