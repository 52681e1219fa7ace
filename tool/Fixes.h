/// \file
/// Turns the fixes of findings into changes to files.

#ifndef GPU_TIDY_TOOL_FIXES_H
#define GPU_TIDY_TOOL_FIXES_H

#include "tool/Run.h"

namespace gpu_tidy {

struct Splice {
  size_t Offset, Length;
  std::string Text;
};

struct FileChange {
  std::string Path;
  std::string Old;
  /// In order, not overlapping, and each within one line.
  std::vector<Splice> Splices;

  /// The bytes of Old from \p Begin up to \p End, once spliced.
  std::string changed(size_t Begin, size_t End) const;
};

/// Checks each fix against the file as it is now. Writes nothing.
llvm::Expected<std::vector<FileChange>>
planFixes(llvm::ArrayRef<Report> Findings, const RunRequest &Request);
llvm::Error applyFixes(llvm::ArrayRef<FileChange> Changes);

} // namespace gpu_tidy

#endif // GPU_TIDY_TOOL_FIXES_H
