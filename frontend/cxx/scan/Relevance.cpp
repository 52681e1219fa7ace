/// \file
/// Follows mentions from declaration to declaration, to find which of them can
/// reach a modelled call and which others those depend on.

#include "frontend/cxx/scan/Library.h"
#include "frontend/cxx/scan/Plan.h"
#include "frontend/cxx/scan/Tokens.h"
#include "frontend/cxx/scan/Words.h"
#include "support/Files.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetOperations.h"

using namespace llvm;

namespace gpu_tidy::cxx {
namespace {

class MentionGraph {
public:
  MentionGraph(Plan &P, const Sight &Seen, Library &UnderTest);
  void run();
  std::vector<Symbol> undefinedCallees() const;
  void findDeclared();
  void findDependants(const StringSet<> &Named);

private:
  struct Vertex {
    Definition Is;
    Features Has, Concerns;
    SmallVector<unsigned, 4> Uses, UsedBy;
  };

  unsigned vertexOf(const Definition &D);
  void link(unsigned From, StringRef Name, const Definition &To);
  void linkPastedNames(unsigned From);
  void propagate();
  void findNamespaces();
  bool isSpareHelper(const Definition &D);
  bool admits(StringRef Name, const Definition &D, const Definition &User);

  Plan &P;
  const Sight &Seen;
  Library &UnderTest;
  DenseMap<StringRef, const Api *> Wrappers;
  DenseMap<const Chunk *, unsigned> Index;
  /// The first are the roots: the main file, and the tests in its headers.
  std::vector<Vertex> Vertices;
  size_t RootCount = 0;
};

} // namespace

MentionGraph::MentionGraph(Plan &P, const Sight &Seen, Library &UnderTest)
    : P(P), Seen(Seen), UnderTest(UnderTest) {
  for (const auto &[Name, Row] : P.Options.Wrappers)
    Wrappers[unqualified(Name)] = Row;
}

unsigned MentionGraph::vertexOf(const Definition &D) {
  const auto [Slot, IsNew] = Index.try_emplace(D.Text, Vertices.size());
  if (!IsNew)
    return Slot->second;
  Bearing Own = P.bearingOf(*D.File, *D.Text);
  for (const auto &[Name, Wrapped] : Wrappers)
    if (is_contained(D.Text->Mentions, Name))
      Own |= Bearing::of(*Wrapped);
  Vertices.push_back({D, Own.Has, Own.Concerns, {}, {}});
  return Slot->second;
}

bool MentionGraph::admits(StringRef Name, const Definition &D,
                          const Definition &User) {
  if (const auto *Link = P.Linked.find(D.File);
      Link != P.Linked.end() && D.File != User.File)
    return Link->second.Chosen.contains(D.Text);
  if (const auto *Link = P.Linked.find(User.File); Link != P.Linked.end()) {
    const bool IsSeen = Link->second.Sees->Files.contains(D.File) ||
                        D.Text->Export || !D.Text->IsLocal;
    if (!IsSeen || D.Text->IsTest)
      return false;
  }
  // A library does not depend on its tests.
  if (!User.Text->IsMacro && P.Abridged.contains(User.File))
    return P.Abridged.contains(D.File) && !UnderTest.isModelled(D);
  return UnderTest.admits(Name, D);
}

/// Beside a large library, a large helper that reaches no GPU call is as good
/// as unseen: its work is all in calls to the library.
bool MentionGraph::isSpareHelper(const Definition &D) {
  if (P.Abridged.empty() || D.Text->IsMacro || D.File == &P.main() ||
      P.Linked.contains(D.File))
    return false;
  const auto Reached = Index.find(D.Text);
  return (Reached == Index.end() || Vertices[Reached->second].Concerns == 0) &&
         !UnderTest.isSmallHelper(D);
}

void MentionGraph::link(unsigned From, StringRef Name, const Definition &To) {
  if (!admits(Name, To, Vertices[From].Is))
    return;
  const unsigned Used = vertexOf(To);
  Vertices[From].Uses.push_back(Used);
  Vertices[Used].UsedBy.push_back(From);
}

/// Where a macro pastes tokens, any name that can be put together from those
/// in sight may be meant.
void MentionGraph::linkPastedNames(unsigned From) {
  SmallSetVector<const Chunk *, 8> InSight;
  bool Pastes = false;
  InSight.insert(Vertices[From].Is.Text);
  for (size_t I = 0; I != InSight.size(); ++I)
    Seen.forEachUsed(*InSight[I], [&](StringRef /*Name*/, const Definition &D) {
      // The macros of a large library run deep, and paste names of its own.
      if (D.Text->IsMacro && P.Abridged.contains(D.File))
        Pastes |= !D.Text->IsObjectMacro;
      else if (D.Text->IsMacro)
        InSight.insert(D.Text);
    });
  if (!Pastes && none_of(InSight, [](const Chunk *C) { return C->Pastes; }))
    return;

  DenseSet<StringRef> Pieces;
  for (const Chunk *C : InSight)
    Pieces.insert_range(C->Mentions);
  Seen.All.forEachPasted(Pieces, [&](StringRef Name) {
    const Api *Wrapped = Wrappers.lookup(Name);
    const Bearing Brings = Wrapped ? Bearing::of(*Wrapped) : P.bearingOf(Name);
    if (const Api *Row = findApi(Name))
      P.Apis.insert(Row->Name);
    Vertices[From].Has |= Brings.Has;
    Vertices[From].Concerns |= Brings.Concerns;
    Seen.forEachDefinition(Name,
                           [&](const Definition &D) { link(From, Name, D); });
  });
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

void MentionGraph::findNamespaces() {
  for (const std::shared_ptr<const Outline> &File : P.Files) {
    if (!P.isMereMacros(*File))
      P.Namespaces.insert_range(File->Namespaces);
    for (const Chunk &Macro : File->Macros)
      if (P.Declared.contains(&Macro) &&
          is_contained(Macro.Mentions, "namespace"))
        P.Namespaces.insert_range(Macro.Mentions);
  }
}

void MentionGraph::findDeclared() {
  std::vector<Definition> Work;
  const auto Keep = [&](const Definition &D) {
    if (P.Declared.insert(D.Text).second)
      Work.push_back(D);
  };
  const auto Supply = [&](const Outline &File) {
    if (!P.Supplying.insert(&File).second)
      return;
    for (const Chunk &C : File.Declarations)
      if (!C.IsRemovable &&
          !(C.IsSelfContained &&
            (P.Linked.contains(&File) || isSpareHelper({&File, &C}))))
        Keep({&File, &C});
  };
  for (const Vertex &V : Vertices)
    if (P.Needed.contains(V.Is.Text))
      Keep(V.Is);
  for (const std::shared_ptr<const Outline> &File : P.Files)
    if (P.Abridged.empty() || File == P.Files.front() ||
        (!P.Abridged.contains(File.get()) &&
         any_of(File->Declarations,
                [](const Chunk &C) { return !C.IsSelfContained; })))
      Supply(*File);
  // A fix checks that the cap's names are declared.
  for (const RawToken &Word : lex(P.Options.FixValue))
    Seen.forEachDefinition(Word.Text, [&](const Definition &D) {
      if (UnderTest.admits(Word.Text, D))
        Keep(D);
    });

  while (!Work.empty()) {
    const Definition User = Work.back();
    Work.pop_back();
    if (!User.Text->IsMacro)
      Supply(*User.File);
    for (const StringRef Name :
         make_filter_range(User.Text->Mentions, findApi)) {
      P.Apis.insert(Name);
      const StringRef Text =
          User.File->Text->getBuffer().slice(User.Text->Begin, User.Text->End);
      if (is_contained(User.Text->Mentions, "decltype") &&
          (Text.contains(("(" + Name + ")").str()) ||
           Text.contains(("(&" + Name + ")").str())))
        P.TypedApis.insert(Name);
    }
    Seen.forEachUsed(
        *User.Text,
        [&](StringRef Name, const Definition &D) {
          const bool IsAdmitted = admits(Name, D, User) && !isSpareHelper(D);
          if (IsAdmitted)
            Keep(D);
          // A macro's other names are guesses.
          if (!P.Abridged.empty() &&
              (!D.Text->IsMacro || D.Text->Defines.front() == Name ||
               !P.Abridged.contains(D.File)))
            (IsAdmitted ? P.Supplied : P.Omitted).insert(Name);
        },
        P.Needed.contains(User.Text) ? SIZE_MAX : User.Text->InHead);
  }
  for (const Model *Each : P.Models) {
    const Outline &Read = ModelWords::of(*Each).outline();
    for (const Chunk &C : Read.Declarations)
      P.Supplied.insert_range(C.Defines);
    P.Namespaces.insert_range(Read.Namespaces);
  }
  set_subtract(P.Omitted, P.Supplied);
  if (!P.Abridged.empty())
    findNamespaces();
}

void MentionGraph::run() {
  for (const std::shared_ptr<const Outline> &File : P.Files)
    if (File == P.Files.front() || File->HoldsTests)
      for (const Chunk &C : File->Declarations)
        if (File == P.Files.front() || (C.IsTest && !P.isReadInPart(*File)))
          vertexOf({File.get(), &C});
  RootCount = Vertices.size();
  SmallVector<unsigned> Work;
  for (const auto &[File, Link] : P.Linked)
    for (const Chunk &C : File->Declarations)
      if (C.SurroundsTests && Link.Chosen.contains(&C))
        Work.push_back(vertexOf({File, &C}));
  for (unsigned I = 0; I != Vertices.size(); ++I) {
    const auto [File, Text] = Vertices[I].Is;
    Seen.forEachUsed(
        *Text, [&](StringRef Name, const Definition &D) { link(I, Name, D); });
    if (!Text->IsMacro && !P.Abridged.contains(File))
      linkPastedNames(I);
  }
  propagate();

  // An audit of the markers needs every check's findings.
  const bool Audits = (P.Options.concerns() & HasMarker) != 0 &&
                      P.main().Text->getBuffer().contains("-ok");
  P.Matters = Audits;
  P.Needed.clear();
  for (const auto &[I, V] :
       enumerate(ArrayRef(Vertices).take_front(RootCount))) {
    P.Matters |= P.Options.matters(V.Has);
    // A release alone finds nothing, but may excuse what another test keeps.
    if (Audits || P.Options.matters(V.Concerns))
      Work.push_back(I);
  }
  while (!Work.empty()) {
    const Vertex &V = Vertices[Work.pop_back_val()];
    if (!isSpareHelper(V.Is) && P.Needed.insert(V.Is.Text).second)
      Work.append(V.Uses);
  }
  for (const Vertex &V : Vertices) {
    if (V.Concerns == 0)
      continue;
    P.LeadToCalls.insert(V.Is.Text);
    for (const StringRef Name : V.Is.Text->Defines)
      P.Concerns[Name] |= V.Concerns;
  }
}

std::vector<Symbol> MentionGraph::undefinedCallees() const {
  DenseSet<Symbol::Key> Settled;
  DenseMap<StringRef, SmallVector<std::pair<const Chunk *, Symbol>, 1>>
      Declared;
  for (const Vertex &V : Vertices) {
    // A header's template leaves the plain overloads of its name undefined.
    if (V.Is.Text->Export &&
        !(V.Is.Text->IsFunctionTemplate && isHeader(V.Is.File->Path)))
      Settled.insert(V.Is.Text->Export->key());
    for (const Symbol &Each : V.Is.Text->Imports)
      Declared[Each.Name].emplace_back(V.Is.Text, Each);
  }
  std::vector<Symbol> Called;
  for (const Vertex &V :
       ArrayRef(Vertices).take_front(Declared.empty() ? 0 : Vertices.size()))
    for (const StringRef Name : V.Is.Text->Mentions)
      if (const auto Found = Declared.find(Name);
          Found != Declared.end() && !findApi(Name))
        for (const auto &[In, Each] : Found->second)
          if ((Each.IsImplicit || In != V.Is.Text) &&
              Settled.insert(Each.key()).second)
            Called.push_back(Each);
  return Called;
}

void MentionGraph::findDependants(const StringSet<> &Named) {
  for (const Vertex &V : Vertices)
    append_range(P.Users[V.Is.Text], map_range(V.UsedBy, [&](unsigned User) {
                   return Vertices[User].Is.Text;
                 }));
  DenseSet<StringRef> Macros;
  for (const std::shared_ptr<const Outline> &File : drop_begin(P.Files)) {
    if (!Named.contains(File->Path))
      continue;
    P.addDependants(*File, 0, ~0U, P.DependOnNamed);
    for (const Chunk &Macro : File->Macros)
      Macros.insert(Macro.Defines.front());
  }
  const auto IsTheirs = [&](StringRef Name) { return Macros.contains(Name); };
  for (const std::shared_ptr<const Outline> &File : P.Files)
    for (const Branch &B : File->Branches)
      if (any_of(B.Shuns, IsTheirs) ||
          any_of(make_first_range(B.Wants), IsTheirs))
        P.addDependants(*File, B.Begin, B.End, P.DependOnNamed);
  P.NamedMatter =
      any_of(ArrayRef(Vertices).take_front(RootCount), [&](const Vertex &V) {
        return P.DependOnNamed.contains(V.Is.Text) && P.Options.matters(V.Has);
      });
}

void findWhatMatters(Plan &P, const Sight &Seen, const StringSet<> &Named,
                     bool IsAlwaysParsed,
                     function_ref<bool(ArrayRef<Symbol>)> Link) {
  constexpr unsigned LongestChain = 6;
  for (unsigned Round = 0;; ++Round) {
    Library UnderTest(P, Seen);
    MentionGraph Graph(P, Seen, UnderTest);
    Graph.run();
    if (Round != LongestChain && Link(Graph.undefinedCallees()))
      continue;
    if (P.Matters || IsAlwaysParsed) {
      Graph.findDeclared();
      Graph.findDependants(Named);
      UnderTest.dropSpareHeaders();
    }
    return;
  }
}

} // namespace gpu_tidy::cxx
