/// \file
/// Which functions run in a process of their own, whose end releases all.

#ifndef GPU_TIDY_FRONTEND_PYTHON_LOWER_PROCESSES_H
#define GPU_TIDY_FRONTEND_PYTHON_LOWER_PROCESSES_H

#include "frontend/python/lower/Scopes.h"
#include "llvm/ADT/StringSet.h"

namespace gpu_tidy::python {

class Processes {
public:
  Processes(Scopes &Names, const Scope &Main);

  /// Whether the file starts a process on \p Function.
  bool runs(const Scope &Function) const {
    return Started.contains(Function.name());
  }
  /// Whether a decorator or a mark of a test, class or module forks.
  bool isolates(const Scope &Marked);

private:
  Scopes &Names;
  llvm::StringSet<> Started;
};

} // namespace gpu_tidy::python

#endif // GPU_TIDY_FRONTEND_PYTHON_LOWER_PROCESSES_H
