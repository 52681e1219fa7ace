#include "analysis/gpu/Gpu.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/raw_ostream.h"
#include <array>

using namespace llvm;

namespace gpu_tidy {

void print(const Assumption &Made, raw_ostream &OS) {
  static constexpr std::array Forgiven = {
      "pending writes finish", "a resource is released", "access is granted",
      "the current device changes", "graphs change"};
  static constexpr std::array Reasons = {
      "an unseen call",    "an unmodelled call",
      "an escape",         "an untracked handle",
      "an unknown device", "a wrapper",
      "a host callback",   "polling",
      "a thread",          "a long loop",
      "a lost condition",  "the caller"};
  static_assert(Reasons.size() == static_cast<size_t>(Reason::Caller) + 1);
  OS << Forgiven[Made.What] << ", because of "
     << Reasons[static_cast<size_t>(Made.Why)];
}

void Assumptions::record(Reason Why, Assumption::Type What,
                         bool MadeADifference) {
  const ir::Node *At = G.Run.Stack.position();
  if (MadeADifference && Seen.insert({At, Why, What}).second)
    Made.push_back({At, Why, What});
}

void Assumptions::writesFinished(Reason Why) {
  record(Why, Assumption::Finished, G.Order.finishAll());
}

void Assumptions::released(Reason Why, Resources Kinds,
                           Ledger::Filter Matches) {
  const size_t Before = G.Debts.history().size();
  G.Debts.settleAll(Kinds, Matches);
  record(Why, Assumption::Released, G.Debts.history().size() != Before);
}

void Assumptions::handedOn(Reason Why, Atom A) {
  G.emit(&Observer::exposed, A);
  const std::optional<Atom> Owned = resourceOf(A);
  if (Owned || A.Is == Atom::Symbol)
    released(Why, Ledger::AnyKind,
             [&](const Debt &D) { return D.Key == Owned.value_or(A); });
}

void Assumptions::accessGranted(Reason Why) {
  const Guard Before =
      std::exchange(G.Peers.Unknown, G.Peers.Unknown | P.Current);
  record(Why, Assumption::Granted, G.Peers.Unknown != Before);
}

void Assumptions::deviceChanged(Reason Why) {
  G.Contexts.select(Atom::of(G.Devices.Anywhere.Handle));
  record(Why, Assumption::Selected);
}

void Assumptions::graphsChanged(Reason Why) {
  for (Graph &Each : G.Graphs.all())
    Each.Untracked |= P.Current;
  record(Why, Assumption::GraphsChanged, !G.Graphs.all().empty());
}

static bool mentions(StringRef Name, ArrayRef<StringRef> Words) {
  return any_of(
      Words, [&](StringRef Word) { return Name.contains_insensitive(Word); });
}

void Assumptions::unmodelledCall(StringRef Name) {
  if (Name.contains("Begin") && Name.contains("Capture")) {
    // Any stream may join, and what it is given from here on does not run.
    const Atom Into = Atom::of(G.Graphs.addGraph());
    for (Stream &Joined : G.Streams.streams())
      Joined.Capture.replace(P.Current, Into);
    record(Reason::UnmodelledCall, Assumption::GraphsChanged);
  } else if (Name.contains("Graph")) {
    if (mentions(Name, {"Set", "Child", "AddNode", "HostNode", "Semaphore"}))
      graphsChanged(Reason::UnmodelledCall);
  } else if (mentions(Name,
                      {"Memcpy", "Enqueue", "Synchronize", "Wait", "Finish"})) {
    writesFinished(Reason::UnmodelledCall);
  }
}

void Assumptions::unseenCall(StringRef Name, unsigned Hints) {
  writesFinished(Reason::UnseenCall);
  accessGranted(Reason::UnseenCall);
  ++G.Peers.GrantCount;
  if ((Hints & MaySelectDevice) ||
      mentions(Name, {"device", "context", "ctx", "gpu"}))
    deviceChanged(Reason::UnseenCall);
  if (mentions(Name, {"peer", "p2p", "reset", "cleanup", "teardown"}))
    released(Reason::UnseenCall,
             bitOf(Resource::PeerAccess) | bitOf(Resource::PoolGrant));
}

Assumptions::Mark Assumptions::mark() const {
  return {G.Debts.size(),           G.Debts.history().size(),
          G.Order.writeCount(),     G.Order.awaited().size(),
          G.Streams.syncs().size(), G.Contexts.selections(),
          G.Peers.GrantCount};
}

/// What was released or awaited on some path is on these too.
void Assumptions::repeatTidying(Reason Why, const Mark &Before,
                                ArrayRef<Ledger::Id> Settled) {
  if (!Settled.empty())
    released(Why, Ledger::AnyKind, [&](const Debt &D) {
      return binary_search(Settled, G.Debts.idOf(D));
    });
  for (const auto Write : G.Order.awaited().drop_front(Before.Awaited))
    if (Write < Before.Writes && G.Order.finish(Write))
      record(Why, Assumption::Finished);
  const ArrayRef Waits = G.Streams.syncs().drop_front(Before.Syncs);
  SmallPtrSet<const Device *, 4> Swept(Waits.begin(), Waits.end());
  Swept.erase(nullptr);
  if (Swept.size() > 1)
    record(Why, Assumption::Finished, G.Order.finishFirst(Before.Writes));
}

/// What a loop does to some of the older resources, it does to them all.
void Assumptions::finishLoop(Reason Why, const Mark &Before,
                             ArrayRef<Ledger::Id> Settled) {
  Resources Kinds = 0;
  for (const Ledger::Id Which : Settled)
    Kinds |= bitOf(G.Debts[Which].Kind);
  released(Why, Kinds,
           [&](const Debt &D) { return G.Debts.idOf(D) < Before.Debts; });
  if (G.Streams.syncs().size() != Before.Syncs)
    record(Why, Assumption::Finished, G.Order.finishFirst(Before.Writes));
  if (G.Contexts.selections() != Before.Selections)
    deviceChanged(Why);
  if (G.Peers.GrantCount != Before.Grants)
    accessGranted(Why);
}

void Assumptions::ranFurther(Reason Why, const Mark &Before, Guard Guessed,
                             Guard Cut) {
  SmallVector<Ledger::Id> Settled(G.Debts.history().drop_front(Before.Settled));
  erase_if(Settled, [&](Ledger::Id Which) { return Which >= Before.Debts; });
  sort(Settled);
  P.on(Guessed | Cut, [&] { repeatTidying(Why, Before, Settled); });
  P.on(Cut, [&] { finishLoop(Why, Before, Settled); });
}

} // namespace gpu_tidy
