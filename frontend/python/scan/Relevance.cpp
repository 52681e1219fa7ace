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
  Features countedIn(const Script &S) const;

  const Script *Main;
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
    /// What it has to be parsed with, and what it gives its features to.
    std::vector<size_t> Uses = {}, Users = {};
  };

  static const Piece &pieceAt(Place At) {
    return At.first->pieces()[At.second];
  }
  size_t nodeFor(Place At);
  void link(size_t From, Place To);
  void follow(size_t From);
  void linkMethods();
  void spreadFeatures();

  Script &Main;
  DenseMap<StringRef, SmallVector<Place, 1>> ByName;
  std::vector<Place> Surrounding;
  DenseMap<Place, size_t> Positions;
  /// Main's pieces come first.
  std::vector<Node> Nodes;
};

} // namespace

Words::Words(ArrayRef<Script *> Needed) : Main(Needed.front()) {
  for (const Script *S : Needed) {
    MayUseCuda |= S->MayUseCuda;
    if (!S->Needs.empty())
      Libraries.push_back(S);
  }
}

/// What a library's words count for in \p S. The code under test answers for
/// its own use of them, and a conftest.py configures the whole run.
Features Words::countedIn(const Script &S) const {
  if (&S != Main && !S.Described && !(S.IsTestCode && Main->IsTestCode))
    return 0;
  return S.isConftest() ? ~Features{ChangesState} : ~Features{};
}

Features Words::of(const Script &S) const {
  Features Has = MayUseCuda ? S.mentions().Has : 0;
  for (const Script *Library : Libraries)
    Has |= countedIn(S) != 0 ? S.mentionsOf(*Library) & countedIn(S) : 0;
  return Has;
}

Features Words::of(const Script &S, const Piece &Part) const {
  Features Has = 0;
  if (MayUseCuda && S.mentions().Has != 0)
    for (const StringRef Word : Part.Words)
      Has |= S.featuresOfWord(Word).value_or(0);
  for (const Script *Library : Libraries)
    if (countedIn(S) != 0 && S.mentionsOf(*Library) != 0)
      for (const auto &[Phrase, Brings] : Library->Needs)
        if (Part.mentions(Phrase))
          Has |= Brings & countedIn(S);
  return Has;
}

Mentions::Mentions(ArrayRef<Script *> Needed, const Words &Bring)
    : Main(*Needed.front()) {
  for (Script *S : Needed) {
    for (const auto &[I, Each] : enumerate(S->pieces())) {
      for (const StringRef Name : Each.Names)
        if (!Each.Owner)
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
  linkMethods();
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
        if (Each.Owner == Named.second && Each.Is == Piece::Test)
          link(From, {Named.first, I});
    }
  }
  const ArrayRef All = In->pieces();
  const size_t Position = Nodes[From].Is.second;
  for (size_t I = Position + 1; I != All.size() && All[I].Owner == Position;
       ++I)
    if (All[I].Is == Piece::Method) {
      const size_t Method = nodeFor({In, I});
      Nodes[From].Uses.push_back(Method);
    }
  if (Own.Owner)
    link(From, {In, *Own.Owner});
  if (In == &Main && Own.Is != Piece::Import)
    for (const Place &Around : Surrounding)
      link(From, Around);
}

/// A method's name counts only once its class is in reach.
void Mentions::linkMethods() {
  DenseMap<StringRef, SmallVector<Place, 1>> Methods;
  for (const Node &Each : Nodes)
    if (const Piece &Own = pieceAt(Each.Is); Own.Owner)
      Methods[Own.Names.front()].push_back(Each.Is);
  for (size_t From = 0; From != Nodes.size() && !Methods.empty(); ++From)
    for (const StringRef Word : pieceAt(Nodes[From].Is).Words)
      if (const auto Found = Methods.find(Word); Found != Methods.end())
        for (const Place &Method : Found->second)
          link(From, Method);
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
