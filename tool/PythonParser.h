/// \file
/// Has CPython parse all of a run's Python files, in one process.

#ifndef GPU_TIDY_TOOL_PYTHONPARSER_H
#define GPU_TIDY_TOOL_PYTHONPARSER_H

#include "PythonSources.h"
#include "Report.h"

namespace gpu_tidy {

class PythonParser {
public:
  /// Sets each script's Dump, which lives as long as this object. Fails, with
  /// the cause, if no suitable interpreter can be run.
  llvm::Error parse(llvm::ArrayRef<Script *> Scripts, unsigned SecondsEach);

  /// Where and why the interpreter refused \p S, if it did.
  std::optional<Message> syntaxErrorIn(const Script &S) const;
  llvm::ArrayRef<python::SourceFile> summaries() const { return Summaries; }

private:
  std::string Output;
  llvm::StringRef Version;
  std::vector<python::SourceFile> Summaries;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_TOOL_PYTHONPARSER_H
