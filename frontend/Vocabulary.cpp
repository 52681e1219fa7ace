#include "frontend/Vocabulary.h"

using namespace llvm;

namespace gpu_tidy {

Bearing Vocabulary::lookup(StringRef Word) const {
  const Api *Row = FindRow(Word);
  return Row ? Bearing::of(*Row) : Words.lookup(Word);
}

Bearing Vocabulary::bearingOf(const Definition &D) const {
  Bearing Whole;
  // What a model itself releases or forgets, its caller cannot leak.
  Resources Settled = 0;
  for (const StringRef Word : D.Mentions) {
    Whole |= lookup(Word);
    if (Word == "owned")
      Settled |= PlainHandles | bitOf(Resource::Pool);
    else if (const Api *Row = FindRow(Word))
      Settled |= D.ReleasesOnRequest ? 0 : Row->releases();
    else if (Word == "forget")
      Settled = ~Resources();
  }
  if (const Features Gone = Whole.Has & featuresOf(Settled))
    return {Whole.Has & ~Gone, Whole.Concerns & ~Gone};
  return Whole;
}

Vocabulary::Vocabulary(RowFinder FindRow, ArrayRef<Definition> Modelled)
    : FindRow(FindRow) {
  for (const Descriptor *Known : allDescriptors())
    for (const StringRef Name : Known->TypeNames)
      Words[Name] = {Known->Brings, Known->Brings};
  for (bool Grew = true; std::exchange(Grew, false);) {
    for (const Definition &D : Modelled) {
      const Bearing Brings = bearingOf(D);
      if (Brings == Bearing())
        continue;
      for (const StringRef Name : D.Names) {
        const Bearing Before = Words[Name];
        Grew |= (Words[Name] |= Brings) != Before;
      }
    }
  }
}

} // namespace gpu_tidy
