/// \file
/// The plugin cannot add other source files to clang-tidy's unit. So it
/// forgives what the command would follow there, and never reports more.

#ifndef GPU_TIDY_FRONTEND_CXX_FORGIVENHELPERS_H
#define GPU_TIDY_FRONTEND_CXX_FORGIVENHELPERS_H

#include "frontend/cxx/ClangUnit.h"

namespace gpu_tidy::cxx {

/// Says whether there were any. Outside a git work tree, \p Fallback stands for
/// the repository.
bool forgiveHelpers(ClangUnit &Lowered, const UnitOptions &Options,
                    llvm::StringRef Fallback);

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_FORGIVENHELPERS_H
