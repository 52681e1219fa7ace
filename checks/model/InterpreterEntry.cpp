/// \file
/// Starts an entry, and judges what it leaves behind.

#include "model/Interpreter.h"

using namespace llvm;

namespace gpu_tidy {

/// What library code may leave for its caller.
static constexpr Resources SharedState =
    bitOf(Resource::PrimaryContext) | bitOf(Resource::ContextPush) |
    bitOf(Resource::PeerAccess) | bitOf(Resource::PoolGrant) |
    bitOf(Resource::CurrentDevice);

static RunResult runAt(const ir::Function &Entry, const RunOptions &Options,
                       const Economies &Spared) {
  // That a call is meant to be refused shows only after it has taken effect,
  // so an entry that has such calls is run again without them.
  const Interpreter::CallKeys None;
  Interpreter First(Options, None, Spared);
  RunResult Result = First.run(Entry);
  if (First.foundRefused().empty() || !Result.Found.UnfinishedEntries.empty())
    return Result;
  return Interpreter(Options, First.foundRefused(), Spared).run(Entry);
}

RunResult runEntry(const ir::Function &Entry, const RunOptions &Options) {
  for (Economies Spared;;) {
    RunResult Result = runAt(Entry, Options, Spared);
    if (Result.Found.UnfinishedEntries.empty() || Spared.LoopsOnce)
      return Result;
    if (Result.TooCostly &&
        Spared.Computations.size() < limits::SparedComputations)
      Spared.Computations.insert(Result.TooCostly);
    else
      Spared.LoopsOnce = true;
  }
}

RunResult Interpreter::run(const ir::Function &Entry) {
  if (Options.Kind == ir::EntryKind::Library)
    G.assumeAccess();
  Closure Start{&Entry, {}};
  Cell *Object = nullptr;
  if (Entry.Owner) {
    Object = &M.allocate(S.fresh(Symbol::Input));
    Object->Class = Entry.Owner;
    Start.Captures.emplace_back(ir::ThisVariable, Atom::of(*Object));
  }
  for (const ir::Parameter &Input :
       drop_begin(Entry.Parameters, Object ? 1 : 0))
    if (!Input.ByReference)
      Start.Captures.emplace_back(Input.Variable,
                                  Atom::of(M.allocate(S.fresh(Symbol::Input))));

  const Value Returned = enter(Start, nullptr, {});
  P.Current = Guard::always();
  closeSections();
  P.exit(Forked);

  if (!GaveUp) {
    handOnWhatOthersSee(Entry, Returned, Object);
    Result.Found.UncappedPools = Caps.faults();
    if (!SawIncompleteCode) {
      Result.Found.Hazards = G.faults();
      findLeaks(Entry);
    }
  }
  if (!GaveUp && P.Pool.exhausted())
    GaveUp = {nullptr, Entry.End,
              "too many of its conditions depend on each other", 0};
  if (GaveUp) {
    GaveUp->Entry = &Entry;
    Result.Found = Faults();
    Result.Found.UnfinishedEntries.push_back(*GaveUp);
  }
  const auto Through = std::make_shared<std::vector<ir::Location>>();
  for (const ir::Function *F : Result.Entered)
    Through->push_back(F->End);
  for (const ir::Global *Used : make_first_range(Globals))
    Through->push_back(Used->Where);
  const auto Attach = [&](auto &Faults) {
    for (auto &Fault : Faults)
      Fault.Through = Through;
  };
  Attach(Result.Found.UncappedPools);
  Attach(Result.Found.Leaks);
  Attach(Result.Found.Hazards);
  Attach(Result.Found.UnfinishedEntries);
  Result.Attended = std::move(Caps.Attended);
  Result.Capped = std::move(Caps.Capped);
  if (GaveUp || SawIncompleteCode)
    Result.Attended.insert_range(Result.Properties);
  return std::move(Result);
}

void Interpreter::handOnWhatOthersSee(const ir::Function &Entry,
                                      const Value &Returned,
                                      const Cell *Object) {
  M.walk(Returned, M.OnLost);
  for (const Cell *Shared : M.foreignCells())
    M.walk(Atom::of(*Shared), M.OnLost);
  if (Object && Entry.Owner->MayHandOn)
    M.walk(Atom::of(*Object), M.OnLost);
  if (Object)
    M.walk(Atom::of(*Object), [&](Atom A) { Caps.attend(A); });

  for (const auto &[Global, Storage] : Globals) {
    const bool IsShared =
        Global->OwnsContents || Options.Kind == ir::EntryKind::Library;
    M.walk(Atom::of(*Storage), [&](Atom A) {
      if (!Gpu::resourceOf(A))
        return;
      G.ledger().settleAll(
          IsShared ? Ledger::AnyKind
                   : Options.ReleasedElsewhere(*Global, Result.Entered),
          [&](const Debt &D) { return D.Key == A; });
    });
  }
}

/// Reports \p L once for each way out, as a marker on one excuses no other.
void Interpreter::addWaysOut(Leak L, Ledger::Id Which) {
  const Debt &Owing = G.ledger()[Which];
  const auto Leaks = [&](Guard When) {
    return L.OnlyOnFailure ? P.survives(When) : P.passes(When, P.now());
  };
  SmallVector<const Departure *> Taken;
  Guard ToTheEnd = Owing.Owed;
  for (const Departure &D : Departures) {
    const Site *Caller = D.At->Caller;
    const bool LeavesTest = D.How != WayOut::Return ||
                            Caller == Owing.At->Caller || !Caller ||
                            !Caller->At->Where;
    if (D.DebtsSoFar <= Which || !LeavesTest ||
        (D.How == WayOut::Failure) != L.OnlyOnFailure)
      continue;
    Taken.push_back(&D);
    if (!L.OnlyOnFailure)
      ToTheEnd -= D.When;
  }
  constexpr size_t MostWaysOut = 8;
  std::vector<Leak> &Found = Result.Found.Leaks;
  const size_t Before = Found.size();
  if (!L.OnlyOnFailure && Leaks(ToTheEnd))
    Found.push_back(L);
  for (const Departure *D : Taken) {
    if (Found.size() - Before == MostWaysOut || !Leaks(Owing.Owed & D->When))
      continue;
    Leak &Through = Found.emplace_back(L);
    Through.How = D->How;
    Through.Exit = D->At->At->Where;
  }
  if (Found.size() == Before)
    Found.push_back(std::move(L));
}

/// Whether a function that a header defines makes the call.
static bool isMadeInHeader(const Site &Call) {
  const ir::Node *Outer = Call.Caller ? Call.Caller->At : nullptr;
  return Outer && Outer->Kind == ir::Op::Call &&
         (*Outer)[0].Kind == ir::Op::Function && (*Outer)[0].Callee->InHeader;
}

void Interpreter::findLeaks(const ir::Function &Entry) {
  const bool InTest = Options.Kind == ir::EntryKind::Test;
  if (Options.Kind == ir::EntryKind::Main || (!InTest && Entry.InHeader))
    return;
  const Resources Excused =
      Options.ReleasedByClass | (InTest ? 0 : SharedState);
  DenseSet<std::pair<const ir::Node *, unsigned>> Seen;
  for (const Ledger::Id Which : G.ledger().unsettled()) {
    const Debt &D = G.ledger()[Which];
    const std::pair Key{D.At->At, bitOf(D.Kind)};
    if ((Excused & bitOf(D.Kind)) || Seen.contains(Key) ||
        (!InTest && (D.By->Does == Effect::Retain || isMadeInHeader(*D.At))))
      continue;
    const bool OnlyOnFailure = !P.passes(D.Owed, P.now());
    // What is acquired only on the way to a failure was meant to be refused.
    if (OnlyOnFailure &&
        !(Options.Strict && P.survives(D.Owed) && P.passes(D.Taken, P.now())))
      continue;
    Leak L{D.Kind,
           D.At->At,
           D.By,
           D.Name,
           OnlyOnFailure ? WayOut::Failure : WayOut::End,
           Entry.End,
           InTest,
           OnlyOnFailure};
    if (!OnlyOnFailure)
      Seen.insert(Key);
    addWaysOut(std::move(L), Which);
  }
}

} // namespace gpu_tidy
