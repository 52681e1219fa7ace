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

Expected<std::string> Repository::git(ArrayRef<std::string> Arguments) const {
  // A file-system monitor is a program that the repository could name.
  std::vector<std::string> Command{"git", "-C", Root, "-c",
                                   "core.fsmonitor=false"};
  append_range(Command, Arguments);
  constexpr unsigned CpuSeconds = 60;
  return outputOf(Command, CpuSeconds);
}

const StringSet<> &Repository::ignored() {
  if (Ignored)
    return *Ignored;
  Ignored.emplace();
  if (!fs::exists(Root + "/.git"))
    return *Ignored;
  Expected<std::string> Listed = git({"ls-files", "-z", "--others", "--ignored",
                                      "--exclude-standard", "--directory"});
  if (!Listed) {
    GitFailure = toString(Listed.takeError());
    return *Ignored;
  }
  for (const StringRef Entry : split(*Listed, '\0'))
    Ignored->insert((Root + "/" + Entry.rtrim('/')).str());
  return *Ignored;
}

bool Repository::isIgnored(StringRef File) {
  // To list all that it ignores, git walks the whole tree. This question is
  // quick, and fails for a file that no rule matches.
  if (!Ignored && (Unmatched.contains(File) || !fs::exists(Root + "/.git") ||
                   !expectedToOptional(git(
                       {"check-ignore", "--no-index", "--", File.str()})))) {
    Unmatched.insert(File);
    return false;
  }
  while (!File.empty() && !ignored().contains(File))
    File = path::parent_path(File);
  return File.size() > Root.size();
}

const Repository::Entries &Repository::entriesOf(StringRef Folder) {
  const auto [Slot, IsNew] = Folders.try_emplace(Folder);
  Entries &Found = Slot->second;
  if (!IsNew)
    return Found;
  for (fs::directory_iterator
           Entry(Folder, Found.Failure, /*follow_symlinks=*/false),
       End;
       Entry != End && !Found.Failure; Entry.increment(Found.Failure)) {
    const StringRef Path = Entry->path();
    const fs::file_type Type = Entry->type();
    if (Path.ends_with("/.git"))
      Found.IsWorkTree = true;
    // Links to folders are not followed, since they can form loops.
    else if (Type == fs::file_type::directory_file)
      Found.Folders.push_back(Path.copy(Paths));
    else if (Type == fs::file_type::regular_file ||
             (Type == fs::file_type::symlink_file && fs::is_regular_file(Path)))
      Found.Files.push_back(Path.copy(Paths));
  }
  sort(Found.Files);
  sort(Found.Folders);
  return Found;
}

bool Repository::isOwn(StringRef Folder) {
  return !isVendoredName(path::filename(Folder)) &&
         !entriesOf(Folder).IsWorkTree;
}

void Repository::walk(StringRef Folder, Listing &Into) {
  const Entries &Found = entriesOf(Folder);
  Into.Inputs.push_back((Folder + "/").str());
  if (const std::string Rules = (Folder + "/.gitignore").str();
      binary_search(Found.Files, Rules))
    Into.Inputs.push_back(Rules);
  for (const StringRef File : Found.Files)
    if (ignored().contains(File))
      Into.Ignored += isCxxFile(File) ? 1 : 0;
    else
      Into.Files.push_back(File);
  for (const StringRef Inner : Found.Folders)
    if (ignored().contains(Inner))
      ++Into.Ignored;
    else if (isOwn(Inner))
      walk(Inner, Into);
    else
      (isVendoredName(path::filename(Inner)) ? Into.Vendored : Into.Submodules)
          .push_back(Inner);
  if (Found.Failure)
    Into.Errors.push_back(
        ("cannot read '" + Folder + "': " + Found.Failure.message()).str());
}

std::optional<std::vector<StringRef>>
Repository::listIfSmall(StringRef Folder) {
  constexpr size_t MostFiles = 1000, MostFolders = 200;
  std::vector<StringRef> Files, Reached{Folder};
  for (size_t I = 0; I != Reached.size(); ++I) {
    if (I != 0 && !isOwn(Reached[I]))
      continue;
    const Entries &Found = entriesOf(Reached[I]);
    append_range(Files, Found.Files);
    append_range(Reached, Found.Folders);
    if (Files.size() > MostFiles || Reached.size() > MostFolders)
      return std::nullopt;
  }
  return Files;
}

Repository::Listing Repository::list(StringRef Folder) {
  Listing Found;
  walk(Folder, Found);
  Found.Inputs.push_back(Root + "/.git/info/exclude");
  while (Folder.size() > Root.size())
    Found.Inputs.push_back(
        ((Folder = path::parent_path(Folder)) + "/.gitignore").str());
  // It is nearly in order, which suits a merge sort.
  stable_sort(Found.Files);
  return Found;
}

ArrayRef<StringRef> Repository::allFiles() {
  if (!All)
    All = list(Root);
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
  if (ByFileName.empty())
    for (const StringRef File : allFiles())
      ByFileName[File.rsplit('/').second].push_back(File);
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
