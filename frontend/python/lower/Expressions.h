/// \file
/// Lowers every expression but a call.

#ifndef GPU_TIDY_FRONTEND_PYTHON_LOWER_EXPRESSIONS_H
#define GPU_TIDY_FRONTEND_PYTHON_LOWER_EXPRESSIONS_H

#include "frontend/python/lower/Lowerer.h"

namespace gpu_tidy::python {

class Expressions : Lowerer {
public:
  using Lowerer::Lowerer;

  Code value(Syntax S);
  Code valueOf(const Meaning &M);
  Code setItem(Syntax Target, Held Value);
  Code slice(Held Container, Code First, Code Last, Code Step);
  Code condition(Syntax S);
  Code arithmetic(llvm::StringRef Operator, Code Left, Code Right,
                  bool IsInPlace = false);
  Code sequenceOf(llvm::StringRef Class, llvm::ArrayRef<Arguments::One> Items);
  Code dictOf(llvm::ArrayRef<Arguments::One> Items);
  Code resultOf(Syntax S);

  Code elementwise(Syntax S);

private:
  Code key(Held Container, Held Index);
  Code constant(Syntax S);
  Code attribute(Syntax S);
  Code subscript(Syntax S);
  Code shortCircuit(llvm::ArrayRef<Syntax> Operands, bool IsAnd);
  Code comparison(Syntax S);
  Code compare(llvm::StringRef Operator, Held Left, Held Right);
  Code dictLiteral(Syntax S);
  Code comprehension(Syntax S);
  Code yield(Syntax S);
};

} // namespace gpu_tidy::python

#endif // GPU_TIDY_FRONTEND_PYTHON_LOWER_EXPRESSIONS_H
