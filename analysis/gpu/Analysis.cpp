#include "analysis/gpu/Analysis.h"
#include "analysis/gpu/Gpu.h"
#include "analysis/gpu/Reach.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace gpu_tidy {

namespace {

class Analysis {
public:
  Analysis(const ir::Module &Unit, const AnalysisOptions &Options)
      : Unit(Unit), Options(Options), Reached(Unit) {}
  SmallVector<EntryRun, 0> run();

private:
  void runIfItMatters(const ir::Function &Entry, ir::EntryKind Kind);
  void runTestsCalledBy(const ir::Function &Main);
  EntryRun attempt(Ending Entry, Attempt How) const;
  void handOnWhatOthersSee(Gpu &G, const Ending &Entry,
                           const Interpreter::Results &Left) const;

  const ir::Module &Unit;
  const AnalysisOptions &Options;
  const Reach Reached;
  FunctionSet Entered;
  SmallVector<EntryRun, 0> Runs;
};

} // namespace

void Analysis::handOnWhatOthersSee(Gpu &G, const Ending &Entry,
                                   const Interpreter::Results &Left) const {
  Memory &M = G.Run.M;
  const auto HandOn = [&](Atom A) { G.Assume.handedOn(Reason::Caller, A); };
  M.walk(Left.Returned, HandOn);
  for (const Cell *Shared : M.foreignCells())
    M.walk(Atom::of(*Shared), HandOn);
  if (Left.Object)
    M.walk(Atom::of(*Left.Object), [&](Atom A) {
      Entry.Entry.Owner->MayHandOn ? HandOn(A) : G.emit(&Observer::exposed, A);
    });

  for (const auto &[Global, Storage] : G.Run.globals()) {
    const bool IsShared =
        Global->OwnsContents || Entry.Kind == ir::EntryKind::Library;
    M.walk(Atom::of(*Storage), [&](Atom A) {
      if (resourceOf(A))
        G.Assume.released(
            Reason::Caller,
            IsShared ? Ledger::AnyKind
                     : Reached.releasedElsewhere(*Global, G.Run.Call.entered()),
            [&](const Debt &D) { return D.Key == A && !D.IsLookedUp; });
    });
  }
}

EntryRun Analysis::attempt(Ending Entry, Attempt How) const {
  EntryRun Result;
  Result.Watched = Options.Observe();
  Interpreter Machine(How);
  Gpu G(Machine, Reached, Result.Watched, Unit.Hints);
  const Reach::Deeds Does = Reached.from(Entry.Entry);
  G.Lists.InputsAreImmediate = Does.Waits && !Does.UsesRegularLists;
  if (Entry.Kind == ir::EntryKind::Library ||
      (Entry.Kind == ir::EntryKind::Test &&
       any_of(Unit.BeforeTests, [&](const ir::Function *F) {
         return (Reached.from(*F).Has & GrantsAccess) != 0;
       })))
    G.Assume.accessGranted(Reason::Caller);
  const Interpreter::Results Left = Machine.run(Entry.Entry, G);
  const bool IsInBudget = !Machine.Effort.overrun(Entry.Entry);

  // That a call is meant to be refused shows only after it has taken effect,
  // so an entry that has such calls is run again without them.
  if (IsInBudget && How.Refused.empty() &&
      !Machine.Status.foundRefused().empty()) {
    How.Refused = Machine.Status.foundRefused();
    return attempt(Entry, std::move(How));
  }
  Result.Entered = Machine.Call.entered();
  Result.IsComplete = Entry.IsComplete = none_of(
      Result.Entered, [](const ir::Function *F) { return F->Incomplete; });
  for (const ir::Function *F : Result.Entered)
    for (const ir::Primitive *Lost : F->LostCalls)
      Entry.ReleasedByLostCalls |= Api::of(*Lost).releases();
  if (IsInBudget) {
    for (const ir::Function *F : Unit.AfterEachTest)
      G.Assume.mayRun(Reason::Caller, Reached.from(*F));
    G.Assume.runCallbacks();
    handOnWhatOthersSee(G, Entry, Left);
    G.emit(&Observer::exited, Entry);
  }
  Result.GaveUp = Machine.Effort.overrun(Entry.Entry);
  Result.Assumed = G.Assume.made();
  for (const ir::Function *F : Result.Entered)
    Result.Trace.push_back(F->End);
  for (const ir::Global *Used : make_first_range(Machine.globals()))
    Result.Trace.push_back(Used->Where);
  return Result;
}

void Analysis::runIfItMatters(const ir::Function &Entry, ir::EntryKind Kind) {
  const Features Has = Reached.from(Entry).Has;
  if (!Entry.Body || !Options.Matters(Has))
    return;
  Ending Described{Entry, Kind, 0, true};
  if (Entry.Owner)
    for (const ir::Function *Sibling : Entry.Owner->Methods)
      if (Sibling != &Entry)
        Described.ReleasedByClass |= Reached.from(*Sibling).Releases;
  const auto IsComputation = [this](const ir::Function &F) {
    return !Reached.from(F).touchesGpu();
  };

  Attempt How{Options.Strict, IsComputation, {}, {}};
  EntryRun Result = attempt(Described, How);
  for (; Result.GaveUp && !How.FollowsOneArm; Result = attempt(Described, How))
    if (How.LoopsOnce)
      How.FollowsOneArm = true;
    else if (Result.GaveUp->TooCostly &&
             How.Spared.size() < limits::SparedComputations)
      How.Spared.insert(Result.GaveUp->TooCostly);
    else if (any_of(Result.Entered, std::mem_fn(&ir::Function::isLinked)))
      How.StaysInUnit = true;
    else
      How.LoopsOnce = true;
  Result.Has = Has;
  if (Kind == ir::EntryKind::Test)
    Result.Test = Entry.End;
  Entered.insert_range(Result.Entered);
  Runs.push_back(std::move(Result));
}

/// Tests that a program calls in turn share its process, as a framework's do.
void Analysis::runTestsCalledBy(const ir::Function &Main) {
  const auto Tests =
      filter_to_vector(Reached.mentionedBy(Main), [](const ir::Function *F) {
        return F->Kind == ir::EntryKind::Test &&
               is_contained(wordsOfName(F->Name), "test");
      });
  if (Tests.size() > 1)
    for (const ir::Function *Test : Tests)
      runIfItMatters(*Test, Test->Kind);
}

SmallVector<EntryRun, 0> Analysis::run() {
  for (const ir::Function *Root : Unit.Roots)
    if (!Reached.isMentioned(*Root))
      runIfItMatters(*Root, Root->Kind);
  for (const ir::Function *Root : Unit.Roots)
    if (Root->Kind == ir::EntryKind::Main)
      runTestsCalledBy(*Root);
  // What is left is called back by unseen code, or only from dead code.
  // Callers tend to come later in a file, and they go first.
  for (const ir::Function *Root : reverse(Unit.Roots))
    if (Reached.isMentioned(*Root) && !Entered.contains(Root))
      runIfItMatters(*Root, Reached.isCalled(*Root) ? ir::EntryKind::Library
                                                    : Root->Kind);
  return std::move(Runs);
}

SmallVector<EntryRun, 0> analyse(const ir::Module &Unit,
                                 const AnalysisOptions &Options) {
  return Analysis(Unit, Options).run();
}

} // namespace gpu_tidy
