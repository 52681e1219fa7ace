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
  struct Deeds {
    Features Has = 0;
    Resources Acquires = 0, Releases = 0;
    /// It has a call for which the host waits.
    bool Waits = false;
    /// It closes or executes a regular command list.
    bool UsesRegularLists = false;

    bool touchesGpu() const { return Has != 0 || Releases != 0; }
  };

  explicit Reach(const ir::Module &Unit);

  /// What \p From does, with all that it can reach.
  Deeds from(const ir::Function &From) const;
  Deeds from(const ir::Node &From) const;
  /// Those that \p F itself mentions.
  llvm::ArrayRef<const ir::Function *>
  mentionedBy(const ir::Function &F) const {
    return Own.at(&F).Functions.getArrayRef();
  }
  /// The kinds that functions outside \p InRun release through \p G.
  Resources releasedElsewhere(const ir::Global &G,
                              const FunctionSet &InRun) const;
  /// By another function, in any way.
  bool isMentioned(const ir::Function &F) const {
    return Mentioned.contains(&F);
  }
  bool isCalled(const ir::Function &F) const { return Called.contains(&F); }

private:
  struct Summary : Deeds {
    llvm::SetVector<const ir::Function *> Functions;
    FunctionSet Called;
    llvm::DenseSet<const ir::Global *> Globals;
  };

  static void summarise(const ir::Node &N, Summary &Into);
  Deeds close(Summary Start) const;

  /// By function or node.
  mutable llvm::DenseMap<const void *, Deeds> Closed;

  llvm::DenseMap<const ir::Function *, Summary> Own;
  FunctionSet Mentioned, Called;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_GPU_REACH_H
