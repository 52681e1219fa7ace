#include "tool/Fixes.h"
#include "support/Files.h"
#include "tool/Writer.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include <map>

using namespace llvm;

namespace gpu_tidy {

std::string FileChange::changed(size_t Begin, size_t End) const {
  std::string New;
  for (const Splice &S : Splices) {
    if (S.Offset < Begin || S.Offset >= End)
      continue;
    New += Old.substr(Begin, S.Offset - Begin) + S.Text;
    Begin = S.Offset + S.Length;
  }
  return New + Old.substr(Begin, End - Begin);
}

/// The paths that the user named, and the repositories around them. A link or
/// an #include can lead anywhere else.
static StringSet<> writableRoots(const RunRequest &Request) {
  StringSet<> Roots;
  for (const std::string &Given : Request.Paths) {
    SmallString<128> Real;
    if (sys::fs::real_path(Given, Real))
      continue;
    const StringRef WorkTree = workTreeOf(Real);
    Roots.insert(!WorkTree.empty()                      ? WorkTree
                 : relativeTo(workingDirectory(), Real) ? workingDirectory()
                                                        : Real.str());
  }
  return Roots;
}

static Expected<FileChange> changeTo(StringRef Path,
                                     std::vector<Replacement> Edits) {
  FileChange Change{Path.str(), {}, {}};
  if (Error Unreadable = readFile(Path).moveInto(Change.Old))
    return Unreadable;
  sortAndMerge(Edits);
  const SourceText Now(Change.Path, Change.Old);
  size_t Reached = 0;
  for (const Replacement &Edit : Edits) {
    const std::optional<size_t> Offset = offsetOf(Edit.With, Now);
    if (!Offset || *Offset < Reached)
      return createStringError(
          "cannot fix '" + displayPath(Path) + "': line " +
          Twine(Edit.With.Line) +
          " is unfinished, or has changed since it was read");
    Change.Splices.push_back(
        {*Offset, static_cast<size_t>(Edit.Length), Edit.With.Text});
    Reached = *Offset + Edit.Length;
  }
  return Change;
}

Expected<std::vector<FileChange>> planFixes(ArrayRef<Report> Findings,
                                            const RunRequest &Request) {
  for (const Report &R : Findings)
    if (!R.FixNeeds.empty())
      return createStringError(R.FixNeeds);
  std::map<StringRef, std::vector<Replacement>> ByFile;
  for (const Report &R : Findings)
    for (const Replacement &Edit : R.Fix)
      ByFile[Edit.With.Path].push_back(Edit);

  const StringSet<> Roots = writableRoots(Request);
  std::vector<FileChange> Changes;
  for (auto &File : ByFile) {
    const StringRef Path = File.first;
    if (none_of(Roots.keys(),
                [&](StringRef Root) { return relativeTo(Root, Path); }))
      return createStringError(
          "cannot fix '" + displayPath(Path) +
          "': it is outside the repository; name it as a path to allow that");
    if (Error Stale = changeTo(Path, std::move(File.second))
                          .moveInto(Changes.emplace_back()))
      return Stale;
  }
  return Changes;
}

Error applyFixes(ArrayRef<FileChange> Changes) {
  std::vector<NewContents> Files;
  for (const FileChange &Change : Changes)
    Files.push_back({Change.Path,
                     Change.changed(0, Change.Old.size()),
                     {"as it was when it was read",
                      [&](StringRef Now) { return Now == Change.Old; }}});
  return writeFiles(Files);
}

} // namespace gpu_tidy
