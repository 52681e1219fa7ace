#include "Output.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace gpu_tidy {

static void print(const Message &M, const Twine &Label, const Twine &Suffix,
                  bool WithExcerpt, raw_ostream &OS) {
  OS << displayPath(M.Path) << ':' << M.Line << ':' << M.Column << ": " << Label
     << ": " << M.Text << Suffix << '\n';
  constexpr size_t LongestExcerpt = 400;
  if (!WithExcerpt || M.Excerpt.empty() || M.Excerpt.size() > LongestExcerpt)
    return;
  OS << format_decimal(M.Line, 5) << " | " << M.Excerpt << "\n      | ";
  for (const char C : StringRef(M.Excerpt).take_front(M.Column - 1))
    OS << (C == '\t' ? '\t' : ' ');
  OS << "^\n";
}

void printText(const Outcome &Done, raw_ostream &OS) {
  for (const Report &R : Done.Findings) {
    print(R.Warning, "warning", " [" + R.Check + "]", true, OS);
    for (const Message &Note : R.Notes)
      print(Note, "note", "",
            Note.Line != R.Warning.Line || Note.Path != R.Warning.Path, OS);
  }
}

void printSummary(const Outcome &Done, raw_ostream &OS) {
  OS << "gpu-tidy: " << Done.Findings.size() << " findings in " << Done.Files
     << " files (" << Done.Parsed << " parsed, " << Done.LeftOut
     << " left out), " << Done.Suppressed << " suppressed\n";
}

} // namespace gpu_tidy
