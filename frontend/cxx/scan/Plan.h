/// \file
/// Decides from outlines whether a file needs parsing, and which parts of it.

#ifndef GPU_TIDY_FRONTEND_CXX_SCAN_PLAN_H
#define GPU_TIDY_FRONTEND_CXX_SCAN_PLAN_H

#include "frontend/UnitOptions.h"
#include "frontend/cxx/StandIns.h"
#include "frontend/cxx/flags/Flags.h"
#include "frontend/cxx/scan/Index.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include <map>

namespace gpu_tidy::cxx {

/// What is read for one #include.
struct Inclusion {
  const Include *Directive = nullptr;
  /// Null if it is not the project's.
  std::shared_ptr<const Outline> Header = {};
  /// The header, if Clang would not find it by itself.
  std::string Unlisted = {};
  std::optional<StandIn> Substitute = {};
  /// The library's copy in the tree that the stand-in takes the place of.
  std::string Replaced = {};
  /// The model that claims such includes.
  const Model *Library = nullptr;
  /// The name of its GPU library, if that has no model.
  llvm::StringRef Unmodelled = {};
};
using Inclusions = std::shared_ptr<const std::vector<Inclusion>>;

/// Another source file, which is read after the main one for the sake of some
/// of its definitions.
struct LinkedSource {
  llvm::DenseSet<const Chunk *> Chosen;
  /// Itself and its headers.
  const Sight *Sees = nullptr;
};

struct Plan {
  /// The main file, then the project's headers that it may include, then the
  /// linked sources with theirs.
  std::vector<std::shared_ptr<const Outline>> Files;
  llvm::DenseMap<const Outline *, Inclusions> Includes;
  std::optional<CompileFlags> Flags;
  UnitOptions Options;

  /// The models of the libraries that the files use, each with whether its
  /// names need no qualifier.
  llvm::SmallMapVector<const Model *, bool, 4> Libraries;

  llvm::MapVector<const Outline *, LinkedSource> Linked;
  /// Why each function that a source defines is not linked all the same.
  llvm::DenseMap<Symbol::Key, llvm::StringRef> Unlinked;

  /// The headers of the code under test, as against the tests' own.
  std::vector<const Outline *> LibraryHeaders;
  /// The same, if they are too many to read whole. Otherwise it is empty.
  llvm::DenseSet<const Outline *> Abridged;
  /// Then, of all headers: those that supply more than macros, and those that
  /// are included but taken to be empty.
  llvm::DenseSet<const Outline *> Supplying, Unread;
  /// The models that stand in for the rest.
  llvm::SmallSetVector<const Model *, 2> Models;
  /// Of the names that are mentioned: those that something read defines, and
  /// those that only the rest does.
  llvm::DenseSet<llvm::StringRef> Supplied, Omitted;
  llvm::DenseSet<llvm::StringRef> Namespaces;

  /// Whether an enabled check can fire.
  bool Matters = false;
  /// The declarations whose function bodies can bear on a finding.
  llvm::DenseSet<const Chunk *> Needed;
  /// Those and the others that must be there, with or without their bodies.
  llvm::DenseSet<const Chunk *> Declared;
  /// The API functions that they name.
  llvm::DenseSet<llvm::StringRef> Apis;
  /// Those whose type they may take.
  llvm::DenseSet<llvm::StringRef> TypedApis;
  /// The declarations that can lead to a call that some check needs.
  llvm::DenseSet<const Chunk *> LeadToCalls;
  /// The concerns of the calls that each declared name can lead to.
  llvm::StringMap<Features> Concerns;
  /// Those that mention each, among all that the main file reaches.
  llvm::DenseMap<const Chunk *, llvm::SmallVector<const Chunk *, 2>> Users;
  /// The declarations that mention something of a named header, at any remove.
  llvm::DenseSet<const Chunk *> DependOnNamed;
  /// Whether an enabled check can fire in one of those.
  bool NamedMatter = false;

  const Outline &main() const { return *Files.front(); }
  llvm::ArrayRef<Inclusion> inclusionsOf(const Outline &File) const {
    return *Includes.at(&File);
  }
  /// Whether a declaration is left out even with no shortcuts.
  bool omits(const Outline &File, const Chunk &C) const {
    return isReadInPart(File) && !C.IsMacro && !Declared.contains(&C);
  }
  bool isReadInPart(const Outline &File) const {
    return Abridged.contains(&File) || Linked.contains(&File);
  }
  bool isMereMacros(const Outline &File) const {
    return !Abridged.empty() && &File != &main() && !Supplying.contains(&File);
  }
  /// Adds the chunks that overlap a span of \p File, and all that use them.
  void addDependants(const Outline &File, unsigned Begin, unsigned End,
                     llvm::DenseSet<const Chunk *> &Into) const;
  Bearing bearingOf(const Outline &File, const Chunk &C) const;
  Bearing bearingOf(llvm::StringRef Word) const;
  bool usesStandIn(llvm::StringRef Name) const;
  bool isGpuCode(const Chunk &C) const;
  /// Whether the main file has code that can bear on an includer's findings.
  bool offersGpuCode() const;
  /// Whether what matters in the main file uses GPU code in \p Header.
  bool uses(llvm::StringRef Header) const;
};

/// Fills in what matters and what is needed, given the files. \p Link is given
/// the functions that those call and do not define, and says whether it has
/// added to the plan.
void findWhatMatters(Plan &P, const Sight &Seen, const llvm::StringSet<> &Named,
                     bool IsAlwaysParsed,
                     llvm::function_ref<bool(llvm::ArrayRef<Symbol>)> Link);

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_SCAN_PLAN_H
