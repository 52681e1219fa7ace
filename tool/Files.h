/// \file
/// Names, selects and reads the user's files.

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

/// \p Text less any byte-order mark.
llvm::StringRef withoutMark(llvm::StringRef Text);
/// Why \p Text cannot be read as UTF-8 or its like, or an empty string.
llvm::StringRef encodingProblem(llvm::StringRef Text);

} // namespace gpu_tidy

#endif // GPU_TIDY_TOOL_FILES_H
