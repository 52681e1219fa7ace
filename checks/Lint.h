/// \file
/// From a lowered unit, in any language, to its findings.

#ifndef GPU_TIDY_CHECKS_LINT_H
#define GPU_TIDY_CHECKS_LINT_H

#include "checks/Finding.h"
#include "checks/Settings.h"

namespace gpu_tidy {

/// The findings, each once, and those that a marker silences. \p Dump, if set,
/// receives the IR and what was assumed, and \p OnRun each entry's run.
std::vector<Finding>
lint(Unit &Source, const Settings &Options, llvm::raw_ostream *Dump = nullptr,
     llvm::function_ref<void(const EntryRun &)> OnRun = {});

} // namespace gpu_tidy

#endif // GPU_TIDY_CHECKS_LINT_H
