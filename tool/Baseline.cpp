#include "Baseline.h"
#include "Files.h"
#include "Output.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace gpu_tidy {

static constexpr StringLiteral Heading = "# gpu-tidy baseline, format ";
static constexpr unsigned FormatVersion = 1;

std::string keyOf(const Report &R) {
  // An empty last field would not outlive an editor that trims lines.
  const auto Field = [](StringRef Text) {
    return Text.trim().empty() ? "-" : printable(Text.trim());
  };
  return join_items("\t", Field(repositoryPath(R.Warning.Path)), R.Check,
                    Field(R.Function), Field(R.Subject));
}

Expected<Baseline> Baseline::read(StringRef Path) {
  Expected<std::string> Text = readFile(Path);
  if (!Text)
    return Text.takeError();
  const auto Invalid = [&](const Twine &Why) {
    return createStringError("cannot use the baseline '" + Path + "': " + Why);
  };
  auto [First, Rest] = StringRef(*Text).split('\n');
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

Error Baseline::checkReplaceable(StringRef Path) {
  if (!sys::fs::exists(Path))
    return Error::success();
  // It is easy to forget FILE, and so to name a source file instead.
  if (sys::fs::is_regular_file(Path)) {
    Expected<std::string> Text = readFile(Path);
    if (!Text)
      return Text.takeError();
    if (Text->empty() || Text->starts_with(Heading))
      return Error::success();
  }
  return createStringError("'" + Path +
                           "' is not a baseline, so it is not overwritten");
}

Error Baseline::write(StringRef Path, ArrayRef<Report> Findings) {
  std::vector<std::string> Lines{(Heading + Twine(FormatVersion)).str()};
  append_range(Lines, map_range(Findings, keyOf));
  sort(drop_begin(Lines));
  return writeFiles(NewContents{Path.str(), join(Lines, "\n") + "\n"});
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
