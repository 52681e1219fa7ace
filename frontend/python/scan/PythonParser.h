/// \file
/// Has CPython parse all of a run's Python files, in one process.

#ifndef GPU_TIDY_FRONTEND_PYTHON_SCAN_PYTHONPARSER_H
#define GPU_TIDY_FRONTEND_PYTHON_SCAN_PYTHONPARSER_H

#include "frontend/python/scan/PythonSources.h"

namespace gpu_tidy::python {

class PythonParser {
public:
  /// Sets each script's Dump, which lives as long as this object. Fails, with
  /// the cause, if no suitable interpreter can be run.
  llvm::Error parse(llvm::ArrayRef<Script *> Scripts, unsigned SecondsEach);

  /// Where and why the interpreter refused \p S, if it did.
  std::optional<std::pair<uint32_t, std::string>>
  syntaxErrorIn(const Script &S) const;

private:
  std::string Output;
  llvm::StringRef Version;
};

} // namespace gpu_tidy::python

#endif // GPU_TIDY_FRONTEND_PYTHON_SCAN_PYTHONPARSER_H
