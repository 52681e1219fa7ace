#include "frontend/FrontEnd.h"
#include "frontend/cxx/ParsedModels.h"
#include "frontend/cxx/flags/Database.h"
#include "frontend/cxx/parse/Parser.h"
#include "frontend/cxx/scan/Planner.h"
#include "support/Files.h"

using namespace llvm;

namespace gpu_tidy::cxx {

namespace {

/// Reads the C and C++ of one repository.
class Reader {
public:
  Reader(const ReadRequest &Request, Toolchains &Compilers, const Cache &Kept,
         Repository &Project, Host &Run)
      : Request(Request), Compilers(Compilers), Project(Project), Run(Run),
        Plans(Project, Kept,
              [&](StringRef Name) { return Compilers.isSystemHeader(Name); }) {}
  void read(ArrayRef<StringRef> Given);

private:
  Expected<std::optional<CompileFlags>> commandFor(StringRef File);
  Expected<std::optional<CompileFlags>> flagsFor(StringRef File);
  std::optional<Plan> plan(StringRef File);
  void start(const Plan &P);

  const ReadRequest &Request;
  Toolchains &Compilers;
  Repository &Project;
  Host &Run;
  Planner Plans;
  /// Read when the first file asks for its command.
  std::optional<Database> Commands;
  DenseSet<const Model *> Used;
};

class CxxFrontEnd final : public FrontEnd {
public:
  CxxFrontEnd(const ReadRequest &Request, Workers &Pool)
      : Request(Request), Kept(Request.UsesCache),
        Compilers(Pool, Kept, Request.TakesShortcuts) {}

  bool takes(StringRef Path, bool /*IsNamed*/) const override {
    return isCxxFile(Path);
  }
  void read(Repository &Project, ArrayRef<StringRef> Given,
            Host &Run) override {
    Reader(Request, Compilers, Kept, Project, Run).read(Given);
  }

private:
  const ReadRequest &Request;
  Cache Kept;
  Toolchains Compilers;
};

} // namespace

Expected<std::optional<CompileFlags>> Reader::commandFor(StringRef File) {
  if (!Commands) {
    Commands.emplace();
    if (const std::optional<std::string> Path =
            Database::discover(Request.DatabasePath, Project.Root))
      if (Error Unreadable = Database::load(*Path).moveInto(*Commands))
        return Unreadable;
    if (!Commands->path().empty())
      Plans.Others.IsBuilt = [this](StringRef Source) {
        return Commands->lists(Source);
      };
  }
  return Commands->flagsFor(File);
}

Expected<std::optional<CompileFlags>> Reader::flagsFor(StringRef File) {
  if (Request.CompilerFlags) {
    Expected<CompileFlags> Flags =
        translateFlags(*Request.CompilerFlags, workingDirectory(), File);
    if (Flags)
      Flags->Source = "the command line";
    return Flags;
  }
  Expected<std::optional<CompileFlags>> Flags = commandFor(File);
  if (Flags || !Request.DatabasePath.empty())
    return Flags;
  // Nobody asked for it, and a build that was cut short leaves such files.
  Run.notice(toString(Flags.takeError()) + "; going on without it");
  return std::nullopt;
}

std::optional<Plan> Reader::plan(StringRef File) {
  const UnitOptions *Options = Run.optionsFor(File);
  if (!Options)
    return std::nullopt;
  if (Error Invalid = readUsersModels()) {
    Run.fail(std::move(Invalid));
    return std::nullopt;
  }
  Expected<std::optional<CompileFlags>> Flags = flagsFor(File);
  Expected<Plan> P = Flags ? Plans.plan(File, std::move(*Flags), *Options,
                                        !Request.TakesShortcuts)
                           : Flags.takeError();
  if (P)
    return std::move(*P);
  Run.fail(P.takeError());
  return std::nullopt;
}

void Reader::start(const Plan &P) {
  const StringRef File = P.main().Path;
  const auto IsDamaged = [](const auto &Part) {
    return !Part->Problem.empty();
  };
  const bool IsParsed =
      P.main().Problem.empty() && (P.Matters || !Request.TakesShortcuts);
  Run.trace(File,
            P.Flags
                ? "flags from " + P.Flags->Source + ": " +
                      join(P.Flags->languageArguments(), " ") + " " +
                      join(P.Flags->Arguments, " ")
                : "no compile command, so built-in flags and stand-in headers");
  SmallSetVector<StringRef, 4> Unmodelled;
  for (const Outline *Source : make_first_range(P.Linked))
    Run.trace(File, "follows helpers into " + displayPath(Source->Path));
  for (const std::shared_ptr<const Outline> &Part : P.Files)
    for (const Inclusion &Each : P.inclusionsOf(*Part))
      if (!Each.Unmodelled.empty())
        Unmodelled.insert(Each.Unmodelled);
  Run.noteUnmodelled(File, Unmodelled.getArrayRef());
  if (!Run.claim(File, IsParsed || any_of(P.Files, IsDamaged)))
    return;
  for (const auto &Part : make_filter_range(P.Files, IsDamaged)) {
    const SourceText Unshown(Part->Path, "");
    Run.refuse(File, {&Unshown}, Part->Problem);
  }
  if (!IsParsed)
    return;

  Expected<const Toolchain &> Compiler = Compilers.toolchainFor(P);
  if (!Compiler)
    return Run.fail(createStringError(
        "'" + displayPath(File) +
        "' was not analysed: " + toString(Compiler.takeError())));
  if (!Compilers.hasStandardHeaders())
    Run.notice("no C++ standard headers are installed, so only the commonest "
               "standard classes are followed; install g++ for the rest");
  // The workers inherit a model that more than one of them may need.
  for (const Model *Library : make_first_range(P.Libraries))
    if (!Used.insert(Library).second)
      parsedModel(*Library);
  Run.launch(File, [&](UnitSink Take) {
    const std::vector<std::string> Missing =
        lowerFile(P, *Compiler, Request, Take);
    if (!Missing.empty())
      Run.trace(File, "missing includes: " + join(Missing, ", "));
  });
}

void Reader::read(ArrayRef<StringRef> Given) {
  // The headers that have GPU code, and whether some source uses it.
  std::map<StringRef, bool> Headers;
  SmallVector<StringRef> Included;
  for (const StringRef File : make_filter_range(Given, isHeader)) {
    const std::optional<Plan> Alone = plan(File);
    if (Alone && Alone->offersGpuCode())
      Headers[File] = false;
    else if (Alone)
      start(*Alone);
    if (Headers.contains(File) || Project.Named.contains(File))
      Included.push_back(File);
  }
  const auto ReadSource = [&](StringRef Source) {
    const std::optional<Plan> P = plan(Source);
    if (!P)
      return;
    bool IsWanted = Run.isGiven(Source) || P->NamedMatter;
    for (auto &[Header, IsUsed] : Headers)
      if (P->Matters && P->uses(Header))
        IsWanted = IsUsed = true;
    if (IsWanted)
      start(*P);
  };
  SmallVector<StringRef> NamedSources;
  for (const StringRef File : Given) {
    if (!isHeader(File))
      ReadSource(File);
    if (!isHeader(File) && Project.Named.contains(File))
      NamedSources.push_back(File);
  }
  SetVector<StringRef> Users(from_range, Plans.possibleIncluders(Included));
  if (const UnitOptions *Options =
          NamedSources.empty() ? nullptr : Run.optionsFor(NamedSources.front()))
    Users.insert_range(Plans.Others.possibleCallers(NamedSources, *Options));
  for (const StringRef Source : Users)
    if (!Run.isGiven(Source))
      ReadSource(Source);
  for (const auto &[Header, IsUsed] : Headers)
    if (const std::optional<Plan> Alone = IsUsed ? std::nullopt : plan(Header))
      start(*Alone);
}

std::unique_ptr<FrontEnd> makeFrontEnd(const ReadRequest &Request,
                                       Workers &Pool) {
  return std::make_unique<CxxFrontEnd>(Request, Pool);
}

} // namespace gpu_tidy::cxx
