#include "frontend/cxx/scan/Index.h"
#include "frontend/cxx/scan/Words.h"
#include <array>

using namespace llvm;

namespace gpu_tidy::cxx {

Index::Index() {
  for (const Api &Row : allApis())
    Definitions.try_emplace(Row.Name);
  for (const StringRef Word : vocabulary().words())
    Definitions.try_emplace(Word);
  append_range(Added, Definitions.keys());
}

void Index::add(const Outline &File) {
  for (const Chunk &C : concat<const Chunk>(File.Declarations, File.Macros)) {
    for (const StringRef Name : C.Defines) {
      const auto [Slot, IsNew] = Definitions.try_emplace(Name);
      if (IsNew)
        Added.push_back(Slot->getKey());
      if (Slot->second.empty() || Slot->second.back().Text != &C)
        Slot->second.push_back({&File, &C});
    }
  }
}

void Index::remove(const Outline &File) {
  for (const Chunk &C : concat<const Chunk>(File.Declarations, File.Macros))
    for (const StringRef Name : C.Defines)
      erase_if(Definitions[Name],
               [&](const Definition &D) { return D.File == &File; });
}

ArrayRef<Definition> Index::find(StringRef Name) const {
  const auto Found = Definitions.find(Name);
  return Found == Definitions.end() ? ArrayRef<Definition>() : Found->second;
}

/// By their first character.
using PieceTable = std::array<SmallVector<StringRef, 4>, 128>;

/// Walks \p Names as a trie. They are in order, and share their first \p
/// Spelled characters, which some pieces spell.
static void visitLonger(ArrayRef<StringRef> Names, size_t Spelled,
                        const PieceTable &Pieces,
                        DenseSet<std::pair<const StringRef *, size_t>> &Walked,
                        function_ref<void(StringRef)> Visit) {
  if (!Walked.insert({Names.data(), Spelled}).second)
    return;
  if (Names.front().size() == Spelled)
    Names.consume_front();
  while (!Names.empty()) {
    const char Next = Names.front()[Spelled];
    const ArrayRef Alike(Names.begin(),
                         partition_point(Names, [&](StringRef Name) {
                           return Name[Spelled] == Next;
                         }));
    Names = Names.drop_front(Alike.size());
    for (const StringRef Piece : Pieces[Next & 127]) {
      const auto *First = partition_point(
          Alike, [&](StringRef Name) { return Name.substr(Spelled) < Piece; });
      const auto *Last =
          std::partition_point(First, Alike.end(), [&](StringRef Name) {
            return Name.substr(Spelled).starts_with(Piece);
          });
      if (First == Last)
        continue;
      if (Spelled != 0 && First->size() == Spelled + Piece.size())
        Visit(*First);
      visitLonger({First, Last}, Spelled + Piece.size(), Pieces, Walked, Visit);
    }
  }
}

void Index::forEachPasted(const DenseSet<StringRef> &Pieces,
                          function_ref<void(StringRef)> Visit) {
  if (!Added.empty()) {
    sort(Added);
    std::vector<StringRef> Merged;
    std::merge(Names.begin(), Names.end(), Added.begin(), Added.end(),
               std::back_inserter(Merged));
    Names = std::move(Merged);
    Added.clear();
  }

  PieceTable Table;
  for (const StringRef Piece : Pieces)
    Table[Piece.front() & 127].push_back(Piece);
  DenseSet<std::pair<const StringRef *, size_t>> Walked;
  visitLonger(Names, 0, Table, Walked, Visit);
}

} // namespace gpu_tidy::cxx
