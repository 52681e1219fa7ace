#include "PythonParser.h"
#include "StandIns.h"
#include "Workers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/VersionTuple.h"
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace gpu_tidy {

static constexpr VersionTuple OldestPython(3, 9);
/// Prints the version, which even an interpreter too old for the helper can do.
static constexpr StringLiteral Starter =
    "import sys; print('%d.%d' % sys.version_info[:2]); "
    "sys.version_info >= (3, 9) and exec(sys.argv[1])";

static Expected<std::string> findInterpreter() {
  const std::string Name =
      sys::Process::GetEnv("GPU_TIDY_PYTHON").value_or("python3");
  const ErrorOr<std::string> Found =
      Name.empty() ? std::make_error_code(std::errc::invalid_argument)
                   : sys::findProgramByName(Name);
  if (!Found || !sys::fs::can_execute(*Found))
    return createStringError("the Python interpreter '" + Name +
                             "' was not found");
  SmallString<128> Path(*Found);
  std::ignore = sys::fs::make_absolute(Path);
  return std::string(Path);
}

/// Replaces this process with the helper, which reads \p Sources.
static void becomeHelper(const std::string &Interpreter,
                         ArrayRef<StringRef> Sources) {
  const int Input = memfd_create("sources", 0);
  {
    raw_fd_ostream OS(Input, /*shouldClose=*/false);
    for (const StringRef Text : Sources)
      OS << Text.size() << '\n' << Text;
    OS.seek(0);
  }
  dup2(Input, STDIN_FILENO);
  dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
  // A version manager's launcher would take orders from the working directory.
  if (chdir("/") == 0)
    execl(Interpreter.c_str(), Interpreter.c_str(), "-I", "-S", "-B", "-c",
          Starter.str().c_str(),
          embeddedFiles().at("python/dump_syntax.py").str().c_str(), nullptr);
}

Error PythonParser::parse(ArrayRef<Script *> Scripts, unsigned SecondsEach) {
  Expected<std::string> Interpreter = findInterpreter();
  if (!Interpreter)
    return Interpreter.takeError();

  std::vector<StringRef> Sources;
  for (const auto &Embedded : embeddedFiles()) {
    if (StringRef Name = Embedded.first();
        Name.consume_front("python/summaries/")) {
      python::SourceFile &Summary = Summaries.emplace_back();
      Summary.Path = Name;
      Summary.IsSummary = true;
      Sources.push_back(Embedded.second);
    }
  }
  for (const Script *S : Scripts)
    Sources.emplace_back(S->Text);

  const auto Failure = [&](const Twine &What) {
    return createStringError("the Python interpreter '" + *Interpreter + "' " +
                             What);
  };
  if (Error Failed =
          Workers(1, SecondsEach * Scripts.size())
              .run([&](raw_ostream &) { becomeHelper(*Interpreter, Sources); })
              .moveInto(Output))
    return Failure("failed or is too old: " + toString(std::move(Failed)));

  SmallVector<StringRef> Lines;
  SplitString(Output, Lines, "\n");
  Version = Lines.empty() ? "" : Lines.front();
  if (VersionTuple Is; !Is.tryParse(Version) && Is < OldestPython)
    return Failure("is too old: it is version " + Version);
  if (Lines.size() != Sources.size() + 1)
    return Failure("gave no syntax trees");
  ArrayRef Dumps = ArrayRef(Lines).drop_front();
  for (python::SourceFile &Summary : Summaries)
    Summary.Dump = Dumps.consume_front();
  for (Script *S : Scripts)
    S->Dump = Dumps.consume_front();
  return Error::success();
}

std::optional<Message> PythonParser::syntaxErrorIn(const Script &S) const {
  if (!S.Dump.starts_with(R"({"problem")"))
    return std::nullopt;
  const json::Value Dump =
      expectedToOptional(json::parse(S.Dump)).value_or(nullptr);
  const python::Syntax Refusal(&Dump);
  size_t LineStart = 0;
  for (int64_t Line = 1; Line < Refusal.number("line"); ++Line)
    if (const size_t End = S.Text.find('\n', LineStart); End != StringRef::npos)
      LineStart = End + 1;
  Message Why = messageAt(S.Path, S.Text, LineStart,
                          "Python " + Version +
                              " cannot parse it: " + Refusal.text("problem"));
  Why.Column =
      std::clamp<int64_t>(Refusal.number("column"), 1,
                          static_cast<int64_t>(Why.Excerpt.size()) + 1);
  return Why;
}

} // namespace gpu_tidy
