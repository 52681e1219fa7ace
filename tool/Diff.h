/// \file
/// Shows a change to a file.

#ifndef GPU_TIDY_TOOL_DIFF_H
#define GPU_TIDY_TOOL_DIFF_H

#include "tool/Fixes.h"

namespace gpu_tidy {

/// Prints a unified diff, for `git apply` or `patch -p1` at the repository's
/// root.
void printDiff(const FileChange &Change, llvm::raw_ostream &OS);

} // namespace gpu_tidy

#endif // GPU_TIDY_TOOL_DIFF_H
