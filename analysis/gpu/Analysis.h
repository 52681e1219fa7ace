/// \file
/// Analyses a whole unit: chooses its entries, and runs each past observers.

#ifndef GPU_TIDY_ANALYSIS_GPU_ANALYSIS_H
#define GPU_TIDY_ANALYSIS_GPU_ANALYSIS_H

#include "analysis/engine/Parts.h"
#include "analysis/gpu/Assumptions.h"
#include "analysis/gpu/Observer.h"

namespace gpu_tidy {

using Observers = std::vector<std::unique_ptr<Observer>>;

struct AnalysisOptions {
  /// Whether an entry with these features is worth running.
  llvm::function_ref<bool(Features)> Matters;
  /// Makes the observers of one attempt at an entry.
  llvm::function_ref<Observers()> Observe;
  /// Follow paths out of failed assertions.
  bool Strict = false;
};

/// The last attempt at an entry.
struct EntryRun {
  /// Where it ends, if it is a test.
  ir::Location Test;
  /// Of all that the entry can reach.
  Features Has = 0;
  FunctionSet Entered;
  /// A place in each function and global that it used.
  std::vector<ir::Location> Trace;
  /// If it ran out of budget, what its observers saw means nothing.
  std::optional<Budget::Overrun> GaveUp;
  /// As an Ending's.
  bool IsComplete = true;
  std::vector<Assumption> Assumed;
  Observers Watched;
};

llvm::SmallVector<EntryRun, 0> analyse(const ir::Module &Unit,
                                       const AnalysisOptions &Options);

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_GPU_ANALYSIS_H
