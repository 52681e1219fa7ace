#include "model/Analysis.h"
#include "model/Interpreter.h"

using namespace llvm;

namespace gpu_tidy {
namespace {

/// What a function mentions, by itself or with all that it can reach.
struct Summary {
  Features Has = 0;
  Resources Acquires = 0, Releases = 0;
  SetVector<const ir::Function *> Functions;
  DenseSet<const ir::Global *> Globals;
};

class Analysis {
public:
  Analysis(const ir::Module &Unit, function_ref<bool(Features)> Matters,
           bool Strict);
  Faults run();

private:
  void summarise(const ir::Node &N, Summary &Into);
  Summary reach(const ir::Function &From) const;
  Resources releasedElsewhere(const ir::Global &G,
                              const FunctionSet &InRun) const;
  void runIfItMatters(const ir::Function &Entry, ir::EntryKind Kind);
  void joinPoolFaults();

  const ir::Module &Unit;
  function_ref<bool(Features)> Matters;
  bool Strict;
  DenseMap<const ir::Function *, Summary> Own;
  FunctionSet Mentioned, Called, Entered;
  std::vector<RunResult> Runs;
  Faults All;
};

} // namespace

Analysis::Analysis(const ir::Module &Unit, function_ref<bool(Features)> Matters,
                   bool Strict)
    : Unit(Unit), Matters(Matters), Strict(Strict) {
  for (const ir::Function &F : Unit.functions()) {
    Summary &Mentions = Own[&F];
    Mentions.Has = F.LostFeatures;
    if (F.Body)
      summarise(*F.Body, Mentions);
    Mentions.Functions.remove(&F);
    Mentioned.insert_range(Mentions.Functions);
  }
}

void Analysis::summarise(const ir::Node &N, Summary &Into) {
  const Api *Row = nullptr;
  switch (N.Kind) {
  case ir::Op::Api:
    Row = N.Row;
    break;
  case ir::Op::String:
    Row = findApi(N.Name);
    break;
  case ir::Op::Call:
    Row = findApiWithin(N.Name);
    if (N[0].Kind == ir::Op::Function)
      Called.insert(N[0].Callee);
    break;
  case ir::Op::Launch:
    Into.Has |= Launches;
    break;
  case ir::Op::Share:
    Into.Has |= ChoosesDevice | Copies;
    break;
  case ir::Op::Function:
    Into.Functions.insert(N.Callee);
    break;
  case ir::Op::SetClass:
    for (const auto &Overrider : N.Type->Overriders)
      Into.Functions.insert(Overrider.second);
    break;
  case ir::Op::Global:
    if (Into.Globals.insert(N.Storage).second && N.Storage->Initialiser)
      summarise(*N.Storage->Initialiser, Into);
    break;
  default:
    break;
  }
  if (Row) {
    Into.Has |= Row->features();
    Into.Acquires |= bitOf(Row->Kind) & ~Row->releases();
    Into.Releases |= Row->releases();
  }
  if (N.has(ir::PoolProperties))
    Into.Has |= HasPoolProperties;
  for (const ir::Node *Operand : N.Operands)
    summarise(*Operand, Into);
}

Summary Analysis::reach(const ir::Function &From) const {
  Summary Whole;
  Whole.Functions.insert(&From);
  for (size_t I = 0; I != Whole.Functions.size(); ++I) {
    const Summary &Part = Own.at(Whole.Functions[I]);
    Whole.Has |= Part.Has;
    Whole.Releases |= Part.Releases;
    Whole.Functions.insert_range(Part.Functions);
  }
  return Whole;
}

Resources Analysis::releasedElsewhere(const ir::Global &G,
                                      const FunctionSet &InRun) const {
  Resources Released = 0;
  // A function that acquires the kind itself releases only its own.
  for (const auto &[F, Mentions] : Own)
    if (!InRun.contains(F) && Mentions.Globals.contains(&G))
      Released |= reach(*F).Releases & ~Mentions.Acquires;
  return Released;
}

void Analysis::runIfItMatters(const ir::Function &Entry, ir::EntryKind Kind) {
  const Features Has = reach(Entry).Has;
  if (!Entry.Body || !Matters(Has))
    return;
  const auto Elsewhere = [this](const ir::Global &G, const FunctionSet &InRun) {
    return releasedElsewhere(G, InRun);
  };
  const auto ReachesGpu = [this](const ir::Function &F) {
    const Summary Whole = reach(F);
    return Whole.Has != 0 || Whole.Releases != 0;
  };
  RunOptions Options{Strict,    Unit.PerThreadDefaultStream, Kind, 0, Elsewhere,
                     ReachesGpu};
  if (Entry.Owner)
    for (const ir::Function *Sibling : Entry.Owner->Methods)
      if (Sibling != &Entry)
        Options.ReleasedByClass |= reach(*Sibling).Releases;

  RunResult &Run = Runs.emplace_back(runEntry(Entry, Options));
  for (Unfinished &Stopped : Run.Found.UnfinishedEntries)
    Stopped.Needs = Has;
  Entered.insert_range(Run.Entered);
  for (const ir::Function *F : Run.Entered)
    if (F->Incomplete)
      All.IncompleteFunctions[F] |= Has;
}

void Analysis::joinPoolFaults() {
  const auto InAnyRun = [&](auto Holds) { return any_of(Runs, Holds); };
  for (const RunResult &Run : Runs) {
    for (const UncappedPool &Fault : Run.Found.UncappedPools) {
      // Another test, or main, may run first and cap a global.
      const bool MayBeCapped =
          Run.MutableGlobals.contains(Fault.Made) &&
          InAnyRun([&](const RunResult &Other) {
            return &Other != &Run && Other.Capped.contains(Fault.Made);
          });
      if (!MayBeCapped)
        All.UncappedPools.push_back(Fault);
    }
    for (const ir::Node *Made : Run.Properties)
      if (!InAnyRun(
              [&](const RunResult &R) { return R.Attended.contains(Made); }))
        All.UncappedPools.push_back({Made, Made, nullptr, false});
  }
}

Faults Analysis::run() {
  for (const ir::Function *Root : Unit.Roots)
    if (!Mentioned.contains(Root))
      runIfItMatters(*Root, Root->Kind);
  // What is left is called back by unseen code, or only from dead code.
  // Callers tend to come later in a file, and they go first.
  for (const ir::Function *Root : reverse(Unit.Roots))
    if (Mentioned.contains(Root) && !Entered.contains(Root))
      runIfItMatters(*Root, Called.contains(Root) ? ir::EntryKind::Library
                                                  : Root->Kind);

  joinPoolFaults();
  for (const RunResult &Run : Runs) {
    append_range(All.Leaks, Run.Found.Leaks);
    append_range(All.Hazards, Run.Found.Hazards);
    append_range(All.UnfinishedEntries, Run.Found.UnfinishedEntries);
  }
  return std::move(All);
}

Faults analyse(const ir::Module &Unit, function_ref<bool(Features)> Matters,
               bool Strict) {
  return Analysis(Unit, Matters, Strict).run();
}

} // namespace gpu_tidy
