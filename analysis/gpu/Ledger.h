/// \file
/// What a test has acquired and not yet given back.

#ifndef GPU_TIDY_ANALYSIS_GPU_LEDGER_H
#define GPU_TIDY_ANALYSIS_GPU_LEDGER_H

#include "analysis/engine/Paths.h"
#include "analysis/gpu/Api.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace gpu_tidy {

struct Device;

struct Debt {
  Resource Kind;
  /// The handle that the releasing call names, if it takes one.
  Atom Key;
  /// The device that the resource belongs to, or that is given access.
  const Device *Home;
  /// For access: the device whose memory is opened up.
  const Device *Peer;
  const Site *At;
  const Api *By;
  /// The variable that got the handle, if any.
  llvm::StringRef Name;
  /// The paths on which it was acquired.
  Guard Taken;
  /// Those on which it is still held.
  Guard Owed;
  /// Code that is not followed has seen the handle, and may give it back.
  bool IsLent = false;
  /// Code in another source has asked which context is current, and got this.
  /// That it keeps the answer does not make it the owner.
  bool IsLookedUp = false;
  enum : uint8_t {
    Manual,
    /// A garbage collector, or the end of the process, sees to it.
    Collected,
    /// A collector would, but something keeps it alive.
    Retained,
  } Collection = Manual;
  /// The API call itself, where At has moved up to a helper's caller.
  const Site *Origin = At;
  /// What tells one setting from another; for an event, its pool.
  Atom Subject = {};
  /// The test has called a library, and not By itself.
  bool ByLibrary = false;
};

/// The framework's call, such as that of SetUp, under which a site is.
const Site *phaseOf(const Site &At);

/// Every operation acts on the current paths.
class Ledger {
public:
  using Id = size_t;
  using Filter = llvm::function_ref<bool(const Debt &)>;

  explicit Ledger(Paths &P) : P(P) {}

  Id open(Debt D);
  void settle(Id Which);
  /// Settles one matching debt on each path, as a counted release at \p At
  /// does. Returns the paths that had none.
  Guard settleOne(Resources Kinds, Filter Matches, const Site &At);
  void settleAll(Resources Kinds, Filter Matches = any);

  void mark(Atom Key, bool Debt::*As);

  Id size() const { return Debts.size(); }
  Id idOf(const Debt &D) const { return &D - Debts.data(); }
  Debt &operator[](Id Which) { return Debts[Which]; }
  const Debt &operator[](Id Which) const { return Debts[Which]; }
  llvm::ArrayRef<Id> unsettled() const { return Unsettled; }
  /// Those of them that have this key.
  llvm::SmallVector<Id, 2> unsettled(Atom Key) const;
  /// Each debt that has been settled on some path, in order.
  llvm::ArrayRef<Id> history() const { return History; }

  static bool any(const Debt &) { return true; }
  static constexpr Resources AnyKind = ~Resources{};

private:
  Paths &P;
  std::vector<Debt> Debts;
  std::vector<Id> Unsettled;
  llvm::DenseMap<Atom, llvm::SmallVector<Id, 2>> ByKey;
  std::vector<Id> History;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_GPU_LEDGER_H
