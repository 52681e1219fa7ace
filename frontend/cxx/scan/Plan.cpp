#include "frontend/cxx/scan/Plan.h"
#include "frontend/cxx/StandIns.h"
#include "support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace path = llvm::sys::path;

namespace gpu_tidy::cxx {

Expected<std::shared_ptr<const Outline>> Planner::read(StringRef Path) {
  if (std::shared_ptr<const Outline> Known = Headers.lookup(Path))
    return Known;
  // Volatile, so that a file which is cut short meanwhile cannot fault.
  auto Text =
      Path.starts_with(StandInFolder)
          ? fileSystem()->getBufferForFile(Path)
          : MemoryBuffer::getFile(Path, false, true, /*IsVolatile=*/true);
  if (!Text)
    return createStringError("cannot read '" + Path +
                             "': " + Text.getError().message());
  return std::make_shared<const Outline>(outline(Path, std::move(*Text)));
}

std::optional<std::string> Planner::realFile(const Twine &Path) {
  const auto [Slot, IsNew] = RealFiles.try_emplace(Path.str());
  SmallString<128> Real;
  if (IsNew && sys::fs::is_regular_file(Slot->getKey()) &&
      !sys::fs::real_path(Slot->getKey(), Real))
    Slot->second = std::string(Real);
  return Slot->second;
}

/// Whether a file named like a library's header is that header, and not some
/// small one of the project's.
static bool isLibraryCopy(StringRef Path) {
  constexpr uint64_t SmallestLibrary = 48 << 10;
  uint64_t Size = 0;
  return !sys::fs::file_size(Path, Size) && Size >= SmallestLibrary;
}

/// Returns the header to outline for an include, if it has one.
std::optional<std::string>
Planner::resolve(Plan &Into, const Include &Directive, StringRef Includer) {
  const StringRef Name = Directive.Name;
  const std::optional<StandIn> Substitute = standInFor(Name);
  const auto UseSubstitute = [&]() -> std::optional<std::string> {
    Into.StandIns.insert(Substitute->Name);
    Into.StandInIncludes.try_emplace(Name.str(), Substitute->path());
    if (const Model *Library = modelOfHeader(Name);
        Library && Library->IsFollowed)
      return Substitute->path();
    return std::nullopt;
  };

  std::optional<std::string> Found =
      path::is_absolute(Name) ? realFile(Name) : std::nullopt;
  if (!Found && !Directive.IsAngled)
    Found = realFile(path::parent_path(Includer) + "/" + Name);
  if (Into.Flags)
    for (const std::string &Folder : Into.Flags->IncludeFolders)
      if (!Found)
        Found = realFile(Folder + "/" + Name);
  const bool Wins = Substitute && Substitute->Wins;
  if (Found && Wins && (Directive.IsAngled || isLibraryCopy(*Found))) {
    if (!Into.Flags)
      Into.ReplacedFiles[*Found] = Substitute->path();
    return UseSubstitute();
  }
  if (Found)
    return Found;
  if (Wins)
    return UseSubstitute();

  const auto Holds = [&](const std::string &Folder) {
    return realFile(Folder + "/" + Name).has_value();
  };
  if (!Into.Flags || none_of(Into.Flags->SystemFolders, Holds))
    Found = Project.findHeader(Name, Includer);
  const bool MayBeInstalled = Directive.IsAngled && (Into.Flags || !Substitute);
  if (Found && !(MayBeInstalled && IsSystemHeader(Name))) {
    (Directive.IsAngled ? Into.AngledIncludes : Into.QuotedIncludes)
        .try_emplace(Name.str(), *Found);
    return realFile(*Found);
  }
  return Substitute ? UseSubstitute() : std::nullopt;
}

/// The macros of the command line, as if they were in a header.
static std::shared_ptr<const Outline> outlineOf(const CompileFlags &Flags) {
  std::string Text;
  for (const StringRef Definition : Flags.Definitions)
    Text += ("#define " + Definition.split('=').first + " " +
             Definition.split('=').second + "\n")
                .str();
  for (const std::string &Header : Flags.ForcedIncludes)
    Text += "#include \"" + Header + "\"\n";
  return std::make_shared<const Outline>(
      outline("", MemoryBuffer::getMemBufferCopy(Text)));
}

Expected<Plan> Planner::plan(StringRef Path, std::optional<CompileFlags> Flags,
                             UnitOptions Options) {
  Plan Result;
  Result.Flags = std::move(Flags);
  Result.Options = std::move(Options);
  if (Error Unreadable = read(Path).moveInto(Result.Files.emplace_back()))
    return Unreadable;
  if (Result.Flags)
    Result.Files.push_back(outlineOf(*Result.Flags));

  StringSet<> Seen{Path};
  for (size_t I = 0; I != Result.Files.size(); ++I) {
    const Outline &Includer = *Result.Files[I];
    for (const Include &Directive : Includer.Includes) {
      const std::optional<std::string> Header =
          resolve(Result, Directive, Includer.Path);
      if (!Header || !Seen.insert(*Header).second)
        continue;
      if (Error Unreadable =
              read(*Header).moveInto(Result.Files.emplace_back()))
        return Unreadable;
      Headers[*Header] = Result.Files.back();
    }
  }
  findWhatMatters(Result, Project.Named);
  return Result;
}

std::vector<StringRef> Planner::possibleIncluders(ArrayRef<StringRef> Headers) {
  if (Headers.empty())
    return {};
  StringMap<SmallVector<StringRef>> Includers;
  for (const std::string &File :
       make_filter_range(Project.allFiles(), isCxxFile)) {
    const auto Text =
        MemoryBuffer::getFile(File, false, /*RequiresNullTerminator=*/false);
    StringRef Rest = Text ? (*Text)->getBuffer() : "";
    while (!(Rest = Rest.split('#').second).empty()) {
      StringRef Line = Rest.ltrim(" \t");
      if (Line.consume_front("include"))
        Includers[path::filename(Line.ltrim(" \t<\"").take_until([](char C) {
          return C == '>' || C == '"' || C == '\n';
        }))].push_back(File);
    }
  }
  SetVector<StringRef> Reached(from_range, Headers);
  for (size_t I = 0; I != Reached.size(); ++I)
    Reached.insert_range(Includers.lookup(path::filename(Reached[I])));
  std::vector<StringRef> Sources(Reached.begin(), Reached.end());
  std::erase_if(Sources, isHeader);
  return Sources;
}

bool Plan::offersGpuCode() const {
  return any_of(main().Declarations,
                [&](const Chunk &C) {
                  return any_of(C.Defines, [&](StringRef Name) {
                    return (Concerns.lookup(Name) & Options.concerns()) != 0;
                  });
                }) ||
         any_of(main().Macros, [&](const Chunk &C) {
           return (C.bearing().Concerns & Options.concerns()) != 0;
         });
}

bool Plan::uses(StringRef Header) const {
  const auto IsUsed = [&](const Chunk &C) {
    return Needed.contains(&C) && any_of(C.Defines, [&](StringRef Name) {
             return (Concerns.lookup(Name) & Options.concerns()) != 0;
           });
  };
  return any_of(Files, [&](const std::shared_ptr<const Outline> &File) {
    return File->Path == Header &&
           (any_of(File->Declarations, IsUsed) || any_of(File->Macros, IsUsed));
  });
}

} // namespace gpu_tidy::cxx
