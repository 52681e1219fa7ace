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

private:
  Code modelFunction(llvm::StringRef File, llvm::StringRef Name);
  Code callBuiltin(Syntax Call, llvm::StringRef Name, const Arguments &With);
  Code callFramework(llvm::StringRef Path, const Arguments &With);
  Code isInstance(Held Object, Syntax Class);
};

} // namespace gpu_tidy::python

#endif // GPU_TIDY_FRONTEND_PYTHON_LOWER_INTRINSICS_H
