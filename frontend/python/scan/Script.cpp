#include "frontend/python/scan/Script.h"
#include "frontend/python/Names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace gpu_tidy::python {

static constexpr Features OfRaces = Forks | Launches | Copies | QueuesWork |
                                    CopiesAsynchronously | SharesWithHost;

std::vector<Need> needsOf(StringRef Model) {
  std::vector<Need> Needs;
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
    SmallVector<StringRef> Phrases;
    SplitString(Words, Phrases);
    for (const StringRef Phrase : Phrases)
      Needs.emplace_back(Phrase, Brings);
  }
  return Needs;
}

std::vector<StringRef> packagesOf(StringRef Model) {
  std::vector<StringRef> Packages;
  for (StringRef Line : split(Model, '\n'))
    if (Line.consume_front("# model: modules "))
      for (const StringRef Glob : split(Line, ' '))
        if (Glob.contains('.'))
          Packages.push_back(Glob.split('.').first);
  return Packages;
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
    for (const auto &[Phrase, Brings] : Library.Needs)
      if ((Brings & ~Slot->second) != 0 && holdsWord(Text, Phrase))
        Slot->second |= Brings;
  return Slot->second;
}

ArrayRef<Piece> Script::pieces() const {
  if (!Pieces)
    Pieces = outline(IsBuiltIn ? "" : StringRef(Text));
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
