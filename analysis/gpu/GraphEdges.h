/// \file
/// Which of the graphs' nodes follow which. An edge on any path is on them all.

#ifndef GPU_TIDY_ANALYSIS_GPU_GRAPHEDGES_H
#define GPU_TIDY_ANALYSIS_GPU_GRAPHEDGES_H

#include "analysis/engine/Value.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"

namespace gpu_tidy {

class GraphEdges {
public:
  void addNode(Atom Node) { Before.try_emplace(Node); }
  void add(Atom From, Atom To) {
    IsKnown &= Before.contains(From) && Before.contains(To);
    Before[To].push_back(From);
  }
  /// There may be edges that were not seen.
  void forget() { IsKnown = false; }
  bool areKnown() const { return IsKnown; }

  /// \p Node and all that it follows.
  llvm::SetVector<Atom> ancestorsOf(Atom Node) const {
    llvm::SetVector<Atom> Found;
    Found.insert(Node);
    for (size_t I = 0; I != Found.size(); ++I)
      Found.insert_range(Before.lookup(Found[I]));
    return Found;
  }

private:
  llvm::DenseMap<Atom, llvm::SmallVector<Atom, 2>> Before;
  bool IsKnown = true;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_GPU_GRAPHEDGES_H
