/// \file
/// From a lowered unit, in any language, to its findings.

#ifndef GPU_TIDY_LINT_H
#define GPU_TIDY_LINT_H

#include "Markers.h"

namespace gpu_tidy {

struct LintResult {
  std::vector<Finding> Findings;
  /// Those that a marker silences.
  std::vector<Finding> Suppressed;
};

LintResult lint(const ir::Module &Unit, SourceMap &Source,
                llvm::ArrayRef<Gap> Gaps, const Settings &Options);

} // namespace gpu_tidy

#endif // GPU_TIDY_LINT_H
