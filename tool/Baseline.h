/// \file
/// The findings that a project has accepted for now.

#ifndef GPU_TIDY_TOOL_BASELINE_H
#define GPU_TIDY_TOOL_BASELINE_H

#include "tool/Run.h"
#include "llvm/ADT/StringMap.h"

namespace gpu_tidy {

/// What tells a finding from others when lines move: its line in a baseline.
std::string keyOf(const Report &R);

class Baseline {
public:
  static llvm::Expected<Baseline> read(llvm::StringRef Path);
  /// What \p Path holds before it is written again: nothing, or a baseline.
  static llvm::Expected<Baseline> readForUpdate(llvm::StringRef Path);

  /// Writes the findings of \p Run, and the entries that it says nothing about.
  llvm::Error update(llvm::StringRef Path, const Outcome &Run) const;

  /// Removes the accepted findings, and returns their number.
  unsigned filter(std::vector<Report> &Findings) const;

private:
  llvm::StringMap<unsigned> Accepted;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_TOOL_BASELINE_H
