/// \file
/// Runs one entry over all its paths at once.

#ifndef GPU_TIDY_ANALYSIS_ENGINE_INTERPRETER_H
#define GPU_TIDY_ANALYSIS_ENGINE_INTERPRETER_H

#include "analysis/engine/Parts.h"

namespace gpu_tidy {

/// How an attempt at an entry is made.
struct Attempt {
  /// Follow paths out of failed assertions.
  bool Strict = false;
  /// Whether a function can reach nothing that the domain knows.
  llvm::function_ref<bool(const ir::Function &)> IsComputation;
  /// These calls have no effect.
  CallKeys Refused;
  /// Costly computations, which are not entered.
  FunctionSet Spared;
  /// The functions of other source files are unseen code.
  bool StaysInUnit = false;
  /// Every loop is widened after one iteration.
  bool LoopsOnce = false;
  /// Of two arms that only compute, the second is not followed; nor is that of
  /// any two, once the budget is short.
  bool FollowsOneArm = false;
};

class Interpreter {
public:
  /// What an entry leaves to its caller.
  struct Results {
    Value Returned;
    /// A method's object.
    const Cell *Object;
  };

  explicit Interpreter(Attempt How);
  Interpreter(const Interpreter &) = delete;
  Interpreter &operator=(const Interpreter &) = delete;

  Results run(const ir::Function &Entry, Domain &In);

  Value evaluate(const ir::Node &N);
  Value load(const Value &Address, const ir::Node &N);
  /// Gives up on all that \p V reaches.
  void escape(const Value &V, bool MayWrite);

  const auto &globals() const { return Globals; }
  /// A global's initialiser is running.
  bool isInitialising() const { return InGlobal; }

  Attempt How;
  Paths P;
  Symbols S{P};
  Memory M{P, S};
  CallStack Stack;
  Budget Effort{*this};
  Operators Ops{*this};
  Loops Loop{*this};
  Flow Control{*this};
  Statuses Status{*this};
  Calls Call{*this};
  /// How many calls have acted on the domain.
  size_t Effects = 0;

private:
  friend class InterpreterPart;

  Value dispatch(const ir::Node &N);
  Value blank(const ir::Node &N);
  Value closure(const ir::Node &N);
  Value variable(const ir::Node &N);
  Value global(const ir::Node &N);
  Value index(const ir::Node &N);
  Value store(const ir::Node &N);
  Value choice(const ir::Node &N);

  Domain *World = nullptr;
  llvm::MapVector<const ir::Global *, Cell *> Globals;
  llvm::DenseMap<const ir::Node *, Value> Choices;
  bool InGlobal = false, InMutableGlobal = false;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_ENGINE_INTERPRETER_H
