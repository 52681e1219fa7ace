/// \file
/// Names, selects and reads the user's files.

#ifndef GPU_TIDY_SUPPORT_FILES_H
#define GPU_TIDY_SUPPORT_FILES_H

#include "llvm/Support/Error.h"
#include <functional>
#include <string>

namespace gpu_tidy {

bool isHeader(llvm::StringRef Path);
/// The git work tree around \p AbsolutePath, or an empty string.
llvm::StringRef workTreeOf(llvm::StringRef AbsolutePath);
/// \p Path less the folder \p Base, if it lies in there.
std::optional<llvm::StringRef> relativeTo(llvm::StringRef Base,
                                          llvm::StringRef Path);

/// The repository of a path: its work tree, or else \p Fallback if that holds
/// it.
std::string rootAround(llvm::StringRef AbsolutePath, llvm::StringRef Fallback);

llvm::StringRef workingDirectory();
/// An absolute path as the user would write it.
llvm::StringRef displayPath(llvm::StringRef Path);

/// Whether the file is a C, C++, CUDA or HIP source or header, by its name.
bool isCxxFile(llvm::StringRef Path);

bool isPythonFile(llvm::StringRef Path);

/// An absolute path as its repository knows it, wherever that is checked out.
llvm::StringRef repositoryPath(llvm::StringRef Path);

/// Makes the test of whether an absolute path falls under one of the globs.
llvm::Expected<std::function<bool(llvm::StringRef)>>
pathMatcher(llvm::ArrayRef<std::string> Globs);

llvm::Expected<std::string> readFile(llvm::StringRef Path);

} // namespace gpu_tidy

#endif // GPU_TIDY_SUPPORT_FILES_H
