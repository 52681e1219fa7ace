/// \file
/// Follows mentions from declaration to declaration, to find which of them can
/// reach a modelled call and which others those depend on.

#include "frontend/cxx/scan/Plan.h"
#include "frontend/cxx/scan/Tokens.h"
#include "frontend/cxx/scan/Words.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace gpu_tidy::cxx {
namespace {

class MentionGraph {
public:
  explicit MentionGraph(Plan &P);
  void run();
  void findDependants(const StringSet<> &Named);

private:
  struct Vertex {
    const Chunk *Text;
    Features Has, Concerns;
    SmallVector<unsigned, 4> Uses, UsedBy;
  };

  unsigned vertexOf(const Chunk &C);
  void link(unsigned From, StringRef Name);
  void linkPastedNames(unsigned From);
  void propagate();
  void findDeclared();

  Plan &P;
  DenseMap<StringRef, const Api *> Wrappers;
  DenseMap<StringRef, SmallVector<const Chunk *, 1>> Definitions;
  DenseMap<const Chunk *, unsigned> Index;
  std::vector<Vertex> Vertices;
  bool AnyMacroPastes = false;
  /// Every name that leads somewhere, sorted. Made only if tokens are pasted.
  std::vector<StringRef> Targets;
};

} // namespace

MentionGraph::MentionGraph(Plan &P) : P(P) {
  for (const auto &[Name, Row] : P.Options.Wrappers)
    Wrappers[unqualified(Name)] = Row;
  for (const std::shared_ptr<const Outline> &File : P.Files) {
    for (const Chunk &C :
         concat<const Chunk>(File->Declarations, File->Macros)) {
      AnyMacroPastes |= C.Pastes;
      for (const StringRef Name : C.Defines)
        Definitions[Name].push_back(&C);
    }
  }
}

unsigned MentionGraph::vertexOf(const Chunk &C) {
  const auto [Slot, IsNew] = Index.try_emplace(&C, Vertices.size());
  if (IsNew)
    Vertices.push_back({&C, C.bearing().Has, C.bearing().Concerns, {}, {}});
  return Slot->second;
}

void MentionGraph::link(unsigned From, StringRef Name) {
  if (const Api *Wrapped = Wrappers.lookup(Name)) {
    Vertices[From].Has |= Wrapped->features();
    Vertices[From].Concerns |= Wrapped->concerns();
  }
  const auto Found = Definitions.find(Name);
  if (Found == Definitions.end())
    return;
  for (const Chunk *Definition : Found->second) {
    const unsigned To = vertexOf(*Definition);
    Vertices[From].Uses.push_back(To);
    Vertices[To].UsedBy.push_back(From);
  }
}

static bool isMadeOf(StringRef Name, const DenseSet<StringRef> &Pieces) {
  SmallVector<bool, 64> Reached(Name.size() + 1, false);
  Reached[0] = true;
  for (size_t Begin = 0; Begin != Name.size(); ++Begin)
    for (size_t End = Begin + 1; Reached[Begin] && End <= Name.size(); ++End)
      Reached[End] |= Pieces.contains(Name.slice(Begin, End));
  return Reached.back();
}

/// Where a macro pastes tokens, any name that can be put together from those
/// in sight may be meant.
void MentionGraph::linkPastedNames(unsigned From) {
  SmallSetVector<const Chunk *, 8> InSight;
  InSight.insert(Vertices[From].Text);
  for (size_t I = 0; I != InSight.size(); ++I)
    for (const StringRef Name : InSight[I]->Mentions)
      if (const auto Found = Definitions.find(Name); Found != Definitions.end())
        InSight.insert_range(make_filter_range(
            Found->second, [](const Chunk *C) { return C->IsMacro; }));
  if (none_of(InSight, [](const Chunk *C) { return C->Pastes; }))
    return;

  if (Targets.empty()) {
    append_range(Targets, Definitions.keys());
    for (const Api &Row : allApis())
      Targets.emplace_back(Row.Name);
    append_range(Targets, vocabulary().words());
    sort(Targets);
  }
  DenseSet<StringRef> Pieces;
  for (const Chunk *C : InSight)
    Pieces.insert_range(C->Mentions);
  for (const StringRef First : Pieces) {
    for (auto It = upper_bound(Targets, First);
         It != Targets.end() && It->starts_with(First); ++It) {
      if (!isMadeOf(It->drop_front(First.size()), Pieces))
        continue;
      Vertices[From].Has |= vocabulary().lookup(*It).Has;
      Vertices[From].Concerns |= vocabulary().lookup(*It).Concerns;
      link(From, *It);
    }
  }
}

void MentionGraph::propagate() {
  auto Work = to_vector(seq<unsigned>(Vertices.size()));
  while (!Work.empty()) {
    const Vertex &Used = Vertices[Work.pop_back_val()];
    for (const unsigned User : Used.UsedBy) {
      Vertex &V = Vertices[User];
      if ((Used.Has & ~V.Has) != 0 || (Used.Concerns & ~V.Concerns) != 0)
        Work.push_back(User);
      V.Has |= Used.Has;
      V.Concerns |= Used.Concerns;
    }
  }
}

void MentionGraph::findDeclared() {
  P.Declared = P.Needed;
  SmallVector<const Chunk *> Work;
  const auto Keep = [&](const Chunk *C) {
    if (P.Declared.insert(C).second)
      Work.push_back(C);
  };
  for (const std::shared_ptr<const Outline> &File : P.Files)
    for (const Chunk &C : File->Declarations)
      if (!C.IsRemovable)
        Keep(&C);
  // A fix checks that the cap's names are declared.
  for (const RawToken &Word : lex(P.Options.FixValue))
    for_each(Definitions.lookup(Word.Text), Keep);
  DenseSet<StringRef> Seen;
  while (!Work.empty())
    for (const StringRef Name : Work.pop_back_val()->Mentions)
      if (Seen.insert(Name).second)
        for_each(Definitions.lookup(Name), Keep);
}

void MentionGraph::run() {
  for (const Chunk &C : P.main().Declarations)
    vertexOf(C);
  const size_t InMain = Vertices.size();
  for (unsigned I = 0; I != Vertices.size(); ++I) {
    for (const StringRef Name : Vertices[I].Text->Mentions)
      link(I, Name);
    if (AnyMacroPastes && !Vertices[I].Text->IsMacro)
      linkPastedNames(I);
  }
  propagate();

  // An audit of the markers needs every check's findings.
  const bool Audits = (P.Options.concerns() & HasMarker) != 0 &&
                      P.main().Text->getBuffer().contains("-ok");
  P.Matters = Audits;
  SmallVector<unsigned> Work;
  for (const auto &[I, V] : enumerate(ArrayRef(Vertices).take_front(InMain))) {
    P.Matters |= P.Options.matters(V.Has);
    // A release alone finds nothing, but may excuse what another test keeps.
    if (Audits || P.Options.matters(V.Concerns))
      Work.push_back(I);
  }
  while (!Work.empty()) {
    const Vertex &V = Vertices[Work.pop_back_val()];
    if (P.Needed.insert(V.Text).second)
      Work.append(V.Uses);
  }
  for (const Vertex &V : Vertices)
    if (V.Concerns != 0)
      for (const StringRef Name : V.Text->Defines)
        P.Concerns[Name] |= V.Concerns;
  if (P.Matters)
    findDeclared();
}

void MentionGraph::findDependants(const StringSet<> &Named) {
  SmallVector<unsigned> Work;
  const auto Add = [&](const Chunk &C) {
    if (Index.contains(&C) && P.DependOnNamed.insert(&C).second)
      Work.push_back(Index.at(&C));
  };
  DenseSet<StringRef> Macros;
  for (const std::shared_ptr<const Outline> &File : drop_begin(P.Files)) {
    if (!Named.contains(File->Path))
      continue;
    for_each(concat<const Chunk>(File->Declarations, File->Macros), Add);
    for (const Chunk &Macro : File->Macros)
      Macros.insert(Macro.Defines.front());
  }
  const auto IsTheirs = [&](StringRef Name) { return Macros.contains(Name); };
  for (const std::shared_ptr<const Outline> &File : P.Files)
    for (const Branch &B : File->Branches)
      if (any_of(B.Shuns, IsTheirs) ||
          any_of(make_first_range(B.Wants), IsTheirs))
        for (const Chunk &C :
             concat<const Chunk>(File->Declarations, File->Macros))
          if (C.Begin < B.End && B.Begin < C.End)
            Add(C);
  while (!Work.empty())
    for (const unsigned User : Vertices[Work.pop_back_val()].UsedBy)
      Add(*Vertices[User].Text);
  P.NamedMatter = any_of(P.main().Declarations, [&](const Chunk &C) {
    return P.DependOnNamed.contains(&C) &&
           P.Options.matters(Vertices[Index.at(&C)].Has);
  });
}

void findWhatMatters(Plan &P, const StringSet<> &Named) {
  MentionGraph Graph(P);
  Graph.run();
  if (P.Matters)
    Graph.findDependants(Named);
}

} // namespace gpu_tidy::cxx
