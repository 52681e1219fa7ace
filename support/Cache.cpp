#include "support/Cache.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <array>
#include <bit>
#include <unistd.h>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace gpu_tidy {

static constexpr uint64_t MaxCacheBytes = uint64_t{512} << 20;

uint64_t stampOf(StringRef Path) {
  fs::file_status Status;
  if (fs::status(Path, Status))
    return 0;
  if (fs::is_directory(Status) && !Path.ends_with("/"))
    return 1;
  const std::array<uint64_t, 3> Parts{
      Status.getSize(), Status.getUniqueID().getFile(),
      static_cast<uint64_t>(
          Status.getLastModificationTime().time_since_epoch().count())};
  return xxh3_64bits(std::bit_cast<std::array<uint8_t, sizeof Parts>>(Parts));
}

// An entry is a hash of the rest, the length of the contents, the contents, and
// then each input's path and stamp, ended by nulls.
static constexpr size_t Word = sizeof(uint64_t);

void CacheEntry::write(raw_ostream &OS, ArrayRef<std::string> Inputs,
                       StringRef Contents) {
  std::string Rest;
  raw_string_ostream Writer(Rest);
  support::endian::write<uint64_t>(Writer, Contents.size(), endianness::native);
  Writer << Contents;
  for (const std::string &Path : Inputs)
    Writer << Path << '\0' << stampOf(Path) << '\0';
  support::endian::write(OS, xxh3_64bits(Rest), endianness::native);
  OS << Rest;
}

std::optional<CacheEntry>
CacheEntry::open(std::unique_ptr<MemoryBuffer> Stored) {
  const StringRef Bytes = Stored->getBuffer();
  const auto WordAt = [&](size_t I) {
    return support::endian::read64(Bytes.data() + (I * Word),
                                   endianness::native);
  };
  if (Bytes.size() < 2 * Word ||
      WordAt(0) != xxh3_64bits(Bytes.drop_front(Word)))
    return std::nullopt;
  CacheEntry Entry;
  Entry.Contents = Bytes.substr(2 * Word, WordAt(1));
  for (StringRef Inputs = Bytes.substr((2 * Word) + WordAt(1));
       !Inputs.empty();) {
    const auto [Path, Rest] = Inputs.split('\0');
    const auto [Stamp, Next] = Rest.split('\0');
    if (utostr(stampOf(Path)) != Stamp)
      return std::nullopt;
    Inputs = Next;
  }
  Entry.Storage = std::move(Stored);
  return Entry;
}

Cache::Cache(bool Enabled) {
  SmallString<128> Path;
  if (!Enabled || !sys::path::cache_directory(Path))
    return;
  sys::path::append(Path, "gpu-tidy");
  fs::file_status Status;
  if (!fs::create_directories(Path, /*IgnoreExisting=*/true, fs::owner_all) &&
      !fs::status(Path, Status) && Status.getUser() == geteuid() &&
      (Status.permissions() & (fs::group_write | fs::others_write)) == 0)
    Folder = Path.str();
}

// LLVM's pruner deletes only the files that have this prefix.
std::string Cache::pathOf(StringRef Key) const {
  const std::string Tool =
      utostr(stampOf(fs::getMainExecutable(nullptr, nullptr)));
  return Folder + "/llvmcache-" +
         utohexstr(xxh3_64bits(Tool + Key.str()), true);
}

std::optional<CacheEntry> Cache::find(StringRef Key) const {
  if (Folder.empty())
    return std::nullopt;
  auto Stored = MemoryBuffer::getFile(pathOf(Key), false,
                                      /*RequiresNullTerminator=*/false);
  return Stored ? CacheEntry::open(std::move(*Stored)) : std::nullopt;
}

void Cache::store(StringRef Key, StringRef Entry) const {
  if (Folder.empty())
    return;
  // It appears under its name only once it is whole.
  Expected<fs::TempFile> File = fs::TempFile::create(
      pathOf(Key) + "-%%%%%%", fs::owner_read | fs::owner_write);
  if (!File)
    return consumeError(File.takeError());
  raw_fd_ostream OS(File->FD, /*shouldClose=*/false, /*unbuffered=*/true);
  OS << Entry;
  consumeError(OS.has_error() ? File->discard() : File->keep(pathOf(Key)));
  OS.clear_error();

  CachePruningPolicy Policy;
  Policy.Interval = std::chrono::seconds(0);
  Policy.MaxSizeBytes = MaxCacheBytes;
  pruneCache(Folder, Policy);
}

} // namespace gpu_tidy
