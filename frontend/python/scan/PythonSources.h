/// \file
/// Finds, from their text alone, which Python files matter and what they need.

#ifndef GPU_TIDY_FRONTEND_PYTHON_SCAN_PYTHONSOURCES_H
#define GPU_TIDY_FRONTEND_PYTHON_SCAN_PYTHONSOURCES_H

#include "frontend/UnitOptions.h"
#include "frontend/python/Syntax.h"
#include "support/Repository.h"
#include "llvm/ADT/SetVector.h"

namespace gpu_tidy::python {

bool isCythonFile(llvm::StringRef Path);

struct Script : SourceFile {
  std::string Text;
  /// Why it could not be read, if so.
  std::string Problem;
  bool ImportsCuda = false;
  /// The scripts behind Imports.
  std::vector<Script *> Helpers;
  /// Those that give fixtures as a conftest.py does.
  std::vector<Script *> Plugins;
  /// The GPU libraries that it imports and that have no model.
  llvm::SmallSetVector<llvm::StringRef, 2> Unmodelled;
  bool IsScanned = false;

  struct Mentions {
    /// Where it first names a modelled API, if it does.
    std::optional<size_t> First;
    Features Has = 0;
  };
  const Mentions &mentions() const;

private:
  mutable std::optional<Mentions> Mentioned;
};

/// What a file and those that it needs may do, going by their words.
Features featuresOf(llvm::ArrayRef<Script *> Needed);

class PythonSources {
public:
  explicit PythonSources(Repository &Files) : Files(Files) {}

  Script &read(llvm::StringRef Path);
  /// \p Main, then all that it may use.
  llvm::SetVector<Script *> neededBy(Script &Main, const UnitOptions &Options);
  /// The files that may need one of \p Helpers, going by names alone.
  std::vector<llvm::StringRef>
  possibleUsers(llvm::ArrayRef<llvm::StringRef> Helpers);

private:
  void scan(Script &S, const UnitOptions &Options);
  Script *find(llvm::StringRef Module, llvm::StringRef Importer,
               const UnitOptions &Options);
  llvm::StringRef locate(llvm::StringRef Module, llvm::StringRef Importer);
  std::string search(llvm::StringRef Module, llvm::StringRef Importer);
  bool exists(const llvm::Twine &Path);
  bool isCheap(llvm::StringRef Path);

  Repository &Files;
  llvm::StringMap<Script> Scripts;
  llvm::StringMap<bool> Existing, CheapModules;
  /// By the importer's folder and the module's name.
  llvm::StringMap<std::string> Located;
};

} // namespace gpu_tidy::python

#endif // GPU_TIDY_FRONTEND_PYTHON_SCAN_PYTHONSOURCES_H
