#include "frontend/cxx/scan/Library.h"
#include "frontend/Model.h"
#include "frontend/cxx/scan/Words.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace gpu_tidy::cxx {

using namespace weights;

static void addUnremovable(const Outline &File, std::vector<Definition> &Into) {
  for (const Chunk &C : File.Declarations)
    if (!C.IsRemovable)
      Into.push_back({&File, &C});
}

/// Adds up the library's part in all that \p Work reaches, until it passes \p
/// Limit.
size_t Library::weigh(std::vector<Definition> Work, size_t Limit,
                      bool StaysInside) {
  SmallPtrSet<const void *, 32> Reached;
  size_t Weight = 0;
  bool IsHopeless = false;
  for (size_t I = 0; I != Work.size() && Weight <= Limit && !IsHopeless; ++I) {
    const auto [File, Text] = Work[I];
    if (!Reached.insert(Text).second)
      continue;
    if (isLibrarys(File) && !Text->IsMacro) {
      Weight += Text->Weight;
      IsHopeless = StaysInside && Modelled.contains(File);
      if (Reached.insert(File).second)
        addUnremovable(*File, Work);
    }
    Seen.forEachUsed(*Text, [&](StringRef Name, const Definition &D) {
      // What a model stands in for costs nothing.
      if (Reached.contains(D.Text) ||
          (StaysInside && (!isLibrarys(D.File) || Modelled.contains(D.File))))
        return;
      IsHopeless |= !D.Text->IsMacro && !IsCheap.lookup_or(Name, true);
      Work.push_back(D);
    });
  }
  return IsHopeless ? Limit + 1 : Weight;
}

Library::Library(Plan &P, const Sight &Seen) : P(P), Seen(Seen) {
  size_t Weight = 0;
  std::vector<Definition> Roots;
  for (const Outline *File : P.LibraryHeaders)
    Weight += File->Weight;
  // A compile command asks for the real headers.
  P.Abridged.clear();
  if (P.Flags || Weight <= LargeReach)
    return;
  Headers.insert_range(P.LibraryHeaders);
  for (const Chunk &C : P.main().Declarations)
    Roots.push_back({&P.main(), &C});
  for (const Outline *File : P.LibraryHeaders)
    addUnremovable(*File, Roots);
  if (weigh(std::move(Roots), LargeReach, /*StaysInside=*/false) <=
      LargeReach) {
    Headers.clear();
    return;
  }
  P.Abridged = Headers;
  for (const auto &File : P.Files) {
    for (const Inclusion &Each : P.inclusionsOf(*File)) {
      if (!Each.Library || Each.Library->IsFollowed)
        continue;
      if (isLibrarys(Each.Header.get()))
        Modelled.insert(Each.Header.get());
      if (!Each.Header || isLibrarys(Each.Header.get()))
        P.Models.insert(Each.Library);
    }
  }
}

/// Whether \p D is an alias of a model's class, and is named like one. The
/// other definitions of that name would price it out.
bool Library::renamesModelled(StringRef Name, const Definition &D) const {
  const ArrayRef<StringRef> Words = D.Text->Mentions;
  return !isModelled(D) && D.Text->BodyEnd == 0 &&
         D.Text->Weight <= SmallDeclaration && is_contained(Words, "using") &&
         !is_contained(Words, "struct") && !is_contained(Words, "namespace") &&
         any_of(P.Models, [&](const Model *Each) {
           const auto IsModels = [&](StringRef Word) {
             return ModelWords::of(*Each).lookup(Word).Concerns != 0 ||
                    modelOfScope(SourceLanguage::Cxx, Word) == Each;
           };
           return IsModels(Name) && count_if(Words, IsModels) > 1;
         });
}

bool Library::admits(StringRef Name, const Definition &D) {
  if (D.Text->IsMacro || !isLibrarys(D.File) || renamesModelled(Name, D))
    return true;
  if (const auto Known = IsCheap.find(Name); Known != IsCheap.end())
    return Known->second;
  std::vector<Definition> Roots;
  Seen.forEachDefinition(Name, [&](const Definition &Each) {
    if (isLibrarys(Each.File))
      Roots.push_back(Each);
  });
  const bool Cheap =
      weigh(std::move(Roots), CheapReach, /*StaysInside=*/true) <= CheapReach;
  return IsCheap[Name] = Cheap;
}

bool Library::isSmallHelper(const Definition &D) {
  const auto [Slot, IsNew] = IsSmall.try_emplace(D.Text);
  if (!IsNew)
    return Slot->second;
  const size_t Limit = isLibrarys(D.File) ? SmallDeclaration : SmallHelper;
  SmallSetVector<const Chunk *, 16> Reached;
  Reached.insert(D.Text);
  size_t Weight = 0;
  for (size_t I = 0; I != Reached.size() && Weight <= Limit; ++I) {
    Weight += Reached[I]->Weight;
    Seen.forEachUsed(*Reached[I], [&](StringRef /*Name*/,
                                      const Definition &Used) {
      if (isLibrarys(Used.File) == isLibrarys(D.File) &&
          Used.File != &P.main() && !Used.Text->IsMacro && !isModelled(Used))
        Reached.insert(Used.Text);
    });
  }
  return Slot->second = Weight <= Limit;
}

/// Notes the includer through which the preprocessor first comes to each
/// header.
void Library::findWays(
    const Outline &From, bool MustBeSure,
    DenseMap<const Outline *, const Outline *> &Parents) const {
  for (const Inclusion &Each : P.inclusionsOf(From))
    if (Seen.Files.contains(Each.Header.get()) &&
        !(MustBeSure && Each.Directive->IsConditional) &&
        Parents.try_emplace(Each.Header.get(), &From).second)
      findWays(*Each.Header, MustBeSure, Parents);
}

void Library::dropSpareHeaders() {
  if (Headers.empty())
    return;
  DenseMap<const Outline *, const Outline *> First{{&P.main(), nullptr}},
      Sure = First;
  for (const auto &File : P.Files) {
    if (File.get() != &P.main() && !P.Linked.contains(File.get()))
      continue;
    findWays(*File, /*MustBeSure=*/false, First);
    findWays(*File, /*MustBeSure=*/true, Sure);
  }

  SetVector<const Outline *> Kept;
  DenseSet<StringRef> Wanted;
  SmallVector<StringRef> Work;
  const auto Want = [&](const auto &Names) {
    for (const StringRef Name : Names)
      if (Wanted.insert(Name).second)
        Work.push_back(Name);
  };
  for (const auto &File : P.Files) {
    if (!isLibrarys(File.get()) || !P.isMereMacros(*File))
      Kept.insert(File.get());
    for (const Chunk &C : File->Declarations)
      if (Kept.contains(File.get()) && P.Declared.contains(&C))
        Want(C.Mentions);
  }
  for (size_t Done = 0; Done != Kept.size() || !Work.empty();) {
    if (!Work.empty()) {
      const StringRef Name = Work.pop_back_val();
      Seen.forEachDefinition(Name, [&](const Definition &D) {
        if (!D.Text->IsMacro || D.Text->Defines.front() != Name)
          return;
        Kept.insert(D.File);
        Want(D.Text->Mentions);
      });
      continue;
    }
    const Outline *File = Kept[Done++];
    for (const Outline *Parent : {First.lookup(File), Sure.lookup(File)})
      if (Parent)
        Kept.insert(Parent);
    for (const Branch &B : File->Branches) {
      Want(B.Shuns);
      Want(make_first_range(B.Wants));
    }
  }

  for (const auto &File : P.Files)
    if (Kept.contains(File.get()))
      for (const Inclusion &Each : P.inclusionsOf(*File))
        if (isLibrarys(Each.Header.get()) && !Kept.contains(Each.Header.get()))
          P.Unread.insert(Each.Header.get());
  std::erase_if(P.Files,
                [&](const auto &File) { return !Kept.contains(File.get()); });
}

} // namespace gpu_tidy::cxx
