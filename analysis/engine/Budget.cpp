#include "analysis/engine/Interpreter.h"

namespace gpu_tidy {

static constexpr llvm::StringLiteral TooIntricate =
    "too many of its conditions depend on each other";

bool Budget::spend(const ir::Node &N) {
  if (++Steps > limits::Steps)
    giveUp(N, "it takes too many steps");
  else if (P.Pool.exhausted())
    giveUp(N, TooIntricate);
  return !GaveUp;
}

bool Budget::isShort() const {
  return P.Pool.steps() > limits::FirstGuardSteps / 4 ||
         Steps > limits::Steps / 4;
}

void Budget::giveUp(const ir::Node &N, llvm::StringRef Reason) {
  if (GaveUp)
    return;
  GaveUp = {N.Where, Reason};
  for (const Site *Call = Stack.Top->Call; Call; Call = Call->Caller)
    if (Call->At->Where)
      GaveUp->Where = Call->At->Where;
  for (const Frame *F = Stack.Top; F->Caller && !GaveUp->TooCostly;
       F = F->Caller) {
    const bool TookMost =
        P.Pool.steps() - F->GuardStepsBefore > P.Pool.steps() / 2;
    if (TookMost && Run.How.IsComputation(*F->Code))
      GaveUp->TooCostly = F->Code;
  }
}

std::optional<Budget::Overrun>
Budget::overrun(const ir::Function &Entry) const {
  return !GaveUp && P.Pool.exhausted() ? Overrun{Entry.End, TooIntricate}
                                       : GaveUp;
}

} // namespace gpu_tidy
