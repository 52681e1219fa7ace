#include "checks/Lint.h"
#include "checks/Markers.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace gpu_tidy {

/// Every check watches, so that none's findings depend on which others are on.
static Observers makeDetectors() {
  Observers All;
  for (const Check *C : allChecks())
    if (std::unique_ptr<Detector> Own = C->makeDetector())
      All.push_back(std::move(Own));
  return All;
}

static std::vector<Finding> reportsOf(const Evidence &Known) {
  std::vector<Finding> All;
  for (const Check *C : Known.Options.Enabled)
    C->report(Known, All);
  return All;
}

static bool isProjects(ir::Location Where) {
  return Where && Where.In->IsProjects;
}

static void printAssumptions(ArrayRef<EntryRun> Runs, raw_ostream &OS) {
  for (const EntryRun &Run : Runs) {
    for (const Assumption &Made : Run.Assumed) {
      if (const ir::Location At = Made.At ? Made.At->Where : ir::Location())
        OS << printablePath(At.In->Path) << ':' << At.In->lineOf(At.Offset)
           << ": ";
      OS << "assumed that " << describe(Made.What) << ", because of "
         << describe(Made.Why) << '\n';
    }
  }
}

/// Each path to the same finding may need an edit of its own.
static void merge(Finding &Into, const Finding &Repeat) {
  // What a passing test does says more than what a failing one would.
  if (Into.OnlyIfStrict && !Repeat.OnlyIfStrict &&
      Into.About.key() == Repeat.About.key())
    std::tie(Into.Text, Into.Notes, Into.OnlyIfStrict) =
        std::tie(Repeat.Text, Repeat.Notes, Repeat.OnlyIfStrict);
  Into.DependsOnNamed |= Repeat.DependsOnNamed;
  for (const Edit &New : Repeat.Fix)
    if (none_of(Into.Fix, [&](const Edit &Old) {
          return Old.Where.point() == New.Where.point();
        }))
      Into.Fix.push_back(New);
}

std::vector<Finding> lint(Unit &Source, const Settings &Options,
                          raw_ostream *Dump,
                          function_ref<void(const EntryRun &)> OnRun) {
  if (Dump)
    Source.Code.dump(*Dump);
  Markers Comments(Source);
  // A marker is in use if it silences any check, enabled or not, strict or not.
  const bool AuditsMarkers =
      (Options.concerns() & HasMarker) != 0 && !Comments.inMainFile().empty();
  Settings Analysed = Options;
  if (AuditsMarkers) {
    Analysed.enable(allChecks());
    Analysed.Strict = {{"", true}};
    Analysed.MayBeStrict = true;
  }
  const bool Strict = any_of(
      Analysed.Enabled, [&](const Check *C) { return Analysed.isStrict(*C); });
  const SmallVector<EntryRun, 0> Runs =
      analyse(Source.Code, {[&](Features Has) { return Analysed.matters(Has); },
                            makeDetectors, Strict});
  if (Dump)
    printAssumptions(Runs, *Dump);
  if (OnRun)
    for_each(Runs, OnRun);
  if (AuditsMarkers)
    for (const Finding &F : reportsOf({Analysed, Source, Comments, Runs}))
      Comments.silence(F);

  const auto IsNamed = [&](ir::Location At) {
    return isProjects(At) && Source.DependsOnNamed(At);
  };
  MapVector<std::tuple<const Check *, const SourceText *, uint32_t, unsigned>,
            Finding>
      Kept;
  for (Finding &F : reportsOf({Options, Source, Comments, Runs})) {
    if (!isProjects(F.Where))
      continue;
    F.IsSuppressed = Comments.silence(F);
    const EntryRun *Run = std::exchange(F.In, nullptr);
    F.DependsOnNamed = IsNamed(F.Where) || (Run && any_of(Run->Trace, IsNamed));
    erase_if(F.Notes, [](const Note &N) { return !isProjects(N.Where); });
    const auto [Slot, IsNew] =
        Kept.try_emplace({F.By, F.Where.In, F.Where.Offset, F.IsSuppressed}, F);
    if (IsNew)
      Slot->second.Function = Source.functionAt(F.Where);
    else
      merge(Slot->second, F);
  }
  std::vector<Finding> Findings;
  append_range(Findings, make_second_range(Kept));
  return Findings;
}

} // namespace gpu_tidy
