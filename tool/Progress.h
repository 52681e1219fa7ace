/// \file
/// Shows that a long run is alive.

#ifndef GPU_TIDY_TOOL_PROGRESS_H
#define GPU_TIDY_TOOL_PROGRESS_H

#include "llvm/Support/raw_ostream.h"
#include <chrono>

namespace gpu_tidy {

/// On a terminal it draws a bar, which it wipes when it goes. In a log it adds
/// a line now and then.
class Progress {
public:
  using Clock = std::chrono::steady_clock;

  Progress(llvm::raw_ostream &OS, bool IsTerminal)
      : OS(OS), IsTerminal(IsTerminal) {}
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;
  ~Progress();

  void update(unsigned Done, unsigned All,
              Clock::time_point Now = Clock::now());

private:
  llvm::raw_ostream &OS;
  bool IsTerminal;
  Clock::time_point LastDrawn = Clock::now();
  bool IsShown = false;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_TOOL_PROGRESS_H
