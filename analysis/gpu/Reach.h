/// \file
/// What each function of a unit mentions, by itself or through others.

#ifndef GPU_TIDY_ANALYSIS_GPU_REACH_H
#define GPU_TIDY_ANALYSIS_GPU_REACH_H

#include "analysis/engine/Parts.h"
#include "analysis/gpu/Api.h"
#include "llvm/ADT/SetVector.h"

namespace gpu_tidy {

class Reach {
public:
  struct Summary {
    Features Has = 0;
    Resources Acquires = 0, Releases = 0;
    llvm::SetVector<const ir::Function *> Functions;
    llvm::DenseSet<const ir::Global *> Globals;
  };

  explicit Reach(const ir::Module &Unit);

  /// The features and releases of \p From with all that it can reach.
  Summary from(const ir::Function &From) const;
  /// The kinds that functions outside \p InRun release through \p G.
  Resources releasedElsewhere(const ir::Global &G,
                              const FunctionSet &InRun) const;
  /// By another function, in any way.
  bool isMentioned(const ir::Function &F) const {
    return Mentioned.contains(&F);
  }
  bool isCalled(const ir::Function &F) const { return Called.contains(&F); }

private:
  void summarise(const ir::Node &N, Summary &Into);

  llvm::DenseMap<const ir::Function *, Summary> Own;
  FunctionSet Mentioned, Called;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_GPU_REACH_H
