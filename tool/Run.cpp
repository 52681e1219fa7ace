#include "Run.h"
#include "Check.h"
#include "Database.h"
#include "Output.h"
#include "Parser.h"
#include "Programs.h"
#include "PythonLint.h"
#include "PythonParser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace gpu_tidy {

StringRef workingDirectory() {
  static const std::string Folder = [] {
    SmallString<128> Real;
    std::ignore = fs::real_path(".", Real);
    return std::string(Real);
  }();
  return Folder;
}

StringRef displayPath(StringRef Path) {
  return relativeTo(workingDirectory(), Path).value_or(Path);
}

static std::string rootAround(StringRef Path) {
  if (const StringRef WorkTree = workTreeOf(Path); !WorkTree.empty())
    return WorkTree.str();
  if (workingDirectory() != "/" && relativeTo(workingDirectory(), Path))
    return workingDirectory().str();
  return (fs::is_directory(Path) ? Path : path::parent_path(Path)).str();
}

static std::optional<std::string> databaseFor(const RunRequest &Request,
                                              StringRef Root) {
  return Request.DatabasePath.empty() ? Database::discover(Root)
                                      : Request.DatabasePath;
}

namespace {

class Runner {
public:
  explicit Runner(const RunRequest &Request)
      : Request(Request), Config(Request.Checks, Request.Options),
        Kept(Request.UsesCache), Pool(Request.Jobs, Request.SecondsPerFile),
        Compilers(Pool, Kept, Request.TakesShortcuts) {}
  Expected<Outcome> run();

private:
  struct Project {
    Project(std::string Root, Toolchains &Compilers)
        : Files(std::move(Root)), Plans(Files,
                                        [&Compilers](StringRef Name) {
                                          return Compilers.isSystemHeader(Name);
                                        }),
          Scripts(Files) {}
    Repository Files;
    Planner Plans;
    PythonSources Scripts;
    /// Read when the first file asks for its command.
    std::optional<Database> Commands;
    /// The files to lint.
    StringSet<> Given;
    /// The Wrappers of their settings.
    StringSet<> Wrappers;
  };

  struct ScriptJob {
    Project *In;
    Settings Options;
    /// The file to lint, then those that it needs.
    SetVector<Script *> Files;
  };

  bool isExcluded(StringRef File) const;
  void noteError(Error Why);
  void notice(const Twine &Text);
  void trace(StringRef File, const Twine &Text) const;
  Expected<Settings> settingsFor(Project &In, StringRef File);
  bool isThisShardsTurn();
  void failOn(StringRef File, Error Why);
  void launch(const Project &In, StringRef File,
              function_ref<FileResult()> Lint);
  void planScript(Project &In, StringRef File);
  void refuse(const ScriptJob &Job, Message Why, StringRef Cure = "");
  void lintScripts();
  void give(Project &In, StringRef File);
  Error addPath(StringRef Path);
  void noteLeftOut(ArrayRef<std::string> Folders, StringRef Why);
  void noteBlindSpots(Project &In);
  Expected<std::optional<CompileFlags>> commandFor(Project &In, StringRef File);
  Expected<std::optional<CompileFlags>> flagsFor(Project &In, StringRef File);
  Expected<Plan> plan(Project &In, StringRef File);
  std::optional<Plan> tryToPlan(Project &In, StringRef File);
  void lint(Project &In);
  void start(Project &In, const Plan &P);
  void receive(const Project &In, StringRef File, FileResult Result);

  const RunRequest &Request;
  Configuration Config;
  Cache Kept;
  Outcome Done;
  std::map<std::string, Project> Projects;
  std::vector<ScriptJob> ScriptJobs;
  Workers Pool;
  Toolchains Compilers;
  unsigned Planned = 0, Started = 0;
};

} // namespace

bool Runner::isExcluded(StringRef File) const {
  return Request.IsExcluded && Request.IsExcluded(File);
}

void Runner::give(Project &In, StringRef File) {
  if (isExcluded(File))
    ++Done.LeftOut;
  else
    In.Given.insert(File);
}

void Runner::noteLeftOut(ArrayRef<std::string> Folders, StringRef Why) {
  Done.LeftOut += Folders.size();
  SmallVector<StringRef> Names(map_range(Folders, displayPath));
  sort(Names);
  if (!Names.empty())
    notice("left out as " + Why + ", unless named: " + join(Names, ", "));
}

void Runner::noteBlindSpots(Project &In) {
  for (const StringRef Wrapper : In.Wrappers.keys())
    if (Wrapper.contains(':') || !In.Files.mentions(Wrapper))
      notice("the Wrappers entry '" + Wrapper + "' matches nothing in " +
             In.Files.Root);
  if (!In.Files.GitFailure.empty())
    notice("ignored files were not left out, because git failed: " +
           In.Files.GitFailure);
}

Error Runner::addPath(StringRef Path) {
  SmallString<128> Real;
  if (const std::error_code Failure = fs::real_path(Path, Real))
    return createStringError("cannot read '" + Path +
                             "': " + Failure.message());
  const std::string Root = rootAround(Real);
  const auto [Slot, IsNew] = Projects.try_emplace(Root, Root, Compilers);
  Project &In = Slot->second;
  if (IsNew)
    distrustProgramsIn(Root);

  if (!fs::is_directory(Real)) {
    if (!(isCxxFile(Real) || isPythonFile(Real) || isCythonFile(Real)) ||
        !fs::is_regular_file(Real))
      return createStringError("'" + Path +
                               "' is not a C, C++, CUDA, HIP or Python file");
    give(In, Real);
    if (In.Given.contains(Real))
      In.Files.Named.insert(Real);
    return Error::success();
  }
  Repository::Listing Listed = In.Files.list(Real);
  Done.Folders.emplace_back(Real);
  Done.LeftOut += Listed.Ignored;
  noteLeftOut(Listed.Vendored, "vendored");
  noteLeftOut(Listed.Submodules, "other repositories");
  append_range(Done.Errors, Listed.Errors);
  for (const std::string &File : Listed.Files)
    if (isCxxFile(File) || isPythonFile(File))
      give(In, fs::is_symlink_file(File) && !fs::real_path(File, Real)
                   ? Real.str()
                   : File);
  return Error::success();
}

Expected<std::optional<CompileFlags>> Runner::commandFor(Project &In,
                                                         StringRef File) {
  if (!In.Commands) {
    In.Commands.emplace();
    if (const std::optional<std::string> Path =
            databaseFor(Request, In.Files.Root))
      if (Error Unreadable = Database::load(*Path).moveInto(*In.Commands))
        return Unreadable;
  }
  return In.Commands->flagsFor(File);
}

Expected<std::optional<CompileFlags>> Runner::flagsFor(Project &In,
                                                       StringRef File) {
  if (Request.CompilerFlags) {
    Expected<CompileFlags> Flags =
        translateFlags(*Request.CompilerFlags, workingDirectory(), File);
    if (Flags)
      Flags->Source = "the command line";
    return Flags;
  }
  Expected<std::optional<CompileFlags>> Flags = commandFor(In, File);
  if (Flags || !Request.DatabasePath.empty())
    return Flags;
  // Nobody asked for it, and a build that was cut short leaves such files.
  notice(toString(Flags.takeError()) + "; going on without it");
  return std::nullopt;
}

Expected<Settings> Runner::settingsFor(Project &In, StringRef File) {
  Expected<Settings> Options = Config.settingsIn(path::parent_path(File));
  if (Options && In.Given.contains(File)) {
    Done.ChecksByFile[File] = Options->Enabled;
    In.Wrappers.insert_range(Options->Wrappers.keys());
  }
  return Options;
}

Expected<Plan> Runner::plan(Project &In, StringRef File) {
  Expected<Settings> Options = settingsFor(In, File);
  if (!Options)
    return Options.takeError();
  Expected<std::optional<CompileFlags>> Flags = flagsFor(In, File);
  if (!Flags)
    return Flags.takeError();
  return In.Plans.plan(File, std::move(*Flags), std::move(*Options));
}

void Runner::notice(const Twine &Text) {
  if (!is_contained(Done.Notices, Text.str()))
    Done.Notices.push_back(Text.str());
}

void Runner::trace(StringRef File, const Twine &Text) const {
  if (Request.Verbose)
    errs() << printablePath(displayPath(File)) << ": " << printable(Text.str())
           << '\n';
}

void Runner::noteError(Error Why) {
  if (std::string Text = toString(std::move(Why));
      !is_contained(Done.Errors, Text))
    Done.Errors.push_back(std::move(Text));
}

std::optional<Plan> Runner::tryToPlan(Project &In, StringRef File) {
  Expected<Plan> P = plan(In, File);
  if (P)
    return std::move(*P);
  noteError(P.takeError());
  return std::nullopt;
}

void Runner::receive(const Project &In, StringRef File, FileResult Result) {
  if (!Result.MissingIncludes.empty())
    trace(File, "missing includes: " + join(Result.MissingIncludes, ", "));
  // A file that was parsed for another's sake reports what bears on that one.
  const bool WasGiven = In.Given.contains(File);
  for (Report &R : Result.Reports) {
    const std::string &Path = R.Warning.Path;
    if (In.Given.contains(Path) ||
        ((WasGiven || (R.DependsOnNamed && !isExcluded(File))) &&
         fs::exists(Path) && !In.Files.isVendored(Path) && !isExcluded(Path)))
      Done.Findings.push_back(std::move(R));
  }
}

bool Runner::isThisShardsTurn() {
  return Started++ % Request.ShardCount == Request.Shard - 1;
}

void Runner::failOn(StringRef File, Error Why) {
  Done.Errors.push_back(("'" + displayPath(File) +
                         "' was not analysed: " + toString(std::move(Why)))
                            .str());
}

void Runner::launch(const Project &In, StringRef File,
                    function_ref<FileResult()> Lint) {
  ++Done.Parsed;
  Pool.start([&](raw_ostream &OS) { OS << toJSON(Lint()); },
             [this, &In, File = File.str()](Expected<std::string> Output) {
               Expected<FileResult> Result =
                   Output ? json::parse<FileResult>(*Output)
                          : Output.takeError();
               if (Result)
                 receive(In, File, std::move(*Result));
               else
                 failOn(File, Result.takeError());
             });
}

void Runner::start(Project &In, const Plan &P) {
  const std::string File = P.main().Path;
  if (Request.OnProgress && In.Given.contains(File))
    Request.OnProgress(++Planned, Done.Files);
  const bool IsParsed =
      P.main().Problem.empty() && (P.Matters || !Request.TakesShortcuts);
  trace(File,
        (P.Flags
             ? "flags from " + P.Flags->Source + ": " +
                   join(P.Flags->languageArguments(), " ") + " " +
                   join(P.Flags->Arguments, " ")
             : "no compile command, so built-in flags and stand-in headers") +
            (IsParsed ? "" : "; not parsed, as no enabled check can fire"));

  FileResult Unreadable;
  for (const std::shared_ptr<const Outline> &Part : P.Files)
    if (!Part->Problem.empty() && P.Options.isEnabled(notAnalysedCheck()) &&
        Request.Shard == 1)
      Unreadable.Reports.push_back(notAnalysed(
          {Part->Path, 1, 1,
           "this file was not analysed, because " + Part->Problem, ""}));
  receive(In, File, std::move(Unreadable));
  if (!IsParsed || !isThisShardsTurn())
    return;

  Expected<const Toolchain &> Compiler = Compilers.toolchainFor(P);
  if (!Compiler)
    return failOn(File, Compiler.takeError());
  if (Done.Parsed == 0 && !Compilers.isSystemHeader("vector"))
    notice("no C++ standard headers are installed, so only the commonest "
           "standard classes are followed; install g++ for the rest");
  launch(In, File, [&] {
    return lintFile(P, *Compiler, {Request.TakesShortcuts, Request.Debug});
  });
}

void Runner::refuse(const ScriptJob &Job, Message Why, StringRef Cure) {
  if (!Job.Options.isEnabled(notAnalysedCheck()))
    return;
  Why.Text = "this file was not analysed, because " + Why.Text;
  Report Refusal = notAnalysed(Why);
  Why.Text = Cure;
  if (!Cure.empty())
    Refusal.Notes.push_back(std::move(Why));
  receive(*Job.In, Job.Files.front()->Path, {{std::move(Refusal)}, {}});
}

static Message atFirstMention(const Script &S, const Twine &Text) {
  return messageAt(S.Path, S.Text, S.mentions().First.value_or(0), Text);
}

void Runner::planScript(Project &In, StringRef File) {
  Expected<Settings> Options = settingsFor(In, File);
  if (!Options)
    return noteError(Options.takeError());
  Options->setFile(File, In.Files.Root);
  if (Request.OnProgress && In.Given.contains(File))
    Request.OnProgress(++Planned, Done.Files);
  Script &Main = In.Scripts.read(File);
  ScriptJob Job{&In, *Options, In.Scripts.neededBy(Main, *Options)};
  if (!In.Given.contains(File) && none_of(Job.Files, [&](const Script *S) {
        return In.Files.Named.contains(S->Path);
      }))
    return;
  const bool Matters = isCythonFile(File)
                           ? Main.mentions().First.has_value()
                           : !Job.Files.empty() || !Main.Problem.empty();
  if (!Matters)
    trace(File, "not parsed, as no enabled check can fire");
  if (!Matters || !isThisShardsTurn())
    return;
  Job.Files.insert(&Main);
  if (!Main.Problem.empty())
    refuse(Job, atFirstMention(Main, Main.Problem));
  else if (isCythonFile(File))
    refuse(Job, atFirstMention(Main, "it is Cython"),
           "check it by hand, and leave it out with --exclude");
  else
    ScriptJobs.push_back(std::move(Job));
}

void Runner::lintScripts() {
  if (ScriptJobs.empty())
    return;
  SetVector<Script *> All;
  for (const ScriptJob &Job : ScriptJobs)
    All.insert_range(Job.Files);
  PythonParser Parser;
  const std::string Failure =
      toString(Parser.parse(All.getArrayRef(), Request.SecondsPerFile));

  for (const ScriptJob &Job : ScriptJobs) {
    const Script &Main = *Job.Files.front();
    if (!Failure.empty()) {
      refuse(Job, atFirstMention(Main, Failure),
             "put Python 3.9 or later on the PATH as 'python3', or name it in "
             "GPU_TIDY_PYTHON");
      continue;
    }
    for (const Script *S : Job.Files)
      if (std::optional<Message> Why = Parser.syntaxErrorIn(*S);
          Why && (S == &Main || S->mentions().First))
        refuse(
            Job, std::move(*Why),
            "if it is meant for a newer Python, name that in GPU_TIDY_PYTHON");
    if (!Parser.syntaxErrorIn(Main))
      launch(*Job.In, Main.Path, [&] {
        return lintScript(Main, Parser.summaries(), Job.Options,
                          Job.In->Files.Named, Request.Debug);
      });
  }
}

/// Large files go first, so that no worker is left with one at the end.
static void sortBySize(std::vector<std::string> &Files) {
  StringMap<uint64_t> Sizes;
  for (const std::string &File : Files)
    std::ignore = fs::file_size(File, Sizes[File]);
  llvm::sort(Files, [&](const std::string &A, const std::string &B) {
    return std::tie(Sizes[B], A) < std::tie(Sizes[A], B);
  });
}

void Runner::lint(Project &In) {
  std::vector<std::string> Files(In.Given.keys().begin(),
                                 In.Given.keys().end());
  Done.Files += Files.size();
  sortBySize(Files);
  const auto IsScript = [](StringRef File) {
    return isPythonFile(File) || isCythonFile(File);
  };
  for (const std::string &File : make_filter_range(Files, IsScript))
    planScript(In, File);
  std::erase_if(Files, IsScript);
  const auto Named = to_vector(In.Files.Named.keys());
  for (const StringRef User : In.Scripts.possibleUsers(
           to_vector(make_filter_range(Named, isPythonFile))))
    if (!In.Given.contains(User))
      planScript(In, User);

  // The headers that have GPU code, and whether some source uses it.
  std::map<std::string, bool> Headers;
  for (const std::string &File : make_filter_range(Files, isHeader)) {
    const std::optional<Plan> Alone = tryToPlan(In, File);
    if (Alone && Alone->offersGpuCode())
      Headers[File] = false;
    else if (Alone)
      start(In, *Alone);
  }
  const auto Lint = [&](StringRef Source) {
    const std::optional<Plan> P = tryToPlan(In, Source);
    if (!P)
      return;
    bool IsWanted = In.Given.contains(Source) || P->NamedMatter;
    for (auto &[Header, IsUsed] : Headers)
      if (P->Matters && P->uses(Header))
        IsWanted = IsUsed = true;
    if (IsWanted)
      start(In, *P);
  };
  for (const std::string &File : Files)
    if (!isHeader(File))
      Lint(File);
  auto Included = to_vector_of<StringRef>(make_first_range(Headers));
  append_range(Included, make_filter_range(Named, isHeader));
  for (const StringRef Source : In.Files.possibleIncluders(Included))
    if (!In.Given.contains(Source))
      Lint(Source);
  for (const auto &[Header, IsUsed] : Headers)
    if (const std::optional<Plan> Alone =
            IsUsed ? std::nullopt : tryToPlan(In, Header))
      start(In, *Alone);
}

Expected<Outcome> Runner::run() {
  if (!Request.DatabasePath.empty() && !fs::exists(Request.DatabasePath))
    return Database::load(Request.DatabasePath).takeError();
  if (const StringRef Around = workTreeOf(workingDirectory()); !Around.empty())
    distrustProgramsIn(Around);
  for (const std::string &Path : Request.Paths)
    if (Error Invalid = addPath(Path))
      return Invalid;
  for (auto &[Root, In] : Projects)
    lint(In);
  lintScripts();
  Pool.finish();
  for (auto &[Root, In] : Projects)
    noteBlindSpots(In);
  sortAndMerge(Done.Findings);
  Done.Suppressed = std::erase_if(
      Done.Findings, [](const Report &R) { return R.IsSuppressed; });
  return std::move(Done);
}

Expected<Outcome> run(const RunRequest &Request) {
  return Runner(Request).run();
}

Error exportDatabase(const RunRequest &Request, StringRef Output) {
  const std::optional<std::string> Path =
      databaseFor(Request, rootAround(workingDirectory()));
  if (!Path)
    return createStringError(
        "no compile_commands.json was found; name its folder with -p");
  Expected<Database> Commands = Database::load(*Path);
  if (!Commands)
    return Commands.takeError();
  // Clang's CUDA headers include this one, which minimal toolkits lack.
  std::vector<std::string> Extra;
  const std::string Folder = Cache(Request.UsesCache).folder().str();
  if (!Folder.empty() && !errorToBool(writeToOutput(
                             Folder + "/curand_mtgp32_kernel.h",
                             [](raw_ostream &) { return Error::success(); })))
    Extra.push_back("-idirafter" + Folder);
  return Commands->exportTo(Output, Extra);
}

} // namespace gpu_tidy
