/// \file
/// What the interpreter asks of the world that a program acts on.

#ifndef GPU_TIDY_ANALYSIS_ENGINE_DOMAIN_H
#define GPU_TIDY_ANALYSIS_ENGINE_DOMAIN_H

#include "analysis/engine/Memory.h"

namespace gpu_tidy {

/// An argument before it is known how the callee takes it.
struct Operand {
  Value Given;
  /// The ir::Op::Argument, which has its name and flags.
  const ir::Node *Source;
};

/// What a program has opened that it ought to close again.
struct Obligations {
  size_t Opened = 0, Closed = 0;
  /// How many objects models have made, whether they are owed or not.
  size_t Modelled = 0;
  /// The paths on which the latest one is still open, unless none is.
  std::optional<Guard> Latest;
};

/// Every operation acts on the current paths.
class Domain {
public:
  /// A point in the run, for asking later what has happened since.
  using Mark = size_t;

  virtual ~Domain() = default;
  virtual Mark mark() = 0;
  virtual Obligations obligations() const = 0;

  /// \p Blank has made storage that holds nothing yet.
  virtual void blanked(const ir::Node &Blank, const Site &Made,
                       bool InMutableGlobal) = 0;
  /// Comes before each load. One in a loop's condition \p IsPolling.
  virtual void read(Cell &From, const ir::Node &By, bool IsPolling) = 0;
  /// Carries out the ir::Op::Store \p By.
  virtual void store(Cell &To, const Value &V, const ir::Node &By) = 0;
  /// \p Object and its members end their life.
  virtual void expired(const Cell &Object) = 0;
  /// \p By compares a call's status with a number. A branch on it does so with
  /// 0.
  virtual void tested(Atom Status, int64_t Against, const ir::Node &By) = 0;
  /// \p A is no longer tracked where it was.
  virtual void loseSightOf(Atom A) = 0;
  /// Iterations that are not followed may fill in what holds \p A.
  virtual void leaveUnfilled(Atom A) = 0;

  /// A call to a primitive, or to code that is not entered.
  virtual Value call(const ir::Node &Call, Atom Callee,
                     llvm::ArrayRef<Operand> Given) = 0;
  /// A call that changes its writable arguments and nothing else.
  virtual Value callLibrary(const ir::Node &Call,
                            llvm::ArrayRef<Operand> Given) = 0;
  /// The obligations from number \p First on are stored under this name.
  virtual void name(size_t First, llvm::StringRef Name) = 0;
  /// Names the models' objects, from number \p First on, that \p Holder
  /// reaches.
  virtual void nameModelled(size_t First, llvm::StringRef Name,
                            const Value &Holder) = 0;
  /// \p Call has passed those of them that \p Carrier holds to its caller.
  virtual void passUp(size_t First, const Value &Carrier, const Site &Call,
                      llvm::StringRef Name) = 0;
  virtual void runThread(llvm::function_ref<void()> Body, bool IsProcess) = 0;

  /// A branch since \p Before was on a value that was lost.
  virtual void guessedBranch(Mark Before) = 0;
  virtual bool isTouchedBy(const ir::Node &Code) const = 0;
  /// These paths are not followed any further.
  virtual void abandon(Guard When) = 0;
  /// An iteration that is not followed may take \p Arm.
  virtual void mayHaveRun(const ir::Node &Arm) = 0;
  /// On \p Guessed, it is not known how often a loop ran. On \p Cut, it would
  /// have gone on.
  virtual void leftLoop(Mark Before, Mark BeforeLastIteration, Guard Guessed,
                        Guard Cut) = 0;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_ENGINE_DOMAIN_H
