/// \file
/// Runs one entry over all its paths at once.

#ifndef GPU_TIDY_MODEL_INTERPRETER_H
#define GPU_TIDY_MODEL_INTERPRETER_H

#include "model/Gpu.h"
#include "llvm/ADT/SetVector.h"

namespace gpu_tidy {

using FunctionSet = llvm::DenseSet<const ir::Function *>;
using NodeSet = llvm::DenseSet<const ir::Node *>;

/// What one entry's run needs to know about the rest of its unit.
struct RunOptions {
  /// Follow paths out of failed assertions, and report what they leak.
  bool Strict = false;
  bool PerThreadDefaultStream = false;
  ir::EntryKind Kind = ir::EntryKind::Library;
  /// The kinds that other methods of the entry's class release.
  Resources ReleasedByClass = 0;
  /// The kinds that functions which the run did not enter release through a
  /// global.
  llvm::function_ref<Resources(const ir::Global &, const FunctionSet &Entered)>
      ReleasedElsewhere;
  /// Whether a function can reach anything that the GPU model knows.
  llvm::function_ref<bool(const ir::Function &)> ReachesGpu;
};

/// What an attempt at an entry leaves out, so as to stay within its budget.
struct Economies {
  /// Costly functions that call no GPU API, and are not entered.
  FunctionSet Computations;
  /// Every loop is widened after one iteration.
  bool LoopsOnce = false;
};

struct RunResult {
  Faults Found;
  FunctionSet Entered;
  /// Where pool properties were made, and which of those belong to globals.
  llvm::SetVector<const ir::Node *> Properties;
  NodeSet MutableGlobals;
  /// See PoolCaps.
  NodeSet Attended, Capped;
  /// The mere computation in which the budget ran out, if it did in one.
  const ir::Function *TooCostly = nullptr;
};

RunResult runEntry(const ir::Function &Entry, const RunOptions &Options);

class Interpreter {
public:
  /// Identifies one execution of one call, the same in every run.
  using CallKey = uint64_t;
  using CallKeys = llvm::DenseSet<CallKey>;

  /// The calls in \p Refused have no effect.
  Interpreter(const RunOptions &Options, const CallKeys &Refused,
              Economies Spared);

  RunResult run(const ir::Function &Entry);
  /// The calls that the test turned out to expect to be refused.
  const CallKeys &foundRefused() const { return FoundRefused; }

private:
  struct Deferred {
    Guard When;
    const ir::Node *Defer;
  };
  struct Frame {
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
  };
  /// An argument before it is known how the callee takes it.
  struct Operand {
    Value Given;
    const ir::Node *Source;
  };
  using Operands = llvm::SmallVector<Operand, 4>;
  struct StatusCall {
    CallKey Key;
    Atom Status;
    Guard When;
  };
  struct Departure {
    Guard When;
    WayOut How;
    const Site *At;
    Ledger::Id DebtsSoFar;
  };
  struct SectionLevel {
    Guard Offered, Taken;
  };
  /// What a loop's condition showed about its trip count.
  struct Comparison {
    bool IsConcrete = false;
    uint64_t Distance = 0;
  };

  // Interpreter.cpp
  Value evaluate(const ir::Node &N);
  Value dispatch(const ir::Node &N);
  const Site &here(const ir::Node &N);
  void giveUp(const ir::Node &N, llvm::StringRef Reason);
  Value blank(const ir::Node &N);
  Value closure(const ir::Node &N);
  Value variable(const ir::Node &N);
  Value global(const ir::Node &N);
  Value index(const ir::Node &N);
  Value load(const Value &Address, const ir::Node &N);
  Value store(const ir::Node &N);
  Value binary(const ir::Node &N);
  Value binary(ir::BinaryOp Kind, Atom Left, Atom Right);
  Value choice(const ir::Node &N);
  void escape(const Value &V, bool MayWrite);

  // InterpreterControl.cpp
  Value sequence(const ir::Node &N);
  Value scope(const ir::Node &N);
  Value branch(const ir::Node &N);
  void loop(const ir::Node &N);
  void widen(llvm::ArrayRef<Cell *> Previous, llvm::ArrayRef<Cell *> Last);
  void tryBlock(const ir::Node &N);
  bool followsFailure(const ir::Node &N, Guard When);
  void throwError(const ir::Node &N);
  void returnFrom(const ir::Node &N);
  void assertion(const ir::Node &N);
  void fail(Guard When);
  void leave(const ir::Node &N, Guard When, WayOut How);
  void depart(const ir::Node &N, Guard When, WayOut How);
  void section(const ir::Node &N);
  void closeSections();
  void contain(const ir::Node &N);
  void thread(const ir::Node &N);
  void process(const ir::Node &N);

  // InterpreterCalls.cpp
  Operands evaluateOperands(llvm::ArrayRef<const ir::Node *> Nodes);
  Value valueOf(const Operand &O);
  llvm::SmallVector<Argument, 8> valuesOf(llvm::ArrayRef<Operand> Given);
  Value call(const ir::Node &N);
  Value call(const ir::Node &N, Atom Callee, llvm::ArrayRef<Operand> Given);
  Value callOutside(const ir::Node &N, Atom Callee,
                    llvm::ArrayRef<Operand> Given);
  Value enter(const Closure &Callee, const Site *Call,
              llvm::ArrayRef<Operand> Given);
  Value callFunction(const ir::Node &N, const Closure &Callee,
                     llvm::ArrayRef<Operand> Given);
  void moveDebtsToCall(Ledger::Id First, const Value &Carrier, const Site &Call,
                       llvm::StringRef Name);
  Value callApi(const ir::Node &N, Atom Callee, llvm::ArrayRef<Operand> Given);
  bool checksStatus(llvm::ArrayRef<Operand> Given);
  Value callUnseen(const ir::Node &N, llvm::ArrayRef<Operand> Given);
  Value callLibrary(const ir::Node &N, llvm::ArrayRef<Operand> Given);
  Value answer(const ir::Node &N, llvm::ArrayRef<Operand> Given);
  Value method(const ir::Node &N);
  void launch(const ir::Node &N);
  Atom status();

  // InterpreterEntry.cpp
  void handOnWhatOthersSee(const ir::Function &Entry, const Value &Returned,
                           const Cell *Object);
  void findLeaks(const ir::Function &Entry);
  void addWaysOut(Leak L, Ledger::Id Which);

  const RunOptions &Options;
  const CallKeys &Refused;
  Economies Spared;
  CallKeys FoundRefused;
  RunResult Result;

  Paths P;
  Symbols S{P};
  Memory M{P, S};
  PoolCaps Caps{P, S, M};
  Gpu G{P, S, M, Caps};

  Frame *Top = nullptr;
  std::deque<Site> Sites;
  llvm::MapVector<const ir::Global *, Cell *> Globals;
  llvm::DenseMap<const ir::Node *, Value> Choices;
  llvm::DenseMap<CallKey, unsigned> CallCounts;
  std::vector<StatusCall> StatusCalls;
  std::vector<Departure> Departures;

  /// The paths with an exception in flight that a handler can catch, and
  /// those with one that only the test framework does.
  Guard Thrown, Unwinding;
  Guard Skipped, FatallyFailed, Forked;
  /// The debts, settlements, function and cleanups at the last failure.
  using FailureState = std::tuple<size_t, size_t, const Site *, size_t>;
  FailureState LastFailure;
  /// The paths on which a failure in that state has been followed.
  Guard FailureFollowed;
  unsigned TryDepth = 0;
  llvm::SmallVector<SectionLevel, 4> Sections{1};

  Comparison LastComparison;
  uint64_t IterationsAround = 1;
  bool InLoopCondition = false;
  bool InMutableGlobal = false;
  bool SawIncompleteCode = false;

  size_t Steps = 0, GpuCalls = 0;
  std::optional<Unfinished> GaveUp;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_MODEL_INTERPRETER_H
