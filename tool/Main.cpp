/// \file
/// The gpu-tidy command line.

#include "Check.h"
#include "Output.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Threading.h"

using namespace llvm;
using namespace gpu_tidy;

enum ExitStatus : uint8_t { Clean = 0, HasFindings = 1, Failed = 2 };

static cl::OptionCategory Category("gpu-tidy options");

static cl::list<std::string> Paths(cl::Positional,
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
static cl::opt<unsigned>
    Timeout("timeout", cl::value_desc("SECONDS"), cl::init(60),
            cl::cat(Category),
            cl::desc("Give up on a file after this long (default: 60)"));
static cl::opt<bool>
    NoCache("no-cache", cl::cat(Category),
            cl::desc("Neither read nor write precompiled headers on disk"));
static cl::opt<bool>
    NoShortcuts("no-shortcuts", cl::cat(Category),
                cl::desc("Parse every file, header and function in full"));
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

static int fail(const Twine &Why) {
  // LLVM has itself printed what is wrong with an option's value.
  if (!Why.str().empty())
    errs() << "gpu-tidy: error: " << Why << '\n';
  return Failed;
}

static Expected<RunRequest> parseCommandLine(ArrayRef<const char *> Arguments) {
  RunRequest Request;
  const ArrayRef Own =
      Arguments.take_until([](StringRef A) { return A == "--"; });
  if (Own.size() != Arguments.size())
    Request.CompilerFlags.emplace(Own.end() + 1, Arguments.end());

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
  Request.Paths = Paths;
  Request.DatabasePath = BuildPath;
  Request.Checks = Checks;
  if (Strict)
    Request.Options.emplace_back("Strict", "true");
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
    return fail(toString(Here.takeError()));
  outs() << "Enabled checks:\n";
  for (const Check *C : Here->Enabled)
    outs() << "    " << C->Name << '\n';
  return Clean;
}

int main(int Count, const char **Arguments) {
  Expected<RunRequest> Request = parseCommandLine(ArrayRef(Arguments, Count));
  if (!Request)
    return fail(toString(Request.takeError()));
  if (ListChecks)
    return listChecks(*Request);
  if (!ExportPath.empty()) {
    Error Unwritten = exportDatabase(*Request, ExportPath);
    return Unwritten ? fail(toString(std::move(Unwritten))) : Clean;
  }
  if (Paths.empty())
    return fail("no files or folders were given; see --help");

  Expected<Outcome> Done = run(*Request);
  if (!Done)
    return fail(toString(Done.takeError()));
  printText(*Done, outs());
  outs().flush();
  for (const std::string &Why : Done->Errors)
    fail(Why);
  if (!Done->Errors.empty())
    return Failed;
  printSummary(*Done, errs());
  return Done->Findings.empty() ? Clean : HasFindings;
}
