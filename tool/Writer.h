/// \file
/// The one way in which the user's files are written.

#ifndef GPU_TIDY_TOOL_WRITER_H
#define GPU_TIDY_TOOL_WRITER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <functional>
#include <string>

namespace gpu_tidy {

/// What a file is meant to hold. It is easy to forget an option's value, and so
/// to name a source file in its place.
struct FileKind {
  /// With its article, as in "a baseline".
  llvm::StringRef Name;
  std::function<bool(llvm::StringRef Contents)> Matches;
};

/// Fails unless \p Path is absent, empty or of this kind.
llvm::Error checkReplaceable(llvm::StringRef Path, const FileKind &Kind);

struct NewContents {
  std::string Path;
  std::string Text;
  FileKind Kind;
};

/// Replaces each file in one step, and none unless all could be written. Links,
/// owners and modes are kept, and an interrupt waits until it is done.
llvm::Error writeFiles(llvm::ArrayRef<NewContents> Files);

} // namespace gpu_tidy

#endif // GPU_TIDY_TOOL_WRITER_H
