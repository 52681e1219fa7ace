/// \file
/// A model is ordinary source that says what a library's names do. It is read,
/// and never run. Comments that start with "model:" say what it stands for.

#ifndef GPU_TIDY_FRONTEND_MODEL_H
#define GPU_TIDY_FRONTEND_MODEL_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/GlobPattern.h"

namespace gpu_tidy {

struct Model {
  /// Each with whether it admits, or else takes back what an earlier one did.
  using Globs = std::vector<std::pair<llvm::GlobPattern, bool>>;

  /// Among the embedded files, or absolute if it is the user's.
  llvm::StringRef Path, Text;
  /// The C++ namespaces and global names, or the Python modules, that it
  /// describes. The C++ front end adds those that a user's model declares.
  mutable Globs Scopes = {};
  /// Text that shows a C++ file to use it, even if no include does.
  mutable std::vector<std::string> Marks = {};
  /// The names by which the library's headers are included.
  Globs Headers = {};
  /// The library's own headers are its model.
  bool IsFollowed = false;
  bool IsUsers = false;
};

enum class SourceLanguage : uint8_t { Cxx, Python };

/// Puts the user's models for \p File before the built-in ones, until the next
/// call. \p Folders are looked for beside the file and above it, as is
/// ".gpu-tidy/models".
llvm::Error useModelsFor(llvm::StringRef File,
                         llvm::ArrayRef<std::string> Folders);

/// Each choice of them has an address of its own, and lasts for the whole run.
llvm::ArrayRef<Model> allModels(SourceLanguage In);
/// The model of an outermost namespace or name, or of a module, or null.
const Model *modelOfScope(SourceLanguage In, llvm::StringRef Scope);
const Model *modelOfHeader(llvm::StringRef Included);
/// The globs of each STANDS_FOR in \p Text.
llvm::SmallVector<llvm::StringRef> namesStoodFor(llvm::StringRef Text);
bool isUsersModel(llvm::StringRef Path);

} // namespace gpu_tidy

#endif // GPU_TIDY_FRONTEND_MODEL_H
