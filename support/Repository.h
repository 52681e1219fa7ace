/// \file
/// The files of a project: which to lint, and where its headers are.

#ifndef GPU_TIDY_SUPPORT_REPOSITORY_H
#define GPU_TIDY_SUPPORT_REPOSITORY_H

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace gpu_tidy {

/// All paths are absolute and free of symbolic links, but for the file's own.
class Repository {
public:
  explicit Repository(std::string Root) : Root(std::move(Root)) {}

  struct Listing {
    std::vector<llvm::StringRef> Files;
    /// The paths whose stamps change when the listing may have.
    std::vector<std::string> Inputs;
    /// The files and folders that are left out.
    unsigned Ignored = 0;
    std::vector<llvm::StringRef> Vendored, Submodules;
    /// The folders that could not be read, with the reason.
    std::vector<std::string> Errors;
  };

  /// Every file of the project's own under \p Folder, sorted.
  Listing list(llvm::StringRef Folder);
  llvm::ArrayRef<llvm::StringRef> allFiles();

  /// What lies directly in a folder, whether or not git ignores it.
  struct Entries {
    std::vector<llvm::StringRef> Files, Folders;
    bool IsWorkTree = false;
    std::error_code Failure;
  };
  const Entries &entriesOf(llvm::StringRef Folder);
  /// Whether \p Folder is neither vendored nor another repository.
  bool isOwn(llvm::StringRef Folder);
  /// The files under \p Folder, ignored ones too, unless they are so many that
  /// looking at each would be felt in a run on one file.
  std::optional<std::vector<llvm::StringRef>>
  listIfSmall(llvm::StringRef Folder);
  bool isIgnored(llvm::StringRef File);

  /// The file that ends in \p Name and lies closest to \p Includer. There is
  /// none if several are equally close.
  std::optional<std::string> findHeader(llvm::StringRef Name,
                                        llvm::StringRef Includer);
  /// Whether some C or C++ file has this word.
  bool mentions(llvm::StringRef Word);
  bool isVendored(llvm::StringRef Path) const;

  const std::string Root;
  /// The files that the user named one by one, as a hook names a commit's.
  llvm::StringSet<> Named;
  /// Why git could not say what it ignores, if it was asked and could not.
  std::string GitFailure;

private:
  const llvm::StringSet<> &ignored();
  llvm::Expected<std::string> git(llvm::ArrayRef<std::string> Arguments) const;
  void walk(llvm::StringRef Folder, Listing &Into);

  std::optional<llvm::StringSet<>> Ignored;
  llvm::StringSet<> Unmatched;
  llvm::BumpPtrAllocator Paths;
  llvm::StringMap<Entries> Folders;
  std::optional<Listing> All;
  llvm::StringMap<llvm::SmallVector<llvm::StringRef, 1>> ByFileName;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_SUPPORT_REPOSITORY_H
