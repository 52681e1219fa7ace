/// \file
/// Finds, from their text alone, which Python files matter and what they need.

#ifndef GPU_TIDY_FRONTEND_PYTHON_SCAN_PYTHONSOURCES_H
#define GPU_TIDY_FRONTEND_PYTHON_SCAN_PYTHONSOURCES_H

#include "frontend/UnitOptions.h"
#include "frontend/python/scan/Script.h"
#include "support/Repository.h"

namespace gpu_tidy::python {

bool isCythonFile(llvm::StringRef Path);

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
  Script &read(const Model &Described);
  llvm::ArrayRef<Script *> modelsOf(llvm::StringRef Module);
  void scan(Script &S, const UnitOptions &Options);
  Script *find(llvm::StringRef Module, llvm::StringRef Importer,
               const UnitOptions &Options);
  llvm::StringRef locate(llvm::StringRef Module, llvm::StringRef Importer);
  std::string search(llvm::StringRef Module, llvm::StringRef Importer);
  bool exists(const llvm::Twine &Path);
  bool isCheap(llvm::StringRef Path);

  Repository &Files;
  llvm::StringMap<Script> Scripts;
  std::map<const Model *, Script> Models;
  llvm::StringMap<llvm::SmallVector<Script *, 1>> ModelsByModule;
  llvm::StringMap<bool> Existing, CheapModules;
  /// By the importer's folder and the module's name.
  llvm::StringMap<std::string> Located;
};

} // namespace gpu_tidy::python

#endif // GPU_TIDY_FRONTEND_PYTHON_SCAN_PYTHONSOURCES_H
