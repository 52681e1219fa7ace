#include "frontend/cxx/scan/SymbolTable.h"
#include "support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
namespace path = llvm::sys::path;

namespace gpu_tidy::cxx {

// Any other fact is the key of an export, or the complement of an import's.
static constexpr uint32_t HoldsTests = 0, HasMain = 1, SurroundsTests = 2;
static uint32_t importFact(const Symbol &Wanted) { return ~Wanted.key() >> 1; }

static uint64_t idOf(StringRef Source) { return xxh3_64bits(Source) >> 1; }

void SymbolTable::load() {
  Records.emplace();
  const std::optional<CacheEntry> Entry =
      Kept.find("symbols of " + Project.Root);
  if (!Entry)
    return;
  const DataExtractor Bytes(Entry->Contents, /*IsLittleEndian=*/true, 0);
  for (uint64_t At = 0; Bytes.isValidOffset(At);) {
    const uint64_t Id = Bytes.getU64(&At);
    const uint32_t Count = Bytes.getU32(&At);
    (*Records)[Id] = {
        Bytes.getU32(&At, Storage.Allocate<uint32_t>(Count), Count), Count};
  }
}

SymbolTable::~SymbolTable() {
  // Fewer are read again in no time.
  constexpr size_t FewestToKeep = 16;
  if (!IsChanged || Records->size() < FewestToKeep)
    return;
  std::string Contents, Entry;
  raw_string_ostream Bytes(Contents), Whole(Entry);
  support::endian::Writer Out(Bytes, endianness::little);
  for (const StringRef File : Project.allFiles()) {
    if (const ArrayRef Record = Records->lookup(idOf(File)); !Record.empty()) {
      Out.write(idOf(File));
      Out.write(static_cast<uint32_t>(Record.size()));
      Out.write(Record);
    }
  }
  CacheEntry::write(Whole, {}, Contents);
  Kept.store("symbols of " + Project.Root, Entry);
}

static std::vector<uint32_t> factsOf(StringRef Source) {
  auto Text = MemoryBuffer::getFile(Source, false, true, /*IsVolatile=*/true);
  if (!Text)
    return {};
  const Outline File = outline(Source, std::move(*Text));
  std::vector<uint32_t> Facts;
  const auto AddIf = [&](bool Holds, uint32_t Fact) {
    if (Holds && !File.IsRepaired)
      Facts.push_back(Fact);
  };
  AddIf(File.HoldsTests, HoldsTests);
  AddIf(File.HasMain, HasMain);
  for (const Chunk &C : File.Declarations) {
    AddIf(C.SurroundsTests, SurroundsTests);
    AddIf(C.Export.has_value(), C.Export.value_or(Symbol()).key());
    for (const Symbol &Declared : C.Imports)
      AddIf(true, importFact(Declared));
  }
  sort(Facts);
  Facts.erase(unique(Facts), Facts.end());
  return Facts;
}

void SymbolTable::read(StringRef Folder) {
  for (StringRef Around = Folder; !Around.empty();
       Around = path::parent_path(Around))
    if (FoldersRead.contains(Around))
      return;
  FoldersRead.insert(Folder);
  if (!Records)
    load();
  const std::string Prefix = (Folder.rtrim('/') + "/").str();
  const ArrayRef All = Project.allFiles();
  for (const StringRef Source : ArrayRef(lower_bound(All, Prefix), All.end())) {
    if (!Source.starts_with(Prefix))
      break;
    if (!isCxxFile(Source) || isHeader(Source) ||
        !SourcesRead.insert(Source.data()).second)
      continue;
    ArrayRef<uint32_t> &Record = (*Records)[idOf(Source)];
    if (const auto Stamp = static_cast<uint32_t>(xxh3_64bits(stampOf(Source)));
        Record.empty() || Record.front() != Stamp) {
      std::vector<uint32_t> Fresh = factsOf(Source);
      Fresh.insert(Fresh.begin(), Stamp);
      Record = ArrayRef(Fresh).copy(Storage);
      IsChanged = true;
    }
    for (const uint32_t Fact : Record.drop_front())
      ByFact[Fact].push_back(Source);
    if (holds(Source, HoldsTests))
      FoldersWithTests.insert(path::parent_path(Source));
  }
}

bool SymbolTable::holds(StringRef Source, uint32_t Fact) const {
  return binary_search(Records->at(idOf(Source)).drop_front(), Fact);
}

SymbolTable::Sources SymbolTable::within(StringRef Folder, uint32_t Fact,
                                         const Outline *User) {
  read(Folder);
  Sources Found = ByFact.lookup(Fact);
  // A program has only one main, and other folders' tests are other programs.
  erase_if(Found, [&](StringRef Source) {
    return !relativeTo(Folder, Source) ||
           (User && (Source == User->Path ||
                     (User->HasMain && holds(Source, HasMain)) ||
                     (holds(Source, HoldsTests) &&
                      !relativeTo(path::parent_path(Source), User->Path))));
  });
  sort(Found);
  return Found;
}

static SymbolTable::Sources shallowest(SymbolTable::Sources Found) {
  size_t Least = SIZE_MAX;
  for (const StringRef Source : Found)
    Least = std::min(Least, Source.count('/'));
  erase_if(Found, [&](StringRef Source) { return Source.count('/') != Least; });
  return Found;
}

SymbolTable::Sources SymbolTable::definersOf(const Symbol &Wanted,
                                             const Outline &User,
                                             const BuildLookup &IsBuilt) {
  Sources Nearest;
  for (StringRef Folder = path::parent_path(User.Path);
       !Folder.empty() && relativeTo(Project.Root, Folder) &&
       (IsBuilt || Nearest.empty());
       Folder = path::parent_path(Folder)) {
    Sources Found = within(Folder, Wanted.key(), &User);
    if (Nearest.empty())
      Nearest = Found;
    erase_if(Found,
             [&](StringRef Source) { return !IsBuilt || !IsBuilt(Source); });
    if (!Found.empty())
      return shallowest(Found);
  }
  return shallowest(Nearest);
}

SymbolTable::Sources SymbolTable::importersOf(const Symbol &Wanted) {
  return within(Project.Root, importFact(Wanted), nullptr);
}

SymbolTable::Sources SymbolTable::surroundingsOf(const Outline &User) {
  constexpr unsigned MostFoldersUp = 2;
  StringRef Folder = path::parent_path(User.Path);
  Sources Found;
  for (unsigned Up = 0; Up <= MostFoldersUp && Found.empty() &&
                        !Folder.empty() && relativeTo(Project.Root, Folder);
       ++Up, Folder = path::parent_path(Folder)) {
    Found = within(Folder, SurroundsTests, &User);
    // What lies aside, among other tests, serves those.
    erase_if(Found, [&](StringRef Source) {
      const StringRef Own = path::parent_path(Source);
      return holds(Source, HoldsTests) ||
             (!relativeTo(Own, User.Path) && FoldersWithTests.contains(Own));
    });
  }
  return Found;
}

} // namespace gpu_tidy::cxx
