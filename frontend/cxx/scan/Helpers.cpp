#include "frontend/cxx/scan/Library.h"
#include "frontend/cxx/scan/Planner.h"
#include "support/Files.h"

using namespace llvm;

namespace gpu_tidy::cxx {

const Helpers::Source *Helpers::sourceAt(StringRef Path) {
  const auto [Slot, IsNew] = Sources.try_emplace(Path);
  if (!IsNew)
    return Slot->second.get();
  // What cannot be read is unseen code, and is reported where it is linted.
  const auto File = expectedToOptional(Plans.keep(Path));
  if (!File)
    return nullptr;
  auto Read = std::make_unique<Source>(Plan(), Sight(Plans.Defined));
  Read->Alone.Files.push_back(*File);
  if (!errorToBool(Plans.addHeaders(Read->Alone, 0, Read->Sees)) &&
      all_of(Read->Alone.Files,
             [](const auto &Part) { return Part->Problem.empty(); }))
    Slot->second = std::move(Read);
  return Slot->second.get();
}

Helpers::Cost Helpers::costOf(const Source &In, const Chunk &Definition) {
  const auto [Slot, IsNew] = Costs.try_emplace(&Definition);
  Cost &Whole = Slot->second;
  SmallSetVector<const Chunk *, 16> Reached;
  Reached.insert(&Definition);
  if (IsNew)
    Whole.Concerns = In.Alone.bearingOf(In.Alone.main(), Definition).Concerns;
  for (size_t I = 0;
       IsNew && I != Reached.size() && Whole.Weight <= weights::LargeReach;
       ++I) {
    const Chunk &C = *Reached[I];
    Whole.Weight += C.IsMacro ? 0 : C.Weight;
    In.Sees.forEachUsed(C, [&](StringRef Name, const cxx::Definition &D) {
      // Its own prototype is no further call.
      Whole.CallsFurther |=
          !D.Text->Imports.empty() && !is_contained(Definition.Defines, Name);
      if (!D.Text->IsTest && Reached.insert(D.Text))
        Whole.Concerns |= In.Alone.bearingOf(*D.File, *D.Text).Concerns;
    });
  }
  return Whole;
}

bool Helpers::isCheap(const Source &In, const Chunk &Definition,
                      const UnitOptions &Options) {
  const Cost Own = costOf(In, Definition);
  if (Own.Weight <= weights::SmallDeclaration ||
      Own.Weight > weights::LargeReach)
    return Own.Weight <= weights::SmallDeclaration;
  // What includes the tests' headers serves the tests, wherever it lies.
  if (none_of(In.Alone.Files, [&](const std::shared_ptr<const Outline> &File) {
        return Options.isTestPath(File->Path, Project.Root);
      }))
    return Own.Concerns != 0 && Own.Weight <= weights::CheapReach;
  return Own.Concerns != 0 || Own.CallsFurther ||
         Own.Weight <= weights::SmallHelper;
}

bool Helpers::isAffordable(const Plan &P, const Sight &Seen, const Source &In,
                           const Chunk &Definition) {
  const Outline &File = In.Alone.main();
  if (languageOf(P.main().Path) == Language::C &&
      languageOf(File.Path) != Language::C)
    return false;
  // A test that is read whole must not come to be abridged for its helper's
  // sake.
  size_t NewHeaders = 0;
  for (const auto &Header : drop_begin(In.Alone.Files))
    if (P.Abridged.empty() && !Seen.Files.contains(Header.get()))
      NewHeaders += Header->Weight;
  return isCheap(In, Definition, P.Options) &&
         NewHeaders <= weights::LargeReach;
}

bool Helpers::add(Plan &P, Sight &Seen, const Source &In,
                  const Chunk &Definition) {
  const std::shared_ptr<const Outline> &File = In.Alone.Files.front();
  if (!P.Linked.contains(File.get())) {
    P.Files.push_back(File);
    // Each of them was read for the source alone.
    consumeError(Plans.addHeaders(P, P.Files.size() - 1, Seen));
  }
  LinkedSource &Link = P.Linked[File.get()];
  Link.Sees = &In.Sees;
  return Link.Chosen.insert(&Definition).second;
}

/// Whether the sources share out a name's overloads, and are no alternatives:
/// together they have one definition for each prototype.
bool Helpers::areOverloads(ArrayRef<StringRef> Paths, const Sight &Seen,
                           const Symbol &Wanted) {
  const auto IsWanted = [&](const Symbol &S) {
    return S.key() == Wanted.key();
  };
  ptrdiff_t Undefined = 0;
  Seen.forEachDefinition(Wanted.Name, [&](const Definition &D) {
    Undefined += count_if(D.Text->Imports, IsWanted);
  });
  if (std::cmp_less(Undefined, Paths.size()))
    return false;
  for (const StringRef Path : Paths) {
    const Source *In = sourceAt(Path);
    if (!In)
      return false;
    Undefined -= count_if(In->Alone.main().Declarations, [&](const Chunk &C) {
      return C.Export && IsWanted(*C.Export);
    });
  }
  return Undefined == 0;
}

bool Helpers::linkDefinition(Plan &P, Sight &Seen, const Symbol &Wanted) {
  StringRef Header;
  Seen.forEachDefinition(Wanted.Name, [&](const Definition &D) {
    if (any_of(D.Text->Imports,
               [&](const Symbol &S) { return S.key() == Wanted.key(); }))
      Header = std::max<StringRef>(Header, D.File->Path);
  });
  const SymbolTable::Sources Found =
      Symbols.definersOf(Wanted, P.main(), Header, IsBuilt);
  if (Found.size() > 1 && !areOverloads(Found, Seen, Wanted)) {
    P.Unlinked[Wanted.key()] = "several sources define it, equally near; "
                               "choose one with '-p BUILD_DIR'";
    return false;
  }
  bool IsAdded = false;
  for (const StringRef Path : Found)
    IsAdded |= linkDefinition(P, Seen, Wanted, Path);
  return IsAdded;
}

bool Helpers::linkDefinition(Plan &P, Sight &Seen, const Symbol &Wanted,
                             StringRef Path) {
  const Source *In = sourceAt(Path);
  if (!In || (Seen.Files.contains(&In->Alone.main()) &&
              !P.Linked.contains(&In->Alone.main())))
    return false;
  bool IsAdded = false;
  for (const Chunk &C : In->Alone.main().Declarations) {
    if (!C.Export || C.Export->key() != Wanted.key())
      continue;
    if (isAffordable(P, Seen, *In, C))
      IsAdded |= add(P, Seen, *In, C);
    else
      P.Unlinked[Wanted.key()] = "its definition is too costly to follow; name "
                                 "it in Wrappers if it wraps one API call";
  }
  return IsAdded;
}

bool Helpers::linkSurroundings(Plan &P, Sight &Seen) {
  bool IsAdded = false;
  for (const StringRef Path : Symbols.surroundingsOf(P.main())) {
    const Source *In = sourceAt(Path);
    if (!In || (Seen.Files.contains(&In->Alone.main()) &&
                !P.Linked.contains(&In->Alone.main())))
      continue;
    for (const Chunk &C : In->Alone.main().Declarations)
      if (C.SurroundsTests && (costOf(*In, C).Concerns & ~Synchronises) != 0 &&
          isAffordable(P, Seen, *In, C))
        IsAdded |= add(P, Seen, *In, C);
  }
  return IsAdded;
}

bool Helpers::link(Plan &P, Sight &Seen, ArrayRef<Symbol> Called) {
  const Outline &Main = P.main();
  if (P.Options.IsHeader ||
      !(P.Options.IsTestPath || Main.HoldsTests || Main.HasMain))
    return false;
  bool IsAdded = false;
  for (const Symbol &Wanted : Called)
    IsAdded |= linkDefinition(P, Seen, Wanted);
  return IsAdded || (P.Matters && Main.HoldsTests && linkSurroundings(P, Seen));
}

/// A source that has just lost its last GPU call still counts, by its includes.
bool Helpers::mayMatterToTests(const Source &In, const UnitOptions &Options) {
  const auto IsNearGpu = [&](const std::shared_ptr<const Outline> &File) {
    return Options.isTestPath(File->Path, Project.Root) ||
           any_of(In.Alone.inclusionsOf(*File), [](const Inclusion &Each) {
             return Each.Substitute || Each.Library;
           });
  };
  return languageOf(In.Alone.main().Path) >= Language::Cuda ||
         any_of(In.Alone.Files, IsNearGpu) ||
         any_of(In.Alone.main().Declarations, [&](const Chunk &C) {
           const Cost Own = C.Export ? costOf(In, C) : Cost();
           return Own.Concerns != 0 || Own.CallsFurther;
         });
}

std::vector<StringRef> Helpers::possibleCallers(ArrayRef<StringRef> Changed,
                                                const UnitOptions &Options) {
  SetVector<StringRef> Reached(from_range, Changed);
  // The names through which a change can reach a further source.
  DenseSet<StringRef> Carriers;
  for (size_t I = 0; I != Reached.size(); ++I) {
    const Source *In = sourceAt(Reached[I]);
    if (!In || !mayMatterToTests(*In, Options))
      continue;
    const Outline &File = In->Alone.main();
    if (I >= Changed.size() && none_of(File.Declarations, [&](const Chunk &C) {
          return any_of(C.Mentions, [&](StringRef Name) {
            return Carriers.contains(Name);
          });
        }))
      continue;
    SmallSetVector<StringRef, 4> Headers;
    for (const Chunk &C : File.Declarations) {
      if (!C.Export || C.Export->Name == "main" || !isCheap(*In, C, Options))
        continue;
      const auto IsThis = [&](const Symbol &Declared) {
        return Declared.key() == C.Export->key();
      };
      bool IsInHeader = false;
      for (const StringRef Name : C.Defines)
        In->Sees.forEachDefinition(Name, [&](const Definition &D) {
          if (D.File != &File && any_of(D.Text->Imports, IsThis)) {
            Headers.insert(D.File->Path);
            IsInHeader = true;
          }
        });
      Carriers.insert_range(C.Defines);
      // Tests seldom say that a function is only theirs.
      if (!IsInHeader && !File.HoldsTests && !File.HasMain)
        Reached.insert_range(Symbols.importersOf(*C.Export));
    }
    Reached.insert_range(Plans.possibleIncluders(Headers.getArrayRef()));
  }
  return ArrayRef(Reached.getArrayRef()).drop_front(Changed.size()).vec();
}

} // namespace gpu_tidy::cxx
