/// \file
/// Lowers assignments and control flow.

#ifndef GPU_TIDY_FRONTEND_PYTHON_LOWER_STATEMENTS_H
#define GPU_TIDY_FRONTEND_PYTHON_LOWER_STATEMENTS_H

#include "frontend/python/lower/Lowerer.h"

namespace gpu_tidy::python {

class Statements : Lowerer {
public:
  using Lowerer::Lowerer;

  Code block(llvm::ArrayRef<Syntax> Statements);
  Code assign(Syntax Target, Held Value);
  Code forEach(Syntax Iterable, ir::Builder::Continuation Body);

private:
  Code statement(Syntax S);
  Held namedValue(ir::Nodes &Steps, Syntax Target,
                  llvm::function_ref<Code()> Value);
  Code assignment(Syntax S);
  Code unpack(Syntax Target, Held Value);
  Code loop(Syntax S);
  Code returnWith(Code Value);
  Code raise(Syntax S);
  Code tryStatement(Syntax S);
  Code handlers(Syntax S);
  Code match(Syntax S);
  Code with(llvm::ArrayRef<Syntax> Items, llvm::ArrayRef<Syntax> Body);
  Code withGenerator(Scope &Generator, Held Receiver, Syntax Item,
                     llvm::function_ref<Code()> Body);
};

} // namespace gpu_tidy::python

#endif // GPU_TIDY_FRONTEND_PYTHON_LOWER_STATEMENTS_H
