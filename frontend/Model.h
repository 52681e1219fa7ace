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

  /// Among the embedded files.
  llvm::StringRef Path, Text;
  /// The C++ namespaces or Python modules that it describes.
  Globs Scopes = {};
  /// The names by which the library's headers are included.
  Globs Headers = {};
  /// The library's own headers are its model.
  bool IsFollowed = false;
};

enum class SourceLanguage : uint8_t { Cxx, Python };

llvm::ArrayRef<Model> allModels(SourceLanguage In);
/// The model of an outermost namespace or of a module, or null.
const Model *modelOfScope(SourceLanguage In, llvm::StringRef Scope);
const Model *modelOfHeader(llvm::StringRef Included);

} // namespace gpu_tidy

#endif // GPU_TIDY_FRONTEND_MODEL_H
