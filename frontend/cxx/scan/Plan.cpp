#include "frontend/cxx/scan/Plan.h"
#include "frontend/cxx/scan/Words.h"

using namespace llvm;

namespace gpu_tidy::cxx {

void Plan::addDependants(const Outline &File, unsigned Begin, unsigned End,
                         DenseSet<const Chunk *> &Into) const {
  SmallVector<const Chunk *> Work;
  for (const Chunk &C : concat<const Chunk>(File.Declarations, File.Macros))
    if (C.Begin < End && Begin < C.End)
      Work.push_back(&C);
  while (!Work.empty()) {
    const auto Reached = Users.find(Work.pop_back_val());
    if (Reached != Users.end() && Into.insert(Reached->first).second)
      Work.append(Reached->second);
  }
}

Bearing Plan::bearingOf(const Outline &File, const Chunk &C) const {
  Bearing Whole = C.bearing();
  for (const auto &[Library, IsOpen] : Libraries)
    Whole |= ModelWords::of(*Library).bearingOf(File, C, IsOpen);
  return Whole;
}

Bearing Plan::bearingOf(StringRef Word) const {
  Bearing Whole = vocabulary().lookup(Word);
  // Any other name is too common to count by itself.
  const Model *Library =
      Libraries.empty() ? nullptr : modelOfScope(SourceLanguage::Cxx, Word);
  return Library ? Whole |= ModelWords::of(*Library).lookup(Word) : Whole;
}

bool Plan::usesStandIn(StringRef Name) const {
  return any_of(Files, [&](const auto &File) {
    return any_of(inclusionsOf(*File), [&](const Inclusion &Each) {
      return Each.Substitute && Each.Substitute->Name == Name;
    });
  });
}

bool Plan::isGpuCode(const Chunk &C) const {
  return (C.IsTest && LeadToCalls.contains(&C)) ||
         any_of(C.Defines, [&](StringRef Name) {
           return (Concerns.lookup(Name) & Options.concerns()) != 0;
         });
}

bool Plan::offersGpuCode() const {
  return any_of(main().Declarations,
                [&](const Chunk &C) { return isGpuCode(C); }) ||
         any_of(main().Macros, [&](const Chunk &C) {
           return (bearingOf(main(), C).Concerns & Options.concerns()) != 0;
         });
}

bool Plan::uses(StringRef Header) const {
  const auto IsUsed = [&](const Chunk &C) {
    return Needed.contains(&C) && isGpuCode(C);
  };
  return any_of(Files, [&](const std::shared_ptr<const Outline> &File) {
    return File->Path == Header &&
           (any_of(File->Declarations, IsUsed) || any_of(File->Macros, IsUsed));
  });
}

} // namespace gpu_tidy::cxx
