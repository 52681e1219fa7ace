/// \file
/// Lowers cuda.bindings onto the rows of the API table. A binding takes the C
/// function's inputs, and returns its status and outputs.

#ifndef GPU_TIDY_FRONTEND_PYTHON_LOWER_BINDINGS_H
#define GPU_TIDY_FRONTEND_PYTHON_LOWER_BINDINGS_H

#include "frontend/python/lower/Lowerer.h"

namespace gpu_tidy::python {

class Bindings : Lowerer {
public:
  using Lowerer::Lowerer;

  Code asHandle(Held Value);
  Code callBound(llvm::StringRef Name, BoundFunction F, const Arguments &With);
  Code boundValue(BoundFunction F);
  Code makeStructure(Syntax Call, llvm::StringRef Type, const Arguments &With);

private:
  Code asArray(Held Items, bool OfAddresses);
  Code argumentFor(const Api &Row, const ApiParameter &P, Held Value);
  Code callRow(const Api &Row, BoundFunction Layer,
               llvm::ArrayRef<Arguments::One> Inputs);

  /// Code that is lowered twice must make its pool properties at one node.
  llvm::DenseMap<const void *, Code> Properties;
};

} // namespace gpu_tidy::python

#endif // GPU_TIDY_FRONTEND_PYTHON_LOWER_BINDINGS_H
