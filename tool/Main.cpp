/// \file
/// The gpu-tidy command line.

#include "checks/Check.h"
#include "support/Files.h"
#include "tool/Baseline.h"
#include "tool/Diff.h"
#include "tool/Export.h"
#include "tool/Output.h"
#include "tool/Progress.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Threading.h"

using namespace llvm;
using namespace gpu_tidy;

namespace {
enum ExitStatus : uint8_t { Clean = 0, HasFindings = 1, Failed = 2 };
} // namespace

static cl::OptionCategory Category("gpu-tidy options");

static cl::list<std::string> GivenPaths(cl::Positional,
                                        cl::desc("PATH... [-- compiler flags]"),
                                        cl::cat(Category));
static cl::opt<std::string>
    BuildPath("p", cl::value_desc("DIR"), cl::cat(Category),
              cl::desc("Use the compile_commands.json in this folder"));
static cl::opt<std::string>
    Checks("checks", cl::value_desc("GLOBS"), cl::cat(Category),
           cl::desc("Turn checks on or off, as in clang-tidy"));
static cl::opt<bool> ListChecks("list-checks", cl::cat(Category),
                                cl::desc("List the enabled checks and exit"));
static cl::opt<bool>
    Strict("strict", cl::cat(Category),
           cl::desc("Also report what leaks only when a test fails"));
static cl::opt<unsigned>
    Jobs("j", cl::Prefix, cl::value_desc("N"), cl::cat(Category),
         cl::desc("Analyse N files at once (default: all cores)"));
static cl::opt<std::string>
    Shard("shard", cl::value_desc("I/N"), cl::init("1/1"), cl::cat(Category),
          cl::desc("Do part I of the work, split N ways"));
static cl::opt<unsigned> Timeout(
    "timeout", cl::value_desc("SECONDS"), cl::init(60), cl::cat(Category),
    cl::desc("Give up on a file after this much CPU time (default: 60)"));
static cl::opt<bool>
    NoCache("no-cache", cl::cat(Category),
            cl::desc("Neither read nor write the cache on disk"));
static cl::opt<bool>
    NoShortcuts("no-shortcuts", cl::cat(Category),
                cl::desc("Parse also what cannot bear on a finding"));
static cl::opt<bool> ShowCoverage(
    "coverage", cl::cat(Category),
    cl::desc("List the unseen code on whose account something was forgiven"));
static cl::opt<bool>
    Verbose("verbose", cl::cat(Category),
            cl::desc("Show each file's flags and missing includes"));
static cl::opt<bool>
    DumpIr("dump-ir", cl::cat(Category),
           cl::desc("Show the parser's errors and the lowered program"));
static cl::opt<std::string> ExportPath(
    "export-compile-commands", cl::value_desc("FILE"), cl::cat(Category),
    cl::desc(
        "Write the compile database as stock clang-tidy needs it, and exit"));
static cl::opt<std::string>
    FormatName("format", cl::value_desc("FORMAT"), cl::init("text"),
               cl::cat(Category),
               cl::desc("text (default), concise, json, sarif or github"));
static cl::list<std::string>
    Excluded("exclude", cl::value_desc("GLOB"), cl::cat(Category),
             cl::desc("Leave out matching files and folders"));
static cl::list<std::string>
    ExtraFlags("compiler-flag", cl::value_desc("FLAG"), cl::cat(Category),
               cl::desc("The same as a flag after '--', for use in a hook"));
static cl::opt<std::string> BaselinePath(
    "baseline", cl::value_desc("FILE"), cl::cat(Category),
    cl::desc("Report only the findings that this file does not list"));
static cl::opt<std::string>
    NewBaselinePath("write-baseline", cl::value_desc("FILE"), cl::cat(Category),
                    cl::desc("List the findings in this file, and succeed"));
static cl::opt<bool> Fix("fix", cl::cat(Category),
                         cl::desc("Cap uncapped pools in place"));
static cl::opt<bool>
    ShowDiff("diff", cl::cat(Category),
             cl::desc("Print what --fix would change, and write nothing"));
static cl::opt<std::string>
    PoolCap("pool-cap", cl::value_desc("CAP"), cl::cat(Category),
            cl::desc("The cap for fixes: a size such as 64MiB, or a constant"));
static cl::opt<std::string>
    Explained("explain", cl::value_desc("CHECK"), cl::cat(Category),
              cl::desc("Print a check's documentation and exit"));
static cl::opt<bool>
    ShowPluginPath("plugin-path", cl::cat(Category),
                   cl::desc("Print where the clang-tidy plugin is and exit"));

static int fail(const Twine &Why) {
  // LLVM has itself printed what is wrong with an option's value.
  if (!Why.str().empty())
    errs() << "gpu-tidy: error: " << printable(Why.str()) << '\n';
  return Failed;
}

static int fail(Error Why) { return fail(toString(std::move(Why))); }

static Error validateModes(const RunRequest &Request) {
  for (const cl::opt<std::string> *Option :
       {&BaselinePath, &NewBaselinePath, &ExportPath, &Explained, &PoolCap})
    if (Option->getNumOccurrences() != 0 && Option->empty())
      return createStringError("--" + Option->ArgStr + " needs a value");
  if (!formatNamed(FormatName))
    return createStringError("unknown format '" + FormatName + "'; use " +
                             FormatName.HelpStr);
  if (ShowDiff && FormatName.getNumOccurrences() != 0)
    return createStringError("--diff cannot be combined with --format");
  if (!NewBaselinePath.empty() &&
      (!BaselinePath.empty() || ShowDiff || Request.ShardCount != 1))
    return createStringError("--write-baseline cannot be combined with "
                             "--baseline, --diff or --shard");
  return Settings().set("PoolCap", PoolCap);
}

/// A hook passes on the names of a stranger's files, and none may be taken for
/// an option or a response file.
static const char *disarm(const char *Argument) {
  static BumpPtrAllocator Storage;
  const bool IsPath =
      *Argument == '@' || (*Argument == '-' && sys::fs::exists(Argument));
  return IsPath ? StringSaver(Storage).save(Twine("./") + Argument).data()
                : Argument;
}

static Expected<RunRequest> parseCommandLine(ArrayRef<const char *> Arguments) {
  RunRequest Request;
  const SmallVector<const char *> Own(map_range(
      Arguments.take_until([](StringRef A) { return A == "--"; }), disarm));
  if (Own.size() != Arguments.size())
    Request.CompilerFlags.emplace(Arguments.begin() + Own.size() + 1,
                                  Arguments.end());

  cl::HideUnrelatedOptions(Category);
  cl::SetVersionPrinter(
      [](raw_ostream &OS) { OS << "gpu-tidy " GPU_TIDY_VERSION "\n"; });
  std::string Complaint;
  raw_string_ostream Complaints(Complaint);
  if (!cl::ParseCommandLineOptions(
          static_cast<int>(Own.size()), Own.data(),
          "finds GPU tests that break the tests after them\n", &Complaints))
    return createStringError(
        StringRef(Complaint).split('\n').first.split(": ").second);

  const auto [Part, Whole] = StringRef(Shard).split('/');
  if (Part.getAsInteger(10, Request.Shard) ||
      Whole.getAsInteger(10, Request.ShardCount) || Request.Shard == 0 ||
      Request.Shard > Request.ShardCount)
    return createStringError("--shard takes I/N with I from 1 to N, not '" +
                             Shard + "'");
  if (Error Unknown = validateChecks(Checks))
    return Unknown;
  if (Error Invalid = validateModes(Request))
    return Invalid;
  if (!Excluded.empty())
    if (Error Invalid = pathMatcher(Excluded).moveInto(Request.IsExcluded))
      return Invalid;
  if (!ExtraFlags.empty())
    append_range(Request.CompilerFlags ? *Request.CompilerFlags
                                       : Request.CompilerFlags.emplace(),
                 ExtraFlags);
  Request.Paths = GivenPaths;
  Request.DatabasePath = BuildPath;
  Request.Checks = Checks;
  if (Strict)
    Request.Options.emplace_back("Strict", "true");
  if (!PoolCap.empty())
    Request.Options.emplace_back("PoolCap", PoolCap);
  Request.Jobs = hardware_concurrency(Jobs).compute_thread_count();
  Request.SecondsPerFile = Timeout;
  Request.UsesCache = !NoCache;
  Request.TakesShortcuts = !NoShortcuts;
  Request.Verbose = Verbose;
  Request.Debug = DumpIr;
  return Request;
}

static int listChecks(const RunRequest &Request) {
  Expected<Settings> Here = Configuration(Request.Checks, Request.Options)
                                .settingsIn(workingDirectory());
  if (!Here)
    return fail(Here.takeError());
  outs() << "Enabled checks:\n";
  for (const Check *C : Here->Enabled)
    outs() << "    " << C->Name << '\n';
  return Clean;
}

static int explain(StringRef Name) {
  const Check *C =
      findCheck(Name.starts_with("gpu-") ? Name.str() : "gpu-" + Name.str());
  if (!C)
    return fail("unknown check '" + Name + "'; see --list-checks");
  outs() << pageOf(*C);
  return Clean;
}

static int printPluginPath(const char *Command) {
  SmallString<128> Path(sys::fs::getMainExecutable(Command, &Category));
  sys::path::append(Path, "../../lib/libgpu-tidy.so");
  sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  if (!sys::fs::exists(Path))
    return fail("the plugin is not installed at '" + Path + "'");
  outs() << Path << '\n';
  return Clean;
}

static Expected<Verdict> judge(RunRequest Request, const Baseline &Accepted) {
  Progress Bar(errs(), errs().has_colors());
  if (!Request.Verbose && !Request.Debug)
    Request.OnProgress = [&](unsigned Done, unsigned All) {
      Bar.update(Done, All);
    };
  Expected<Outcome> Ran = run(Request);
  if (!Ran)
    return Ran.takeError();
  Verdict Done{std::move(*Ran)};
  Done.Baselined = Accepted.filter(Done.Findings);
  return Done;
}

/// Returns what is left to report.
static Expected<Verdict> fix(Verdict Before, const RunRequest &Request,
                             const Baseline &Accepted) {
  Expected<std::vector<FileChange>> Changes =
      planFixes(Before.Findings, Request);
  if (!Changes)
    return Changes.takeError();
  if (ShowDiff)
    for (const FileChange &Change : *Changes)
      printDiff(Change, outs());
  if (ShowDiff || Changes->empty())
    return Before;
  if (Error Unwritten = applyFixes(*Changes))
    return Unwritten;
  // Lines have moved, and only a new analysis shows that a fix has worked.
  Expected<Verdict> After = judge(Request, Accepted);
  if (After && After->Findings.size() < Before.Findings.size())
    After->Fixed = Before.Findings.size() - After->Findings.size();
  return After;
}

static int report(const Verdict &Done) {
  if (!ShowDiff)
    printFindings(Done, *formatNamed(FormatName), outs());
  outs().flush();
  for (const std::string &Notice : Done.Notices)
    errs() << "gpu-tidy: note: " << printable(Notice) << '\n';
  for (const std::string &Why : Done.Errors)
    fail(Why);
  if (!Done.Errors.empty())
    return Failed;
  printSummary(Done, errs());
  if (ShowCoverage)
    Done.Seen.printList(errs());
  return Done.Findings.empty() ? Clean : HasFindings;
}

static int lint(const RunRequest &Request) {
  Baseline Accepted;
  if (!BaselinePath.empty())
    if (Error Invalid = Baseline::read(BaselinePath).moveInto(Accepted))
      return fail(std::move(Invalid));
  Baseline Earlier;
  if (!NewBaselinePath.empty())
    if (Error Refused =
            Baseline::readForUpdate(NewBaselinePath).moveInto(Earlier))
      return fail(std::move(Refused));

  Expected<Verdict> Done = judge(Request, Accepted);
  if (Done && Done->Errors.empty() && (Fix || ShowDiff))
    Done = fix(std::move(*Done), Request, Accepted);
  if (!Done)
    return fail(Done.takeError());
  if (!NewBaselinePath.empty() && Done->Errors.empty()) {
    if (Error Unwritten = Earlier.update(NewBaselinePath, *Done))
      return fail(std::move(Unwritten));
    Done->Baselined = std::exchange(Done->Findings, {}).size();
  }
  return report(*Done);
}

static int dispatch(ArrayRef<const char *> Arguments) {
  Expected<RunRequest> Request = parseCommandLine(Arguments);
  if (!Request)
    return fail(Request.takeError());
  if (ListChecks)
    return listChecks(*Request);
  if (!Explained.empty())
    return explain(Explained);
  if (ShowPluginPath)
    return printPluginPath(Arguments.front());
  if (!ExportPath.empty()) {
    Error Unwritten = exportDatabase(*Request, ExportPath);
    return Unwritten ? fail(std::move(Unwritten)) : Clean;
  }
  if (GivenPaths.empty())
    return fail("no files or folders were given; see --help");
  return lint(*Request);
}

int main(int Count, const char **Arguments) {
  // Otherwise the first file to be opened would take a closed stream's place.
  std::ignore = sys::Process::FixupStandardFileDescriptors();
  int Status = dispatch(ArrayRef(Arguments, Count));
  outs().flush();
  const std::error_code Lost = outs().error();
  outs().clear_error();
  if (Lost)
    Status = fail("cannot write the output: " + Lost.message());
  // The status says all that a lost summary would have.
  errs().clear_error();
  return Status;
}
