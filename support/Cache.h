/// \file
/// Keeps precompiled headers and indices between runs. Whatever goes wrong with
/// the cache costs time only, so nothing here reports an error.

#ifndef GPU_TIDY_SUPPORT_CACHE_H
#define GPU_TIDY_SUPPORT_CACHE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/MemoryBuffer.h"
#include <string>

namespace gpu_tidy {

/// Changes whenever the file does. A folder's changes with its entries only if
/// \p Path ends in a slash.
uint64_t stampOf(llvm::StringRef Path);

/// Bytes, with the state of the files that they were made from.
class CacheEntry {
public:
  /// \p Inputs may name files that do not exist, and must go on not existing.
  static void write(llvm::raw_ostream &OS, llvm::ArrayRef<std::string> Inputs,
                    llvm::StringRef Contents);
  /// The entry, if it is intact and its inputs have not changed.
  static std::optional<CacheEntry>
  open(std::unique_ptr<llvm::MemoryBuffer> Stored);

  llvm::StringRef Contents;

private:
  std::unique_ptr<llvm::MemoryBuffer> Storage;
};

class Cache {
public:
  /// Uses the user's cache folder, if \p Enabled and no one else can write it.
  explicit Cache(bool Enabled);

  /// \p Key is all that an entry depends on, but for the tool and its inputs.
  std::optional<CacheEntry> find(llvm::StringRef Key) const;
  void store(llvm::StringRef Key, llvm::StringRef Entry) const;
  /// Empty if there is no cache.
  llvm::StringRef folder() const { return Folder; }

private:
  std::string pathOf(llvm::StringRef Key) const;

  std::string Folder;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_SUPPORT_CACHE_H
