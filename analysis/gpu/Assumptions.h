/// \file
/// Where the analysis cannot tell, it assumes the best. All of that is done
/// here, and recorded. docs/limits.md lists it for users.

#ifndef GPU_TIDY_ANALYSIS_GPU_ASSUMPTIONS_H
#define GPU_TIDY_ANALYSIS_GPU_ASSUMPTIONS_H

#include "analysis/gpu/ApiCall.h"
#include "analysis/gpu/Ledger.h"
#include "analysis/gpu/Ordering.h"
#include "analysis/gpu/Reach.h"
#include "analysis/gpu/Suggestion.h"
#include "llvm/ADT/DenseSet.h"

namespace gpu_tidy {

enum class Reason : uint8_t {
  UnseenCall,
  /// An API function that has no row.
  UnmodelledCall,
  /// A value has gone where it is not followed.
  Escape,
  /// A handle is of unknown origin, or is used in a way that is not tracked.
  UntrackedHandle,
  UnknownDevice,
  /// A native handle is wrapped in one that may own it.
  Wrapped,
  HostCallback,
  Polling,
  Thread,
  LongLoop,
  /// There are too many paths to follow.
  ManyPaths,
  /// A branch is on a value that was lost.
  LostCondition,
  /// The entry's caller may have done, or may yet do, anything.
  Caller,
};

/// One thing that was forgiven.
struct Assumption {
  enum Type : uint8_t {
    Finished,
    Released,
    Granted,
    Selected,
    GraphsChanged,
    Sound
  };

  /// The call, loop or branch; null at the start or the end of the entry.
  const ir::Node *At;
  Reason Why;
  Type What;
  /// A library's model has said that the library sees to this.
  bool IsByModel;
};

llvm::StringRef describe(Assumption::Type Forgiven);
llvm::StringRef describe(Reason Why);

class Assumptions : GpuPart {
public:
  /// The extent of the state at some point of the run.
  struct Mark {
    size_t Debts, Settled, Writes, Awaited, Syncs, Selections, Grants;
    bool operator==(const Mark &) const = default;
  };

  using GpuPart::GpuPart;

  void writesFinished(Reason Why);
  void waitedFor(Reason Why, Ordering::Timeline StreamOrEvent);
  void released(Reason Why, Resources Kinds,
                Ledger::Filter Matches = Ledger::any);
  void released(Reason Why, Atom Key, Resources Kinds,
                Ledger::Filter Matches = Ledger::any);
  /// Someone else now answers for \p A.
  void handedOn(Reason Why, Atom A);
  void accessGranted(Reason Why);
  void graphsChanged(Reason Why);
  void anythingDone();
  void neverTaken(Guard When);
  /// Any work may follow any other, on streams and in graphs.
  void anyOrder(Reason Why);

  /// Code with these deeds may have run, so what it would tidy up is tidy.
  void mayRun(Reason Why, const Reach::Deeds &Code);
  /// The callbacks that were handed on may run as late as the entry's end.
  void runCallbacks();

  /// A call to project code that is not visible.
  void unseenCall(Suggestion Does, unsigned Hints,
                  llvm::ArrayRef<Operand> Given, size_t FirstWritten,
                  bool QueuesWork);
  /// A call to an API function that has no row.
  void unmodelledCall(llvm::StringRef Name, llvm::ArrayRef<Operand> Given);

  Mark mark() const;
  /// Makes up for code since \p Before that may have run further than it was
  /// followed. On \p Guessed it is not known how far, so whatever it tidied up
  /// anywhere counts. On \p Cut it is a loop that would have gone on.
  void ranFurther(Reason Why, const Mark &Before, Guard Guessed, Guard Cut);

  /// Each once, in order. Only those that made a difference are here.
  llvm::ArrayRef<Assumption> made() const { return Made; }

private:
  void recordReleases(Reason Why, size_t Before);
  void record(Reason Why, Assumption::Type What, bool MadeADifference = true);
  void deviceChanged(Reason Why);
  void mayWaitFor(Atom Given);
  Value lentBy(const Operand &O);
  void repeatTidying(Reason Why, const Mark &Before,
                     llvm::ArrayRef<Ledger::Id> Settled);
  void finishLoop(Reason Why, const Mark &Before,
                  llvm::ArrayRef<Ledger::Id> Settled);

  /// While a call is given its arguments, the kinds that it does not take over.
  Resources Borrowed = 0;
  bool InUnseenCall = false;
  /// The kinds that callbacks release, each with where it was handed on.
  std::vector<std::pair<Guard, Resources>> Callbacks;
  std::vector<Assumption> Made;
  llvm::DenseSet<std::tuple<const ir::Node *, Reason, Assumption::Type>> Seen;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_GPU_ASSUMPTIONS_H
