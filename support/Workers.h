/// \file
/// Runs jobs in child processes, so that a crash or a hang loses only one.

#ifndef GPU_TIDY_SUPPORT_WORKERS_H
#define GPU_TIDY_SUPPORT_WORKERS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/FunctionExtras.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace gpu_tidy {

class Workers {
public:
  /// Runs in the child, which has a copy of everything and a large stack, and
  /// writes its result.
  using Job = llvm::function_ref<void(llvm::raw_ostream &)>;
  /// Runs in the parent, with the result or why there is none.
  using Receiver = llvm::unique_function<void(llvm::Expected<std::string>)>;

  /// A job may use \p SecondsEach of processor time, or any amount if that is
  /// 0.
  Workers(unsigned Count, unsigned SecondsEach)
      : Count(Count), SecondsEach(SecondsEach) {}
  ~Workers() { finish(); }
  Workers(const Workers &) = delete;
  Workers &operator=(const Workers &) = delete;

  /// Starts \p Work as soon as there is room for it.
  void start(Job Work, Receiver Receive);
  /// Runs \p Work and waits for it.
  llvm::Expected<std::string> run(Job Work);
  void finish();

private:
  struct Running {
    int Process, Pipe;
    std::string Output;
    Receiver Receive;
  };

  void collect();
  void reap(Running Ended) const;

  unsigned Count, SecondsEach;
  unsigned Started = 0;
  std::vector<Running> Children;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_SUPPORT_WORKERS_H
