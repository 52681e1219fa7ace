#include "frontend/cxx/scan/Planner.h"
#include "frontend/Unmodelled.h"
#include "support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace path = llvm::sys::path;

namespace gpu_tidy::cxx {

static Expected<std::shared_ptr<const Outline>> read(StringRef Path) {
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
std::optional<std::string> Planner::resolve(Inclusion &Into,
                                            const CompileFlags *Flags,
                                            StringRef Includer) {
  const Include &Directive = *Into.Directive;
  const StringRef Name = Directive.Name;
  const std::optional<StandIn> Substitute = standInFor(Name);
  const auto UseSubstitute = [&]() -> std::optional<std::string> {
    Into.Substitute = Substitute;
    if (Into.Library && Into.Library->IsFollowed)
      return Substitute->path();
    return std::nullopt;
  };

  std::optional<std::string> Found =
      path::is_absolute(Name) ? realFile(Name) : std::nullopt;
  if (!Found && !Directive.IsAngled)
    Found = realFile(path::parent_path(Includer) + "/" + Name);
  if (Flags)
    for (const std::string &Folder : Flags->IncludeFolders)
      if (!Found)
        Found = realFile(Folder + "/" + Name);
  const bool Wins = Substitute && Substitute->Wins;
  if (Found && Wins && (Directive.IsAngled || isLibraryCopy(*Found))) {
    if (!Flags)
      Into.Replaced = *Found;
    return UseSubstitute();
  }
  if (Found)
    return Found;
  if (Wins)
    return UseSubstitute();

  const auto Holds = [&](const std::string &Folder) {
    return realFile(Folder + "/" + Name).has_value();
  };
  const bool IsInstalled =
      Directive.IsAngled && (Flags || !Substitute) && IsSystemHeader(Name);
  if (!IsInstalled && (!Flags || none_of(Flags->SystemFolders, Holds)))
    Found = Project.findHeader(Name, Includer);
  // A model is named like the header that it stands in for.
  if (Found && isUsersModel(realFile(*Found).value_or("")))
    Found.reset();
  if (Found) {
    Into.Unlisted = *Found;
    return realFile(*Found);
  }
  // In a library's own tree, its model would clash with it, and what is missing
  // is only what its build generates.
  if (Into.Library &&
      Includer.contains(("/include/" + Name.split('/').first + "/").str()))
    return std::nullopt;
  return Substitute ? UseSubstitute() : std::nullopt;
}

Expected<std::shared_ptr<const Outline>> Planner::keep(StringRef Path) {
  std::shared_ptr<const Outline> &File = Headers[Path];
  if (!File) {
    if (Error Unreadable = read(Path).moveInto(File))
      return Unreadable;
    Defined.add(*File);
  }
  return File;
}

Expected<Inclusions> Planner::resolveAll(const Outline &Includer,
                                         const CompileFlags *Flags) {
  std::vector<Inclusion> All;
  for (const Include &Directive : Includer.Includes) {
    Inclusion &Each = All.emplace_back(&Directive);
    Each.Library = modelOfHeader(Directive.Name);
    if (!Each.Library)
      Each.Unmodelled = unmodelledLibraryOfHeader(Directive.Name);
    const std::optional<std::string> Path = resolve(Each, Flags, Includer.Path);
    if (!Path)
      continue;
    if (Error Unreadable = keep(*Path).moveInto(Each.Header))
      return Unreadable;
  }
  return std::make_shared<const std::vector<Inclusion>>(std::move(All));
}

/// The tests' own headers are those that they reach by way of such alone.
void Planner::findLibraryHeaders(Plan &P) {
  auto &ByPath = TestHeaders[P.Options.TestPaths];
  const auto IsTests = [&](const Outline &Header) {
    const auto [Slot, IsNew] = ByPath.try_emplace(&Header);
    if (IsNew)
      Slot->second = P.Options.isTestPath(Header.Path, Project.Root);
    return Slot->second ||
           (!P.Options.IsHeader &&
            path::parent_path(Header.Path) == path::parent_path(P.main().Path));
  };
  SetVector<const Outline *> Own;
  Own.insert(&P.main());
  Own.insert_range(make_first_range(P.Linked));
  P.LibraryHeaders.clear();
  for (size_t I = 0; I != Own.size(); ++I)
    for (const Inclusion &Each : P.inclusionsOf(*Own[I]))
      if (P.Includes.contains(Each.Header.get()) && IsTests(*Each.Header))
        Own.insert(Each.Header.get());
  for (const std::shared_ptr<const Outline> &File : P.Files)
    if (!Own.contains(File.get()) && !File->Path.empty())
      P.LibraryHeaders.push_back(File.get());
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

static void addLibraries(Plan &P, const Outline &File) {
  const auto Add = [&](const Model *Library, bool IsOpen) {
    if (Library && !Library->IsFollowed)
      P.Libraries[Library] |= IsOpen;
  };
  for (const Inclusion &Each : P.inclusionsOf(File))
    Add(Each.Library, false);
  for (const StringRef Namespace : File.Opened)
    Add(modelOfScope(SourceLanguage::Cxx, Namespace), true);
  if (&File != &P.main())
    return;
  const StringRef Text = File.Text->getBuffer();
  for (const Model &Each : allModels(SourceLanguage::Cxx)) {
    for (StringRef Mark : Each.Marks) {
      if (Text.contains(Mark))
        Add(&Each, false);
      if (Mark.consume_back("::") && Text.contains(("namespace " + Mark).str()))
        Add(&Each, true);
    }
  }
}

Error Planner::addHeaders(Plan &P, size_t First, Sight &Seen) {
  auto &Known =
      Resolved[allModels(SourceLanguage::Cxx).data()]
              [P.Flags ? join(P.Flags->IncludeFolders, "\n") + "\n\n" +
                             join(P.Flags->SystemFolders, "\n")
                       : ""];
  for (size_t I = First; I != P.Files.size(); ++I) {
    const Outline &Includer = *P.Files[I];
    Seen.Files.insert(&Includer);
    const bool IsKept = I != 0 && !Includer.Path.empty();
    Inclusions &Found = P.Includes[&Includer] =
        IsKept ? Known.lookup(&Includer) : nullptr;
    if (!Found)
      if (Error Unreadable = resolveAll(Includer, P.Flags ? &*P.Flags : nullptr)
                                 .moveInto(Found))
        return Unreadable;
    if (IsKept)
      Known[&Includer] = Found;
    addLibraries(P, Includer);
    for (const Inclusion &Each : *Found)
      if (Each.Header && Each.Header->Path != P.main().Path &&
          Seen.Files.insert(Each.Header.get()).second)
        P.Files.push_back(Each.Header);
  }
  return Error::success();
}

Expected<Plan> Planner::plan(StringRef Path, std::optional<CompileFlags> Flags,
                             UnitOptions Options, bool IsAlwaysParsed) {
  Plan P;
  P.Flags = std::move(Flags);
  P.Options = std::move(Options);
  std::shared_ptr<const Outline> Main = Headers.lookup(Path);
  if (!Main)
    if (Error Unreadable = read(Path).moveInto(Main))
      return Unreadable;
  P.Files.push_back(Main);
  if (P.Flags)
    P.Files.push_back(outlineOf(*P.Flags));
  const size_t Own = P.Files.size();
  Sight Seen(Defined);
  if (Error Unreadable = addHeaders(P, 0, Seen))
    return Unreadable;
  findLibraryHeaders(P);

  // A source is in the index only for its own plan.
  const SmallVector<std::shared_ptr<const Outline>, 2> Passing(
      ArrayRef(P.Files).take_front(Own).drop_front(
          Headers.lookup(Path) == Main ? 1 : 0));
  for (const auto &File : Passing)
    Defined.add(*File);
  findWhatMatters(P, Seen, Project.Named, IsAlwaysParsed,
                  [&](ArrayRef<Symbol> Called) {
                    if (!Others.link(P, Seen, Called))
                      return false;
                    findLibraryHeaders(P);
                    return true;
                  });
  for (const auto &File : Passing)
    Defined.remove(*File);
  return P;
}

std::vector<StringRef> Planner::possibleIncluders(ArrayRef<StringRef> Headers) {
  if (Headers.empty())
    return {};
  for (const StringRef File : make_filter_range(
           Project.allFiles().take_front(Includers.empty() ? SIZE_MAX : 0),
           isCxxFile)) {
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

} // namespace gpu_tidy::cxx
