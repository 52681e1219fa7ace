/// \file
/// Names, selects, reads and replaces the user's files.

#ifndef GPU_TIDY_TOOL_FILES_H
#define GPU_TIDY_TOOL_FILES_H

#include "llvm/Support/Error.h"
#include <functional>
#include <string>

namespace gpu_tidy {

/// An absolute path as its repository knows it, wherever that is checked out.
llvm::StringRef repositoryPath(llvm::StringRef Path);

/// Makes the test of whether an absolute path falls under one of the globs.
llvm::Expected<std::function<bool(llvm::StringRef)>>
pathMatcher(llvm::ArrayRef<std::string> Globs);

llvm::Expected<std::string> readFile(llvm::StringRef Path);

struct NewContents {
  std::string Path;
  std::string Text;
};

/// Replaces each file in one step, and none unless all could be written.
llvm::Error writeFiles(llvm::ArrayRef<NewContents> Files);

} // namespace gpu_tidy

#endif // GPU_TIDY_TOOL_FILES_H
