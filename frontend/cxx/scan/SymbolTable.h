/// \file
/// Which sources of a repository define each function, with no build. A folder
/// is read when a search first comes to it, and what was found is cached.

#ifndef GPU_TIDY_FRONTEND_CXX_SCAN_SYMBOLTABLE_H
#define GPU_TIDY_FRONTEND_CXX_SCAN_SYMBOLTABLE_H

#include "frontend/cxx/scan/Outline.h"
#include "support/Cache.h"
#include "support/Repository.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace gpu_tidy::cxx {

class SymbolTable {
public:
  using Sources = llvm::SmallVector<llvm::StringRef, 1>;
  /// Says whether the compile database lists a source. Empty if there is none.
  using BuildLookup = std::function<bool(llvm::StringRef)>;

  SymbolTable(Repository &Project, const Cache &Kept)
      : Project(Project), Kept(Kept) {}
  ~SymbolTable();

  /// The sources with the best claim to define \p Wanted for \p User: those
  /// that are built, and then the nearest. \p Header declares it.
  Sources definersOf(const Symbol &Wanted, const Outline &User,
                     llvm::StringRef Header, const BuildLookup &IsBuilt);
  /// The sources that declare \p Wanted for themselves.
  Sources importersOf(const Symbol &Wanted);
  /// The nearest sources whose code may run around the tests of \p User.
  Sources surroundingsOf(const Outline &User);

private:
  void load();
  void add(llvm::ArrayRef<llvm::StringRef> Files);
  llvm::SmallVector<llvm::StringRef, 0> sourcesInLarge(llvm::StringRef Folder);
  bool isSmall(llvm::StringRef Folder);
  void read(llvm::StringRef Folder);
  const Sources &surroundingsIn(llvm::StringRef Folder);
  Sources within(llvm::StringRef Folder, uint32_t Fact, const Outline *User);
  bool mayBeLinked(llvm::StringRef Source, const Outline &User) const;
  bool holds(llvm::StringRef Source, uint32_t Fact) const;

  Repository &Project;
  const Cache &Kept;
  /// By the hash of a path: that of the file's stamp, and then its facts.
  std::optional<llvm::DenseMap<uint64_t, llvm::ArrayRef<uint32_t>>> Records;
  llvm::BumpPtrAllocator Storage;
  bool IsChanged = false;
  llvm::StringSet<> FoldersRead, FoldersWithTests;
  llvm::DenseSet<uint64_t> SourcesRead;
  llvm::DenseMap<uint32_t, Sources> ByFact;
  llvm::StringMap<bool> Small;
  llvm::StringMap<Sources> Surroundings;
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_SCAN_SYMBOLTABLE_H
