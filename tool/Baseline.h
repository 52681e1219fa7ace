/// \file
/// The findings that a project has accepted for now.

#ifndef GPU_TIDY_TOOL_BASELINE_H
#define GPU_TIDY_TOOL_BASELINE_H

#include "Report.h"
#include "llvm/ADT/StringMap.h"

namespace gpu_tidy {

/// What tells a finding from others when lines move: its line in a baseline.
std::string keyOf(const Report &R);

class Baseline {
public:
  static llvm::Expected<Baseline> read(llvm::StringRef Path);
  /// Fails if \p Path holds something that write() should not replace.
  static llvm::Error checkReplaceable(llvm::StringRef Path);
  static llvm::Error write(llvm::StringRef Path,
                           llvm::ArrayRef<Report> Findings);

  /// Removes the accepted findings, and returns their number.
  unsigned filter(std::vector<Report> &Findings) const;

private:
  llvm::StringMap<unsigned> Accepted;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_TOOL_BASELINE_H
