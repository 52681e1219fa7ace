/// \file
/// Lowers the special methods by which an object answers for an operator, a
/// subscript or a read. Array libraries are modelled with them.

#ifndef GPU_TIDY_FRONTEND_PYTHON_LOWER_PROTOCOLS_H
#define GPU_TIDY_FRONTEND_PYTHON_LOWER_PROTOCOLS_H

#include "frontend/python/lower/Lowerer.h"

namespace gpu_tidy::python {

class Protocols : Lowerer {
public:
  using Lowerer::Lowerer;

  /// Calls the object's \p Method if it has one, and else runs \p Otherwise. A
  /// model's own code always does the latter.
  Code special(Held Object, llvm::StringLiteral Method,
               llvm::ArrayRef<Held> Values, Code Otherwise);
  /// Any operator with two operands.
  Code operate(Held Left, Held Right, Code Otherwise);
  Code truth(Code Value);
  /// The host takes the contents of whichever of \p Values are arrays.
  Code fetch(llvm::ArrayRef<Held> Values);
  /// What the models say that \p Method does on an object that is not known.
  Code onUnknown(Held Object, llvm::StringRef Method);

private:
  Code call(Held Object, llvm::StringLiteral Method,
            llvm::ArrayRef<Held> Values, Code Otherwise);

  std::optional<llvm::SmallVector<Scope *>> ModelsOfUnknowns;
};

} // namespace gpu_tidy::python

#endif // GPU_TIDY_FRONTEND_PYTHON_LOWER_PROTOCOLS_H
