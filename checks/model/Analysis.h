/// \file
/// Analyses a whole unit: chooses its entries, runs them and joins the results.

#ifndef GPU_TIDY_MODEL_ANALYSIS_H
#define GPU_TIDY_MODEL_ANALYSIS_H

#include "model/Faults.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace gpu_tidy {

/// Runs the entries whose features satisfy \p Matters. With \p Strict, also
/// finds what is leaked only on the way out of a failing test.
Faults analyse(const ir::Module &Unit,
               llvm::function_ref<bool(Features)> Matters, bool Strict);

} // namespace gpu_tidy

#endif // GPU_TIDY_MODEL_ANALYSIS_H
