#include "frontend/python/scan/Relevance.h"
#include "frontend/python/Names.h"

using namespace llvm;

namespace gpu_tidy::python {

namespace {

/// What the words of one file and of those that it needs may bring.
class Words {
public:
  explicit Words(ArrayRef<Script *> Needed);
  Features of(const Script &S) const;
  Features of(const Script &S, const Piece &Part) const;

private:
  bool MayUseCuda = false;
  /// The library models among them.
  SmallVector<const Script *> Libraries;
};

/// The pieces that a file's own can reach, by the names that they mention.
class Mentions {
public:
  Mentions(ArrayRef<Script *> Needed, const Words &Bring);
  PieceList neededFor(const UnitOptions &Options) const;

private:
  using Place = std::pair<Script *, size_t>;
  struct Node {
    Place Is;
    Features Has = 0;
    std::vector<size_t> Uses = {}, Users = {};
  };

  static const Piece &pieceAt(Place At) {
    return At.first->pieces()[At.second];
  }
  size_t nodeFor(Place At);
  void link(size_t From, Place To);
  void follow(size_t From);
  void spreadFeatures();

  Script &Main;
  DenseMap<StringRef, SmallVector<Place, 1>> ByName;
  std::vector<Place> Surrounding;
  DenseMap<Place, size_t> Positions;
  /// Main's pieces come first.
  std::vector<Node> Nodes;
};

} // namespace

Words::Words(ArrayRef<Script *> Needed) {
  for (const Script *S : Needed) {
    MayUseCuda |= S->MayUseCuda;
    if (!S->Needs.empty())
      Libraries.push_back(S);
  }
}

/// A conftest.py configures the whole run, and so owes no setting back.
static Features countedIn(const Script &S) {
  return S.isConftest() ? ~Features{ChangesState} : ~Features{};
}

Features Words::of(const Script &S) const {
  Features Has = MayUseCuda ? S.mentions().Has : 0;
  for (const Script *Library : Libraries)
    Has |= S.mentionsOf(*Library) & countedIn(S);
  return Has;
}

Features Words::of(const Script &S, const Piece &Part) const {
  Features Has = 0;
  if (MayUseCuda && S.mentions().Has != 0)
    for (const StringRef Word : Part.Words)
      Has |= S.featuresOfWord(Word).value_or(0);
  for (const Script *Library : Libraries)
    if (S.mentionsOf(*Library) != 0)
      for (const StringRef Word : Part.Words)
        Has |= Library->Needs.lookup(Word) & countedIn(S);
  return Has;
}

Mentions::Mentions(ArrayRef<Script *> Needed, const Words &Bring)
    : Main(*Needed.front()) {
  for (Script *S : Needed) {
    for (const auto &[I, Each] : enumerate(S->pieces())) {
      for (const StringRef Name : Each.Names)
        ByName[Name].emplace_back(S, I);
      if (Each.SurroundsTests)
        Surrounding.emplace_back(S, I);
    }
  }
  for (size_t I = 0; I != Main.pieces().size(); ++I)
    nodeFor({&Main, I});
  // Following a node adds more.
  for (size_t I = 0; I != Nodes.size(); ++I) {
    Nodes[I].Has = Bring.of(*Nodes[I].Is.first, pieceAt(Nodes[I].Is));
    follow(I);
  }
  spreadFeatures();
}

size_t Mentions::nodeFor(Place At) {
  const auto [Slot, IsNew] = Positions.try_emplace(At, Nodes.size());
  if (IsNew)
    Nodes.push_back({At});
  return Slot->second;
}

void Mentions::link(size_t From, Place To) {
  const size_t Used = nodeFor(To);
  Nodes[From].Uses.push_back(Used);
  Nodes[Used].Users.push_back(From);
}

void Mentions::follow(size_t From) {
  Script *const In = Nodes[From].Is.first;
  const Piece &Own = pieceAt(Nodes[From].Is);
  for (const StringRef Word : Own.Words) {
    const auto Found = ByName.find(Word);
    if (Found == ByName.end())
      continue;
    for (const Place &Named : Found->second) {
      link(From, Named);
      if (!is_contained(Own.Bases, Word))
        continue;
      // A class runs its bases' tests too.
      for (const auto &[I, Each] : enumerate(Named.first->pieces()))
        if (Each.Owner == Named.second)
          link(From, {Named.first, I});
    }
  }
  if (Own.Owner)
    link(From, {In, *Own.Owner});
  if (In == &Main && Own.Is != Piece::Import)
    for (const Place &Around : Surrounding)
      link(From, Around);
}

void Mentions::spreadFeatures() {
  std::vector<size_t> Changed;
  for (const auto &[I, Each] : enumerate(Nodes))
    if (Each.Has != 0)
      Changed.push_back(I);
  while (!Changed.empty()) {
    const Node &Used = Nodes[Changed.back()];
    Changed.pop_back();
    for (const size_t User : Used.Users)
      if (const Features New = Used.Has & ~Nodes[User].Has) {
        Nodes[User].Has |= New;
        Changed.push_back(User);
      }
  }
}

PieceList Mentions::neededFor(const UnitOptions &Options) const {
  SetVector<size_t> Kept;
  const ArrayRef Own = Main.pieces();
  // The module's statements run as one.
  Features OfModule = 0;
  for (size_t I = 0; I != Own.size(); ++I)
    OfModule |= Own[I].Is == Piece::Statement ? Nodes[I].Has : 0;
  for (size_t I = 0; I != Own.size(); ++I)
    if (Options.matters(Own[I].Is == Piece::Statement ? OfModule
                                                      : Nodes[I].Has))
      Kept.insert(I);
  // What a file may leave behind depends on whether it holds tests.
  const auto IsTest = [&](size_t I) { return Own[I].Is == Piece::Test; };
  for (size_t I = 0; I != Own.size() && !Kept.empty(); ++I)
    if (IsTest(I) && none_of(Kept, IsTest))
      Kept.insert(I);
  for (size_t I = 0; I != Kept.size(); ++I)
    Kept.insert_range(Nodes[Kept[I]].Uses);
  PieceList Places;
  for (const size_t I : Kept)
    Places.push_back(Nodes[I].Is);
  return Places;
}

static Features featuresOf(ArrayRef<Script *> Needed, const Words &Bring) {
  Features Has = 0;
  for (const Script *S : Needed)
    Has |= Bring.of(*S);
  return Has;
}

PieceList piecesThatMatter(ArrayRef<Script *> Needed,
                           const UnitOptions &Options) {
  const Words Bring(Needed);
  return Options.matters(featuresOf(Needed, Bring))
             ? Mentions(Needed, Bring).neededFor(Options)
             : PieceList();
}

bool needsAllCode(ArrayRef<Script *> Needed, const UnitOptions &Options) {
  return (Options.concerns() & HasMarker) != 0 &&
         featuresOf(Needed, Words(Needed)) != 0 &&
         any_of(Needed, [](const Script *S) {
           return !S->Described && StringRef(S->Text).contains("-ok");
         });
}

} // namespace gpu_tidy::python
