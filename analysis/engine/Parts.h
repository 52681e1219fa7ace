/// \file
/// The parts of the interpreter. Each owns the state of one concern, and acts
/// on the current paths.

#ifndef GPU_TIDY_ANALYSIS_ENGINE_PARTS_H
#define GPU_TIDY_ANALYSIS_ENGINE_PARTS_H

#include "analysis/engine/CallStack.h"
#include "analysis/engine/Domain.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

namespace gpu_tidy {

class Interpreter;

using FunctionSet = llvm::DenseSet<const ir::Function *>;

class InterpreterPart {
protected:
  explicit InterpreterPart(Interpreter &Run);
  Domain &world() const;

  Interpreter &Run;
  Paths &P;
  Symbols &S;
  Memory &M;
  CallStack &Stack;
};

/// Stops a run that takes too long.
class Budget : InterpreterPart {
public:
  struct Overrun {
    ir::Location Where;
    llvm::StringRef Reason;
    /// The mere computation in which the budget ran out, if it did in one.
    const ir::Function *TooCostly = nullptr;
  };

  explicit Budget(Interpreter &Run) : InterpreterPart(Run) {}
  /// Counts one step at \p N, and says whether the run may go on.
  bool spend(const ir::Node &N);
  /// Whether so much is spent that what is left should go on few paths.
  bool isShort() const;
  void giveUp(const ir::Node &N, llvm::StringRef Reason);
  /// Why the run of \p Entry, or what was asked of it later, is meaningless.
  std::optional<Overrun> overrun(const ir::Function &Entry) const;

private:
  size_t Steps = 0;
  std::optional<Overrun> GaveUp;
};

/// Arithmetic and comparisons, on numbers and addresses.
class Operators : InterpreterPart {
public:
  /// What a loop's condition showed about its trip count.
  struct Comparison {
    bool IsConcrete = false;
    uint64_t Distance = 0;
  };

  explicit Operators(Interpreter &Run) : InterpreterPart(Run) {}
  Value binary(const ir::Node &N);

  Comparison LastComparison;

private:
  Value binary(ir::BinaryOp Kind, Atom Left, Atom Right);
};

class Loops : InterpreterPart {
public:
  explicit Loops(Interpreter &Run) : InterpreterPart(Run) {}
  void loop(const ir::Node &N);
  /// A loop's condition is being evaluated, and may be waiting for a change.
  bool isPolling() const { return IsPolling; }
  /// No path takes \p Arm now, though one may in a later iteration.
  void passBy(const ir::Node &Arm) {
    if (PassedBy)
      PassedBy->insert(&Arm);
  }

private:
  void widen(llvm::ArrayRef<Cell *> Previous, llvm::ArrayRef<Cell *> Last);

  uint64_t IterationsAround = 1;
  bool IsPolling = false;
  llvm::SetVector<const ir::Node *> *PassedBy = nullptr;
};

enum class WayOut : uint8_t { End, Return, Skip, Failure };

/// Branches, cleanups, exceptions and the ways to leave a test.
class Flow : InterpreterPart {
public:
  /// Paths that leave a function early while an obligation is open.
  struct Departure {
    Guard When;
    WayOut How;
    const Site *At;
    size_t ObligationsSoFar;
  };

  explicit Flow(Interpreter &Run) : InterpreterPart(Run) {}

  Value sequence(const ir::Node &N);
  Value scope(const ir::Node &N);
  Atom allocate(ir::Lifetime Lasts);
  /// Of the first operand.
  Guard truthOf(const ir::Node &Test);
  Value branch(const ir::Node &N);
  void tryBlock(const ir::Node &N);
  void throwError(const ir::Node &N);
  void returnFrom(const ir::Node &N);
  void assertion(const ir::Node &N);
  void skip(const ir::Node &N);
  Value stopped(const ir::Node &N) const;
  void section(const ir::Node &N);
  void contain(const ir::Node &N);
  void thread(const ir::Node &N);
  /// A call that is not entered has been made, and may have thrown.
  void mayThrow();
  bool catchesUnseen() const { return TryDepth != 0 && CatchesUnseen; }
  void fork() { Forked |= P.Current; }
  /// Brings all paths to the end of the entry.
  void finish(bool IsTest);

  llvm::ArrayRef<Departure> departures() const { return Departures; }

  /// What is being evaluated is something that the test checks.
  bool InAssertion = false;
  /// It checks that two things differ.
  bool InInequality = false;

private:
  struct SectionLevel {
    Guard Offered, Taken;
  };

  bool onlyComputes(const ir::Node &Arm) const;
  /// The obligations opened and closed, the function and its cleanups.
  using FailureState = std::tuple<size_t, size_t, const Site *, size_t>;

  bool followsFailure(const ir::Node &N, Guard When);
  void leave(const ir::Node &N, Guard When, WayOut How);
  void depart(const ir::Node &N, Guard When, WayOut How);
  void closeSections();
  void expire(std::vector<const Cell *> &Objects, size_t First);

  std::vector<const Cell *> InScopes, InEntry;
  std::vector<Departure> Departures;
  /// The paths with an exception in flight that a handler can catch, and
  /// those with one that only the test framework does.
  Guard Thrown, Unwinding;
  Guard Skipped, FatallyFailed, Forked;
  /// The paths that return from the test's own body.
  Guard ReturnedEarly;
  bool CatchesUnseen = false;
  FailureState LastFailure;
  /// The paths on which a failure in that state has been followed.
  Guard FailureFollowed;
  unsigned TryDepth = 0;
  llvm::SmallVector<SectionLevel, 4> Sections{1};
};

/// Identifies one execution of one call, the same in every run.
using CallKey = uint64_t;
using CallKeys = llvm::DenseSet<CallKey>;

/// The calls that answer with a status, and those that a test expects to fail.
class Statuses : InterpreterPart {
public:
  struct StatusCall {
    CallKey Key;
    Atom Status;
    Guard When;
  };

  explicit Statuses(Interpreter &Run) : InterpreterPart(Run) {}

  Atom fresh();
  /// As fresh(), for a call that the test may turn out to expect to fail.
  StatusCall begin(const ir::Node &N, const Site &At);
  /// Notes that \p By holds \p V, which may be a status, against a number.
  void test(const Value &V, const ir::Node &By,
            std::optional<int64_t> Against = 0);
  /// The test fails on \p When.
  void fail(Guard When);
  /// Treats a call that merely wraps a status as a check of it.
  bool checksStatus(llvm::ArrayRef<Operand> Given);
  /// The test holds \p Status against a value that may well be an error.
  void expectAnything(Atom Status);
  void refuseLatest() { FoundRefused.insert(StatusCalls.back().Key); }

  llvm::ArrayRef<StatusCall> calls() const { return StatusCalls; }
  const CallKeys &foundRefused() const { return FoundRefused; }

private:
  llvm::DenseMap<CallKey, unsigned> CallCounts;
  std::vector<StatusCall> StatusCalls;
  CallKeys FoundRefused;
};

/// Steps into the functions that are visible.
class Calls : InterpreterPart {
public:
  using Operands = llvm::SmallVector<Operand, 4>;

  explicit Calls(Interpreter &Run) : InterpreterPart(Run) {}

  Value call(const ir::Node &N);
  Value library(const ir::Node &N);
  Value method(const ir::Node &N);
  Value instance(const ir::Node &N);
  Value enter(const Closure &Callee, const Site *Call,
              llvm::ArrayRef<Operand> Given);
  Value valueOf(const Operand &O);
  /// The unknown that a call which is not entered returns.
  Value answer(const ir::Node &N, llvm::ArrayRef<Operand> Given);

  const FunctionSet &entered() const { return Entered; }

private:
  Operands evaluateOperands(llvm::ArrayRef<const ir::Node *> Nodes);
  Value call(const ir::Node &N, Atom Callee, llvm::ArrayRef<Operand> Given);
  Value callFunction(const ir::Node &N, const Closure &Callee,
                     llvm::ArrayRef<Operand> Given);
  bool recursesTooDeeply(const ir::Function &F) const;
  bool isFurtherArm(const ir::Node &N, const ir::Function &F);

  FunctionSet Entered;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_ENGINE_PARTS_H
