/// \file
/// The progress bar.

#ifndef GPU_TIDY_TOOL_PROGRESS_H
#define GPU_TIDY_TOOL_PROGRESS_H

#include <chrono>

namespace gpu_tidy {

/// Draws on standard error, and wipes its line when it goes.
class Progress {
public:
  Progress() = default;
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;
  ~Progress();

  void update(unsigned Done, unsigned All);

private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point LastDrawn = Clock::now();
  bool IsShown = false;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_TOOL_PROGRESS_H
