#include "support/Repository.h"
#include "support/Files.h"
#include "support/Programs.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace path = llvm::sys::path;
namespace fs = llvm::sys::fs;

namespace gpu_tidy {

static bool isVendoredName(StringRef Folder) {
  return is_contained({"third_party", "third-party", "thirdparty", "3rdparty",
                       "external", "vendor", "_deps"},
                      Folder);
}

bool Repository::isVendored(StringRef Path) const {
  const StringRef Folders =
      path::parent_path(relativeTo(Root, Path).value_or(""));
  return std::any_of(path::begin(Folders), path::end(Folders), isVendoredName);
}

const StringSet<> &Repository::ignored() {
  if (Ignored)
    return *Ignored;
  Ignored.emplace();
  if (!fs::exists(Root + "/.git"))
    return *Ignored;
  // A file-system monitor is a program that the repository could name.
  constexpr unsigned CpuSeconds = 60;
  Expected<std::string> Listed = outputOf(
      {"git", "-C", Root, "-c", "core.fsmonitor=false", "ls-files", "-z",
       "--others", "--ignored", "--exclude-standard", "--directory"},
      CpuSeconds);
  if (!Listed) {
    GitFailure = toString(Listed.takeError());
    return *Ignored;
  }
  for (const StringRef Entry : split(*Listed, '\0'))
    Ignored->insert((Root + "/" + Entry.rtrim('/')).str());
  return *Ignored;
}

void Repository::walk(StringRef Folder, Listing &Into) {
  std::error_code Failure;
  for (fs::directory_iterator Entry(Folder, Failure, /*follow_symlinks=*/false),
       End;
       Entry != End && !Failure; Entry.increment(Failure)) {
    const StringRef Path = Entry->path();
    const StringRef Name = path::filename(Path);
    fs::file_type Type = Entry->type();
    // Links to folders are not followed, since they can form loops.
    if (Type == fs::file_type::symlink_file && fs::is_regular_file(Path))
      Type = fs::file_type::regular_file;
    const bool IsFolder = Type == fs::file_type::directory_file;
    if (Name == ".git" || (!IsFolder && Type != fs::file_type::regular_file))
      continue;
    if (ignored().contains(Path))
      Into.Ignored += IsFolder || isCxxFile(Path) ? 1 : 0;
    else if (IsFolder && isVendoredName(Name))
      Into.Vendored.push_back(Path.str());
    else if (IsFolder && fs::exists(Path + "/.git"))
      Into.Submodules.push_back(Path.str());
    else if (IsFolder)
      walk(Path, Into);
    else
      Into.Files.push_back(Path.str());
  }
  if (Failure)
    Into.Errors.push_back(
        ("cannot read '" + Folder + "': " + Failure.message()).str());
}

Repository::Listing Repository::list(StringRef Folder) {
  Listing Found;
  walk(Folder, Found);
  sort(Found.Files);
  return Found;
}

ArrayRef<std::string> Repository::allFiles() {
  if (!All) {
    All = list(Root);
    for (const std::string &File : All->Files)
      ByFileName[path::filename(File)].push_back(File);
  }
  return All->Files;
}

/// Ranks a folder as one that a build might search for \p Includer: first the
/// folders above it and their include folders, then by shared folder names.
static std::tuple<bool, size_t, size_t> closeness(StringRef Folder,
                                                  StringRef Includer) {
  const SmallVector<StringRef> Ours(split(path::parent_path(Includer), '/'));
  const SmallVector<StringRef> Theirs(split(Folder, '/'));
  const size_t Leading = llvm::mismatch(Ours, Theirs).first - Ours.begin();
  const ArrayRef Rest = ArrayRef(Theirs).drop_front(Leading);
  const size_t Shared = count_if(Rest, [&](StringRef Name) {
    return is_contained(drop_begin(Ours, Leading), Name);
  });
  const bool IsAbove =
      Rest.empty() ||
      (Rest.size() == 1 && is_contained({"include", "inc", "common"}, Rest[0]));
  return {IsAbove, Leading + Shared, Leading};
}

std::optional<std::string> Repository::findHeader(StringRef Name,
                                                  StringRef Includer) {
  std::ignore = allFiles();
  while (Name.consume_front("../") || Name.consume_front("./"))
    ;
  const std::string Suffix = ("/" + Name).str();
  StringRef Best;
  bool IsTied = false;
  for (const StringRef Candidate : ByFileName.lookup(path::filename(Name))) {
    if (!Candidate.ends_with(Suffix) || Candidate == Includer)
      continue;
    const auto Order =
        Best.empty()
            ? std::strong_ordering::greater
            : closeness(Candidate.drop_back(Suffix.size()), Includer) <=>
                  closeness(Best.drop_back(Suffix.size()), Includer);
    if (Order >= 0) {
      IsTied = Order == 0;
      Best = Candidate;
    }
  }
  return Best.empty() || IsTied ? std::nullopt : std::optional(Best.str());
}

bool Repository::mentions(StringRef Word) {
  return any_of(make_filter_range(allFiles(), isCxxFile), [&](StringRef File) {
    const auto Read =
        MemoryBuffer::getFile(File, false, /*RequiresNullTerminator=*/false);
    return Read && holdsWord((*Read)->getBuffer(), Word);
  });
}

} // namespace gpu_tidy
