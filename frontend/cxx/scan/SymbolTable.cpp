#include "frontend/cxx/scan/SymbolTable.h"
#include "support/Files.h"
#include "support/Text.h"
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

static bool isSource(StringRef Path) {
  return !isHeader(Path) && isCxxFile(Path);
}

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
  // Those of deleted files stay until the cache drops the whole entry.
  for (const auto &[Id, Record] : *Records) {
    Out.write(Id);
    Out.write(static_cast<uint32_t>(Record.size()));
    Out.write(Record);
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

void SymbolTable::add(ArrayRef<StringRef> Files) {
  if (!Records)
    load();
  for (const StringRef Source : Files) {
    if (!isSource(Source) || !SourcesRead.insert(idOf(Source)).second)
      continue;
    ArrayRef<uint32_t> &Record = (*Records)[idOf(Source)];
    if (const auto Stamp = static_cast<uint32_t>(stampOf(Source));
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

SmallVector<StringRef, 0> SymbolTable::sourcesInLarge(StringRef Folder) {
  const std::string Key = ("sources in " + Folder).str();
  if (const std::optional<CacheEntry> Entry = Kept.find(Key))
    return to_vector_of<StringRef, 0>(
        split(Entry->Contents.copy(Storage), '\0'));
  Repository::Listing Found = Project.list(Folder);
  erase_if(Found.Files, std::not_fn(isSource));
  std::string Entry;
  raw_string_ostream OS(Entry);
  CacheEntry::write(OS, Found.Inputs, join(Found.Files, StringRef("", 1)));
  Kept.store(Key, Entry);
  return to_vector<0>(Found.Files);
}

bool SymbolTable::isSmall(StringRef Folder) {
  const auto [Slot, IsNew] = Small.try_emplace(Folder);
  if (IsNew)
    Slot->second = Project.listIfSmall(Folder).has_value();
  return Slot->second;
}

void SymbolTable::read(StringRef Folder) {
  for (StringRef Around = Folder; !Around.empty();
       Around = path::parent_path(Around))
    if (FoldersRead.contains(Around))
      return;
  FoldersRead.insert(Folder);
  if (const auto Few = Project.listIfSmall(Folder))
    add(*Few);
  else
    add(sourcesInLarge(Folder));
}

static bool maySupportTests(StringRef Folder) {
  return any_of(wordsOfName(path::filename(Folder)), [](StringRef Word) {
    return holdsWord("base common env environment fixture fixtures framework "
                     "harness helper helpers infra main runner setup shared "
                     "source src support test testing tests util utilities "
                     "utility utils",
                     Word);
  });
}

/// Every test asks, so a large folder is searched only where names suggest it.
const SymbolTable::Sources &SymbolTable::surroundingsIn(StringRef Folder) {
  const auto [Slot, IsNew] = Surroundings.try_emplace(Folder);
  Sources &Found = Slot->second;
  if (!IsNew)
    return Found;
  const auto Few = Project.listIfSmall(Folder);
  const Repository::Entries &Own = Project.entriesOf(Folder);
  const ArrayRef Files = Few ? *Few : Own.Files;
  add(Files);
  for (const StringRef File : Files)
    if (isSource(File) && holds(File, SurroundsTests))
      Found.push_back(File);
  for (const StringRef Inner : Own.Folders)
    if (!Few && maySupportTests(Inner) && Project.isOwn(Inner))
      Found.append(surroundingsIn(Inner));
  return Found;
}

bool SymbolTable::holds(StringRef Source, uint32_t Fact) const {
  return binary_search(Records->at(idOf(Source)).drop_front(), Fact);
}

/// A program has only one main, and other folders' tests are other programs.
bool SymbolTable::mayBeLinked(StringRef Source, const Outline &User) const {
  return Source != User.Path && !(User.HasMain && holds(Source, HasMain)) &&
         (!holds(Source, HoldsTests) ||
          relativeTo(path::parent_path(Source), User.Path));
}

SymbolTable::Sources SymbolTable::within(StringRef Folder, uint32_t Fact,
                                         const Outline *User) {
  read(Folder);
  Sources Found = ByFact.lookup(Fact);
  erase_if(Found, [&](StringRef Source) {
    return !relativeTo(Folder, Source) ||
           (User && !mayBeLinked(Source, *User)) || Project.isIgnored(Source);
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
                                             StringRef Header,
                                             const BuildLookup &IsBuilt) {
  Sources Nearest;
  const auto BestIn = [&](StringRef Folder) {
    Sources Found = within(Folder, Wanted.key(), &User);
    if (Nearest.empty())
      Nearest = Found;
    erase_if(Found,
             [&](StringRef Source) { return IsBuilt && !IsBuilt(Source); });
    return shallowest(Found);
  };
  for (StringRef Folder = path::parent_path(User.Path);
       !Folder.empty() && relativeTo(Project.Root, Folder);
       Folder = path::parent_path(Folder)) {
    // What lies around the header saves reading a large folder.
    if (relativeTo(Folder, Header) && !isSmall(Folder))
      for (StringRef Around = path::parent_path(Header); isSmall(Around);
           Around = path::parent_path(Around))
        if (const Sources Found = BestIn(Around); !Found.empty())
          return Found;
    if (const Sources Found = BestIn(Folder); !Found.empty())
      return Found;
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
    Found = surroundingsIn(Folder);
    // What lies aside, among other tests, serves those.
    erase_if(Found, [&](StringRef Source) {
      const StringRef Own = path::parent_path(Source);
      return holds(Source, HoldsTests) || !mayBeLinked(Source, User) ||
             (!relativeTo(Own, User.Path) && FoldersWithTests.contains(Own)) ||
             Project.isIgnored(Source);
    });
  }
  sort(Found);
  return Found;
}

} // namespace gpu_tidy::cxx
