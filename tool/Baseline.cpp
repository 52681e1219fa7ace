#include "tool/Baseline.h"
#include "checks/Check.h"
#include "support/Files.h"
#include "tool/Writer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace gpu_tidy {

static constexpr StringLiteral Heading = "# gpu-tidy baseline, format ";
static constexpr unsigned FormatVersion = 1;

static std::string fieldOf(StringRef Text) {
  // An empty last field would not outlive an editor that trims lines.
  return Text.trim().empty() ? "-" : printable(Text.trim());
}

static std::string pathFieldOf(StringRef Path) {
  return fieldOf(repositoryPath(Path));
}

std::string keyOf(const Report &R) {
  return join_items("\t", pathFieldOf(R.Warning.Path), R.Check,
                    fieldOf(R.Function), fieldOf(R.Subject));
}

Expected<Baseline> Baseline::read(StringRef Path) {
  Expected<std::string> Text = readFile(Path);
  if (!Text)
    return Text.takeError();
  const auto Invalid = [&](const Twine &Why) {
    return createStringError("cannot use the baseline '" + Path + "': " + Why);
  };
  if (const StringRef Problem = encodingProblem(*Text); !Problem.empty())
    return Invalid(Problem);
  auto [First, Rest] = withoutMark(*Text).split('\n');
  unsigned Version = 0;
  if (!First.consume_front(Heading) || First.rtrim().getAsInteger(10, Version))
    return Invalid("it does not start with '" + Heading + Twine(FormatVersion) +
                   "'");
  if (Version != FormatVersion)
    return Invalid("it has format " + Twine(Version) +
                   ", and this gpu-tidy reads format " + Twine(FormatVersion));

  Baseline Result;
  unsigned Number = 1;
  for (StringRef Line : split(Rest, '\n')) {
    ++Number;
    Line = Line.rtrim();
    if (Line.empty())
      continue;
    const SmallVector<StringRef> Fields(split(Line, '\t'));
    if (Fields.size() != 4)
      return Invalid(
          "line " + Twine(Number) +
          " is not a path, check, function and variable between tabs");
    if (!findCheck(Fields[1]))
      return Invalid("line " + Twine(Number) + " has the unknown check '" +
                     Fields[1] + "'");
    ++Result.Accepted[Line];
  }
  return Result;
}

static FileKind baselineKind() {
  return {"a baseline", [](StringRef Text) {
            return withoutMark(Text).starts_with(Heading);
          }};
}

Expected<Baseline> Baseline::readForUpdate(StringRef Path) {
  if (Error Refused = checkReplaceable(Path, baselineKind()))
    return Refused;
  uint64_t Size = 0;
  return sys::fs::file_size(Path, Size) || Size == 0 ? Baseline() : read(Path);
}

namespace {

/// Tells the entries that a run would have found again, were they still true.
class LintedFiles {
public:
  explicit LintedFiles(const Outcome &Run) {
    for (const auto &[Path, Checks] : Run.ChecksByFile)
      ChecksByFile[pathFieldOf(Path)] = Checks;
    for (const StringRef Folder : Run.Folders)
      Folders.emplace_back(printable(repositoryPath(Folder)), Folder);
  }

  bool covers(StringRef Key) const {
    const auto [Path, Rest] = Key.split('\t');
    const auto Linted = ChecksByFile.find(Path);
    return Linted == ChecksByFile.end()
               ? isDeleted(Path)
               : is_contained(Linted->second,
                              findCheck(Rest.split('\t').first));
  }

private:
  bool isDeleted(StringRef Path) const {
    return any_of(Folders, [&](const auto &Folder) {
      const std::optional<StringRef> Inside =
          Folder.first.empty() ? Path : relativeTo(Folder.first, Path);
      // A path with escapes cannot be looked for.
      return Inside && !Inside->starts_with("/") && !Inside->contains("\\x") &&
             !sys::fs::exists(Folder.second + "/" + *Inside);
    });
  }

  StringMap<ArrayRef<const Check *>> ChecksByFile;
  /// Each as a baseline spells it, and as it is.
  std::vector<std::pair<std::string, StringRef>> Folders;
};

} // namespace

Error Baseline::update(StringRef Path, const Outcome &Run) const {
  StringMap<unsigned> Counts;
  for (const Report &R : Run.Findings)
    ++Counts[keyOf(R)];
  // A header that was merely reached may have findings through other sources.
  const LintedFiles Linted(Run);
  for (const auto &[Key, Count] : Accepted)
    if (!Linted.covers(Key))
      Counts[Key] = std::max(Counts[Key], Count);

  std::vector<std::string> Lines{(Heading + Twine(FormatVersion)).str()};
  for (const auto &[Key, Count] : Counts)
    Lines.insert(Lines.end(), Count, Key.str());
  sort(drop_begin(Lines));
  return writeFiles(
      NewContents{Path.str(), join(Lines, "\n") + "\n", baselineKind()});
}

unsigned Baseline::filter(std::vector<Report> &Findings) const {
  StringMap<unsigned> Found;
  for (const Report &R : Findings)
    ++Found[keyOf(R)];
  const unsigned Removed = std::erase_if(Findings, [&](const Report &R) {
    const std::string Key = keyOf(R);
    return Found[Key] <= Accepted.lookup(Key);
  });
  // There is no telling which of several alike is the new one, so all stay.
  for (Report &R : Findings) {
    const std::string Key = keyOf(R);
    if (const unsigned Allowed = Accepted.lookup(Key))
      R.Notes.emplace_back(R.Warning).Text =
          ("the baseline accepts " + Twine(Allowed) + " of the " +
           Twine(Found[Key]) +
           " findings with this check, function and variable")
              .str();
  }
  return Removed;
}

} // namespace gpu_tidy
