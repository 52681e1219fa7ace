/// \file
/// Lints one Python file whose syntax trees are at hand.

#ifndef GPU_TIDY_TOOL_PYTHONLINT_H
#define GPU_TIDY_TOOL_PYTHONLINT_H

#include "Report.h"
#include "python/Syntax.h"

namespace gpu_tidy {

FileResult lintScript(const python::SourceFile &Main,
                      llvm::ArrayRef<python::SourceFile> Summaries,
                      const Settings &Options, const llvm::StringSet<> &Named,
                      bool DumpsIr);

} // namespace gpu_tidy

#endif // GPU_TIDY_TOOL_PYTHONLINT_H
