#include "checks/Check.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <array>

using namespace llvm;

namespace gpu_tidy {

const Site &Detector::ownCall(const Site &At) {
  const Site *Own = &At;
  for (const Site *Inner = &At; Inner->Caller; Inner = Inner->Caller)
    if (Inner->At->Where && Inner->At->Where.In->IsLinked &&
        Inner->Caller->At->Where)
      Own = Inner->Caller;
  return *Own;
}

hash_code Detector::identify(const Site &Work) {
  return hash_combine(Work.At,
                      Work.Caller ? identify(*Work.Caller) : hash_code(0));
}

Finding &Detector::suspect(Gpu &G, Guard When, const Site &At,
                           const Site &Cause, StringRef Variable,
                           const Twine &Text) {
  SmallPtrSet<const Site *, 8> AroundCause;
  // The cause is itself a call where a known library runs the code that reads.
  for (const Site *Call = &Cause; Call; Call = Call->Caller)
    AroundCause.insert(Call);
  const Site &Own = ownCall(At);
  ir::Location Where = Own.At->Where;
  for (const Site *Call = Own.Caller; Call && !AroundCause.contains(Call);
       Call = Call->Caller)
    if (Call->At->Where)
      Where = Call->At->Where;
  Suspects.push_back({When, G.P.now(), {&By, Where, Text.str(), {Variable}}});
  return Suspects.back().What;
}

void Detector::exited(Gpu &G, const Ending &Entry) {
  DenseSet<std::pair<const SourceText *, uint32_t>> Seen;
  DenseSet<hash_code> Blamed;
  for (Suspect &Each : std::exchange(Suspects, {})) {
    const auto Place = Each.What.Where.point();
    if (Entry.IsComplete && (Each.Unawaited || !Seen.contains(Place)) &&
        G.P.passes(Each.When, Each.At) &&
        (!Each.Unawaited || Blamed.insert(*Each.Unawaited).second) &&
        Seen.insert(Place).second)
      Found.push_back(std::move(Each.What));
  }
}

const Detector &Check::detectorIn(const EntryRun &Run) const {
  for (const std::unique_ptr<Observer> &Each : Run.Watched)
    if (const auto &Own = static_cast<const Detector &>(*Each); &Own.By == this)
      return Own;
  llvm_unreachable("the check has no detector");
}

void Check::report(const Evidence &Known, std::vector<Finding> &Into) const {
  for (const EntryRun &Run : Known.Runs)
    for (const Finding &F : detectorIn(Run).Found)
      if (!Run.GaveUp && (!F.OnlyIfStrict || Known.Options.isStrict(*this)))
        Into.emplace_back(F).In = &Run;
}

ArrayRef<const Check *> allChecks() {
  static const std::array All = {
#define CHECK(Name) &theCheck<Name>(),
#include "checks/Checks.def"
  };
  return All;
}

const Check *findCheck(StringRef Name) {
  const auto *Found =
      find_if(allChecks(), [&](const Check *C) { return C->Name == Name; });
  return Found == allChecks().end() ? nullptr : *Found;
}

} // namespace gpu_tidy
