#include "frontend/python/scan/PythonParser.h"
#include "support/Embedded.h"
#include "support/Programs.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/VersionTuple.h"

using namespace llvm;

namespace gpu_tidy::python {

static constexpr VersionTuple OldestPython(3, 9);
/// Prints the version, which even an interpreter too old for the helper can do.
static constexpr StringLiteral Starter =
    "import sys; print('%d.%d' % sys.version_info[:2]); "
    "sys.version_info >= (3, 9) and exec(sys.argv[1])";

Error PythonParser::parse(ArrayRef<Script *> Scripts, unsigned SecondsEach) {
  std::string Input;
  raw_string_ostream Request(Input);
  for (const Script *S : Scripts) {
    Request << S->Text.size();
    for (const auto &[First, Last] : S->unwantedLines())
      Request << ' ' << First << ' ' << Last;
    Request << '\n' << S->Text;
  }
  const std::string Interpreter =
      sys::Process::GetEnv("GPU_TIDY_PYTHON").value_or("python3");
  const auto Failure = [&](const Twine &What) {
    return createStringError("the Python interpreter '" + Interpreter + "' " +
                             What);
  };
  if (Error Failed =
          outputOf({Interpreter, "-I", "-S", "-B", "-c", Starter.str(),
                    embeddedFiles().at("python/dump_syntax.py").str()},
                   SecondsEach * Scripts.size(), Input)
              .moveInto(Output))
    return Failure("failed: " + toString(std::move(Failed)));

  SmallVector<StringRef> Lines;
  SplitString(Output, Lines, "\n");
  Version = Lines.empty() ? "" : Lines.front();
  if (VersionTuple Is; !Is.tryParse(Version) && Is < OldestPython)
    return Failure("is too old: it is version " + Version);
  if (Lines.size() != Scripts.size() + 1)
    return Failure("gave no syntax trees");
  ArrayRef Dumps = ArrayRef(Lines).drop_front();
  for (Script *S : Scripts)
    S->Dump = Dumps.consume_front();
  return Error::success();
}

std::optional<std::pair<uint32_t, std::string>>
PythonParser::syntaxErrorIn(const Script &S) const {
  if (!S.Dump.starts_with(R"([0, 0, "Problem")"))
    return std::nullopt;
  const json::Value Dump =
      expectedToOptional(json::parse(S.Dump)).value_or(nullptr);
  const Syntax Refusal(&Dump);
  const SourceText Text(S.Path, S.Text);
  const unsigned Line = std::max<int64_t>(Refusal.number("line"), 1);
  const size_t Column = std::clamp<size_t>(Refusal.number("column"), 1,
                                           Text.line(Line).size() + 1);
  return {
      {Text.startOf(Line) + Column - 1,
       ("Python " + Version + " cannot parse it: " + Refusal.text("problem"))
           .str()}};
}

} // namespace gpu_tidy::python
