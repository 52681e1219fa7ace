/// \file
/// Lowers calls to functions, methods and classes, seen or not.

#ifndef GPU_TIDY_FRONTEND_PYTHON_LOWER_CALLSITES_H
#define GPU_TIDY_FRONTEND_PYTHON_LOWER_CALLSITES_H

#include "frontend/python/lower/Lowerer.h"

namespace gpu_tidy::python {

class CallSites : Lowerer {
public:
  using Lowerer::Lowerer;

  Arguments evaluate(llvm::ArrayRef<Syntax> Positional,
                     llvm::ArrayRef<Syntax> Keywords = {});
  Arguments argumentsOf(Syntax Call);
  std::pair<Held, Held> pack(ir::Nodes &Steps, const Arguments &With);
  Code callVisible(Code Callee, const Arguments &With, llvm::StringRef Name);
  Code callUnseen(llvm::StringRef Name, Held Receiver, const Arguments &With);
  Code callValue(Code Callee, llvm::StringRef Name, Held Receiver,
                 const Arguments &With);
  Code invoke(Held Object, llvm::StringRef Method,
              llvm::ArrayRef<Held> Values = {});
  Scope *classOfSelf(Syntax S);
  Code call(Syntax S);

private:
  Code callMethod(Syntax Call);
};

} // namespace gpu_tidy::python

#endif // GPU_TIDY_FRONTEND_PYTHON_LOWER_CALLSITES_H
