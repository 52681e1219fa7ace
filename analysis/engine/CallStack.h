/// \file
/// The functions that are running, and the sites within them.

#ifndef GPU_TIDY_ANALYSIS_ENGINE_CALLSTACK_H
#define GPU_TIDY_ANALYSIS_ENGINE_CALLSTACK_H

#include "analysis/engine/Memory.h"

namespace gpu_tidy {

struct Frame {
  struct Deferred {
    Guard When;
    const ir::Node *Defer;
  };

  /// The calls that macros have made of one that is written.
  struct Expansions {
    Guard Followed;
    llvm::SmallVector<const ir::Node *, 1> Calls;
  };

  const ir::Function *Code = nullptr;
  Frame *Caller = nullptr;
  const Site *Call = nullptr;
  unsigned Depth = 0;
  size_t GuardStepsBefore = 0;
  llvm::SmallDenseMap<ir::VariableId, Value, 8> Variables;
  /// The paths on their way to each label.
  llvm::SmallMapVector<ir::LabelId, Guard, 2> Jumps;
  Guard Returned;
  Cell *Result = nullptr;
  llvm::SmallVector<Deferred, 2> Cleanups;
  /// By the places of the call and of the callee.
  llvm::DenseMap<std::pair<ir::Point, ir::Point>, Expansions> Expanded;
};

class CallStack {
public:
  /// What happens in an opaque function is placed at the call to it.
  const Site &here(const ir::Node &N) {
    assert(Top && "nothing is running");
    return isOpaque() ? *Top->Call : Sites.emplace_back(Site{&N, Top->Call});
  }
  /// The node of here() for what is being evaluated; null outside a function.
  const ir::Node *position() const {
    return Top && isOpaque() ? Top->Call->At : Running;
  }

  Frame *Top = nullptr;
  const ir::Node *Running = nullptr;

private:
  bool isOpaque() const { return Top->Code->Opaque && Top->Call; }

  std::deque<Site> Sites;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_ENGINE_CALLSTACK_H
