#include "analysis/gpu/Gpu.h"
#include "analysis/gpu/Suggestion.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <array>

using namespace llvm;

namespace gpu_tidy {

StringRef describe(Assumption::Type Forgiven) {
  static constexpr std::array Texts = {
      "pending writes finish", "a resource is released",
      "access is granted",     "the current device changes",
      "graphs change",         "the other paths are sound"};
  return Texts[Forgiven];
}

StringRef describe(Reason Why) {
  static constexpr std::array Texts = {
      "an unseen call",    "an unmodelled call",
      "an escape",         "an untracked handle",
      "an unknown device", "a wrapper",
      "a host callback",   "polling",
      "a thread",          "a long loop",
      "too many paths",    "a lost condition",
      "the caller"};
  static_assert(Texts.size() == static_cast<size_t>(Reason::Caller) + 1);
  return Texts[static_cast<size_t>(Why)];
}

void Assumptions::record(Reason Why, Assumption::Type What,
                         bool MadeADifference) {
  const ir::Node *At = G.Run.Stack.position();
  if (Why == Reason::Escape && InUnseenCall)
    Why = Reason::UnseenCall;
  if (MadeADifference && Seen.insert({At, Why, What}).second)
    Made.push_back(
        {At, Why, What, Why == Reason::Escape && At != G.Run.Stack.Running});
}

void Assumptions::neverTaken(Guard When) {
  record(Reason::ManyPaths, Assumption::Sound);
  P.exit(When);
}

void Assumptions::writesFinished(Reason Why) {
  record(Why, Assumption::Finished, G.Order.finishAll());
}

void Assumptions::waitedFor(Reason Why, Ordering::Timeline StreamOrEvent) {
  const size_t Before = G.Order.awaited().size();
  G.Order.synchronise(StreamOrEvent);
  record(Why, Assumption::Finished, G.Order.awaited().size() != Before);
}

void Assumptions::released(Reason Why, Resources Kinds,
                           Ledger::Filter Matches) {
  const size_t Before = G.Debts.history().size();
  G.Debts.settleAll(Kinds, Matches);
  recordReleases(Why, Before);
}

void Assumptions::released(Reason Why, Atom Key, Resources Kinds,
                           Ledger::Filter Matches) {
  const size_t Before = G.Debts.history().size();
  for (const Ledger::Id Which : G.Debts.unsettled(Key))
    if ((Kinds & bitOf(G.Debts[Which].Kind)) && Matches(G.Debts[Which]))
      G.Debts.settle(Which);
  recordReleases(Why, Before);
}

/// \p Before is how long the ledger's history was.
void Assumptions::recordReleases(Reason Why, size_t Before) {
  record(Why, Assumption::Released,
         any_of(G.Debts.history().drop_front(Before), [&](Ledger::Id Which) {
           return G.Debts[Which].Collection != Debt::Collected;
         }));
}

void Assumptions::handedOn(Reason Why, Atom A) {
  G.emit(&Observer::exposed, A);
  if (const Closure *Callback = A.get<Closure>(); Callback) {
    const Reach::Deeds Does = G.Reached.from(*Callback->Code);
    // A library's class seems to do all that its methods do.
    if (!Callback->Code->Opaque)
      mayRun(Why, Does);
    if (const Resources Kinds = Does.Releases & ~Does.Acquires)
      Callbacks.emplace_back(P.Current, Kinds);
  }
  if (Cell *Host = A.get<Cell>(); Host && Host->region().Note)
    released(Why, Atom::of(Host->region()),
             bitOf(Resource::Registration) & ~Borrowed);
  const std::optional<Atom> Owned = resourceOf(A);
  if (!Owned && A.Is != Atom::Symbol)
    return;
  G.Debts.mark(Owned.value_or(A), &Debt::IsLent);
  const bool IsByTest = InUnseenCall && !G.Run.Stack.Top->Code->isLinked();
  released(Why, Owned.value_or(A), ~Borrowed,
           [&](const Debt &D) { return IsByTest || !D.IsLookedUp; });
}

void Assumptions::mayRun(Reason Why, const Reach::Deeds &Code) {
  if (Code.Waits)
    writesFinished(Why);
  if (Code.Has & GrantsAccess)
    accessGranted(Why);
  // Code that acquires the kind itself releases only its own.
  if (const Resources Kinds = Code.Releases & ~Code.Acquires)
    released(Why, Kinds);
}

void Assumptions::runCallbacks() {
  for (const auto &[When, Kinds] : Callbacks)
    P.on(When, [&] { released(Reason::Escape, Kinds); });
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

void Assumptions::anyOrder(Reason Why) {
  writesFinished(Why);
  G.Graphs.Edges.forget();
}

void Assumptions::anythingDone() {
  writesFinished(Reason::UnseenCall);
  released(Reason::UnseenCall, Ledger::AnyKind);
  accessGranted(Reason::UnseenCall);
  deviceChanged(Reason::UnseenCall);
  graphsChanged(Reason::UnseenCall);
}

static bool mentions(StringRef Name, ArrayRef<StringRef> Words) {
  return any_of(
      Words, [&](StringRef Word) { return Name.contains_insensitive(Word); });
}

/// Whether an API function with no row may make the host wait, or order work.
static bool mayOrder(StringRef Name, bool IsGivenEvent) {
  if (Name.contains("Enqueue"))
    return IsGivenEvent ||
           mentions(Name, {"Read", "Write", "Map", "Memcpy", "CommandBuffer"});
  return !Name.contains("Async") &&
         mentions(Name, {"Memcpy", "Synchronize", "Wait", "Finish"});
}

void Assumptions::unmodelledCall(StringRef Name, ArrayRef<Operand> Given) {
  bool IsGivenEvent = false;
  for (const Operand &O : Given)
    M.walk(O.Given, [&](Atom A) {
      IsGivenEvent |= A.get<Event>() != nullptr;
      if (!mentions(Name, {"Get", "IsImmediate"}))
        G.Lists.lend(A, /*MayWait=*/false);
      if (const std::optional<Atom> Owned = resourceOf(A))
        G.Debts.mark(*Owned, &Debt::IsLent);
    });
  if (mentions(Name, {"Dependenc", "Capture"}) && !Name.contains("Get") &&
      !Name.contains("IsCapturing"))
    G.Graphs.Edges.forget();
  if (Name.contains("Begin") && Name.contains("Capture")) {
    // Any stream may join, and what it is given from here on does not run.
    const Atom Into = Atom::of(G.Graphs.addGraph());
    for (Stream &Joined : G.Streams.streams())
      Joined.Capture.replace(P.Current, Into);
    record(Reason::UnmodelledCall, Assumption::GraphsChanged);
  } else if (Name.contains("Graph")) {
    if (mentions(Name, {"Set", "Child", "AddNode", "HostNode", "Semaphore"}))
      graphsChanged(Reason::UnmodelledCall);
  } else if (mayOrder(Name, IsGivenEvent)) {
    writesFinished(Reason::UnmodelledCall);
  }
}

/// Unseen code may wait for a stream, an event or a context that it is given,
/// or for a write to memory that it is given.
void Assumptions::mayWaitFor(Atom Given) {
  if (Stream *On = G.Streams.streamOf(Given))
    return G.Order.synchronise(On->Line);
  if (const Event *Awaited = Given.get<Event>())
    return G.Order.synchronise(Awaited->Line);
  if (const Context *Whole = Given.get<Context>())
    return G.Order.synchroniseDevice(Whole->Place->Legacy.Line);
  // A graph may hold waits of any kind.
  if (Given.get<Graph>())
    return void(G.Order.finishAll());
  for (const Stream *Held : G.Streams.streamsFrom(Given))
    G.Order.synchronise(Held->Line);
  const Symbol *Unknown = Given.get<Symbol>();
  const Cell *Part = Unknown ? Unknown->Pointee
                     : Given.Is == Atom::Address || Given.Is == Atom::Object
                         ? &M.pointee(Given)
                         : nullptr;
  for (; Part; Part = Part->Parent)
    if (const Buffer *Written = Buffer::in(*Part))
      for (const Ordering::UseId Id : Written->Uses)
        P.on(P.Current & G.Order.pending(Id),
             [&] { G.Order.synchronise(G.Queued.use(Id).On->Line); });
}

/// A variable that holds a handle already is no place for a result, even where
/// it may be passed by reference.
Value Assumptions::lentBy(const Operand &O) {
  if (!O.Source->has(ir::ByReference))
    return O.Given;
  return P.map(O.Given, [&](Atom Variable) {
    return P.map(M.load(Variable),
                 [&](Atom Held) { return resourceOf(Held) ? Held : Variable; });
  });
}

void Assumptions::unseenCall(Suggestion Does, unsigned Hints,
                             ArrayRef<Operand> Given, size_t FirstWritten,
                             bool QueuesWork) {
  const size_t Awaited = G.Order.awaited().size();
  bool MayGrant = Does.EnablesAccess;
  for (const Operand &O : Given)
    M.walk(O.Given, [&](Atom A) {
      MayGrant |= A.get<Pool>() != nullptr;
      if (A.get<Graph>() || A.get<Token>())
        G.Graphs.Edges.forget();
      const SaveAndRestore Excusing(G.Order.OnlyExcuses, QueuesWork);
      G.Lists.lend(A, /*MayWait=*/true);
      if (G.Order.hasUnfinished())
        mayWaitFor(A);
    });
  record(Reason::UnseenCall, Assumption::Finished,
         G.Order.awaited().size() != Awaited);
  if (Does.Waits)
    writesFinished(Reason::UnseenCall);
  if (MayGrant) {
    accessGranted(Reason::UnseenCall);
    ++G.Peers.GrantCount;
  }
  if (Does.SelectsDevice || (Hints & MaySelectDevice))
    deviceChanged(Reason::UnseenCall);
  // Unless a device's reset destroys it, a pool needs its handle.
  if (Does.Resets)
    released(Reason::UnseenCall, Ledger::AnyKind, [](const Debt &D) {
      return D.Kind != Resource::Pool || D.By->has(ResetsPools);
    });
  else if (Does.DisablesAccess)
    released(Reason::UnseenCall,
             bitOf(Resource::PeerAccess) | bitOf(Resource::PoolGrant));

  if (Does.Undoes)
    released(Reason::UnseenCall, bitOf(Resource::Capture) |
                                     bitOf(Resource::Registration) |
                                     bitOf(Resource::Setting));

  const SaveAndRestore Inside(InUnseenCall, true);
  for (const auto &[Position, O] : enumerate(Given)) {
    Resources Lent =
        PlainHandles | bitOf(Resource::Capture) | bitOf(Resource::Registration);
    // An object owns the stream that it is made from, not one that it works on.
    if (Hints & Constructs)
      Lent = Position > FirstWritten ? bitOf(Resource::Stream) : 0;
    const SaveAndRestore Only(Borrowed, Does.Owns ? 0 : Lent);
    G.Run.escape(Does.Owns ? O.Given : lentBy(O), O.Source->has(ir::Writable));
  }
}

Assumptions::Mark Assumptions::mark() const {
  return {G.Debts.size(),           G.Debts.history().size(),
          G.Order.useCount(),       G.Order.awaited().size(),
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
