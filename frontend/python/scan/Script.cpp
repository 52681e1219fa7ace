#include "frontend/python/scan/Script.h"
#include "frontend/python/Names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace gpu_tidy::python {

static constexpr Features OfRaces = Forks | Launches | Copies | QueuesWork |
                                    CopiesAsynchronously | SharesWithHost;

StringMap<Features> needsOf(StringRef Model) {
  StringMap<Features> Needs;
  for (StringRef Line : split(Model, '\n')) {
    if (!Line.consume_front("# needs "))
      continue;
    const auto [Kind, Words] = Line.split(':');
    const Features Brings = StringSwitch<Features>(Kind)
                                .Case("race", OfRaces)
                                .Case("process", shareIntrinsic().features())
                                .Case("state", ChangesState)
                                .Case("device", SetsDevice)
                                .Default(0);
    forEachWord(Words, [&](StringRef Word) { Needs[Word] |= Brings; });
  }
  return Needs;
}

std::optional<Features> Script::featuresOfWord(StringRef Word) const {
  if (Described && (Word == "set_setting" || Word == "setting"))
    return ChangesState;
  if (Described && is_contained({"reads", "uses", "writes"}, Word))
    return Launches | CopiesAsynchronously;
  return featuresOfName(Word, HasPlainWords);
}

const Script::Mentions &Script::mentions() const {
  if (Mentioned)
    return *Mentioned;
  Mentions &Found = Mentioned.emplace(Mentions{});
  const StringRef All = IsBuiltIn ? "" : StringRef(Text);
  // Words such as "allocate" mean something only beside their own package.
  HasPlainWords = Described || (ImportsCuda && (All.contains("cuda.core") ||
                                                All.contains("import core") ||
                                                All.contains("_v2")));
  forEachWord(All, [&](StringRef Word) {
    const std::optional<Features> Brings = featuresOfWord(Word);
    if (Brings && !Found.First)
      Found.First = Word.data() - All.data();
    Found.Has |= Brings.value_or(0);
  });
  return Found;
}

Features Script::mentionsOf(const Script &Library) const {
  const auto [Slot, IsNew] = ByLibrary.try_emplace(&Library);
  if (IsNew && !IsBuiltIn)
    for (const auto &Needed : Library.Needs)
      if ((Needed.second & ~Slot->second) != 0 &&
          holdsWord(Text, Needed.getKey()))
        Slot->second |= Needed.second;
  return Slot->second;
}

ArrayRef<Piece> Script::pieces() const {
  if (!Pieces) {
    // The outline knows no line that ends in a carriage return alone.
    const bool IsPlain =
        StringRef(Text).count('\r') == StringRef(Text).count("\r\n");
    Pieces = outline(IsBuiltIn || !IsPlain ? "" : StringRef(Text));
    if (!IsPlain)
      forEachWord(Text, [Whole = &Pieces->emplace_back()](StringRef Word) {
        Whole->Words.push_back(Word);
        Whole->Names.push_back(Word);
      });
  }
  return *Pieces;
}

std::vector<std::pair<unsigned, unsigned>> Script::unwantedLines() const {
  std::vector<std::pair<unsigned, unsigned>> Lines;
  if (IsWantedWhole || Described)
    return Lines;
  for (const auto &[I, Each] : enumerate(pieces()))
    if (Each.Is > Piece::Import && !Wanted.contains(I) &&
        (!Each.Owner || Wanted.contains(*Each.Owner)))
      Lines.emplace_back(Each.FirstLine, Each.LastLine);
  return Lines;
}

} // namespace gpu_tidy::python
