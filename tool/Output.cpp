#include "tool/Output.h"
#include "checks/Check.h"
#include "support/Embedded.h"
#include "support/Files.h"
#include "tool/JsonFormats.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Unicode.h"
#include "llvm/Support/WithColor.h"
#include <map>

using namespace llvm;

namespace gpu_tidy {

std::optional<Format> formatNamed(StringRef Name) {
  return StringSwitch<std::optional<Format>>(Name)
      .Case("text", Format::Text)
      .Case("concise", Format::Concise)
      .Case("json", Format::Json)
      .Case("sarif", Format::Sarif)
      .Case("github", Format::GitHub)
      .Default(std::nullopt);
}

int64_t characterColumn(const Message &M, int64_t Bytes) {
  const StringRef Before =
      StringRef(M.Excerpt).take_front(M.Column - 1 + Bytes);
  return 1 + count_if(Before, [](char Byte) { return (Byte & 0xc0) != 0x80; });
}

StringRef pageOf(const Check &C) {
  return embeddedFiles().lookup(("docs/" + C.Name + ".md").str());
}

static WithColor painted(raw_ostream &OS, raw_ostream::Colors Colour) {
  const bool IsRefused = !StringRef(std::getenv("NO_COLOR")).empty();
  return {OS, Colour, /*Bold=*/true, /*BG=*/false,
          IsRefused ? ColorMode::Disable : ColorMode::Auto};
}

static std::string placeOf(StringRef Path, const Message &M) {
  return (printablePath(Path) + ":" + Twine(M.Line) + ":" + Twine(M.Column))
      .str();
}

static void printHeadline(const Message &M, StringRef Check, raw_ostream &OS) {
  painted(OS, raw_ostream::SAVEDCOLOR)
      << placeOf(displayPath(M.Path), M) << ": ";
  if (Check.empty()) {
    painted(OS, raw_ostream::CYAN) << "note: ";
    OS << printable(M.Text);
  } else {
    painted(OS, raw_ostream::MAGENTA) << "warning: ";
    painted(OS, raw_ostream::SAVEDCOLOR)
        << printable(M.Text) << " [" << Check << ']';
  }
  OS << '\n';
}

static void printExcerpt(const Message &M, raw_ostream &OS) {
  constexpr size_t LongestExcerpt = 400;
  if (M.Excerpt.empty() || M.Excerpt.size() > LongestExcerpt)
    return;
  OS << format_decimal(M.Line, 5) << " | " << printableCode(M.Excerpt)
     << "\n      | ";
  ListSeparator Tab("\t");
  for (const StringRef Part :
       split(StringRef(M.Excerpt).take_front(M.Column - 1), '\t'))
    (OS << Tab).indent(
        std::max(sys::unicode::columnWidthUTF8(printable(Part)), 0));
  painted(OS, raw_ostream::GREEN) << '^';
  OS << '\n';
}

static void printText(const Report &R, raw_ostream &OS) {
  printHeadline(R.Warning, R.Check, OS);
  printExcerpt(R.Warning, OS);
  for (const Message &Note : R.Notes) {
    printHeadline(Note, "", OS);
    if (Note.Line != R.Warning.Line || Note.Path != R.Warning.Path)
      printExcerpt(Note, OS);
  }
}

/// Escapes a workflow command's message, or with \p Also one of its properties.
static std::string commandText(StringRef Text, StringRef Also = "") {
  std::string Escaped;
  for (const char C : Text)
    if (is_contained({'%', '\r', '\n'}, C) || Also.contains(C))
      Escaped += "%" + toHex(StringRef(&C, 1));
    else
      Escaped += C;
  return printable(Escaped);
}

static void printAnnotation(const Report &R, raw_ostream &OS) {
  // The log shows only the message, so that repeats the place.
  const auto Placed = [](const Message &M, StringRef Label) {
    return placeOf(repositoryPath(M.Path), M) + ": " + Label.str() +
           printable(M.Text);
  };
  std::string Text = Placed(R.Warning, "");
  for (const Message &Note : R.Notes)
    Text += "\n" + Placed(Note, "note: ");
  OS << "::error file=" << commandText(repositoryPath(R.Warning.Path), ":,")
     << ",line=" << R.Warning.Line << ",col=" << characterColumn(R.Warning)
     << ",title=" << R.Check << "::" << commandText(Text) << '\n';
}

void printFindings(const Verdict &Done, Format As, raw_ostream &OS) {
  if (As == Format::Json)
    return printJson(Done, OS);
  if (As == Format::Sarif)
    return printSarif(Done, OS);
  for (const Report &R : Done.Findings) {
    if (As == Format::GitHub)
      printAnnotation(R, OS);
    else if (As == Format::Concise)
      printHeadline(R.Warning, R.Check, OS);
    else
      printText(R, OS);
  }
}

static std::string counted(size_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

void printSummary(const Verdict &Done, raw_ostream &OS) {
  OS << "gpu-tidy: " << counted(Done.Findings.size(), "finding") << " in "
     << counted(Done.Files, "file") << " (" << Done.Parsed << " parsed, "
     << Done.LeftOut << " left out), " << Done.Suppressed << " suppressed";
  if (Done.Baselined != 0)
    OS << ", " << Done.Baselined << " in the baseline";
  if (Done.Fixed != 0)
    OS << ", " << Done.Fixed << " fixed";
  OS << '\n';

  struct Tally {
    unsigned Found = 0, Fixable = 0;
  };
  std::map<StringRef, Tally> ByCheck;
  for (const Report &R : Done.Findings) {
    ++ByCheck[R.Check].Found;
    ByCheck[R.Check].Fixable += !R.Fix.empty();
  }
  for (const auto &[Name, Count] : ByCheck) {
    OS << format_decimal(Count.Found, 5) << ' ' << Name;
    if (Count.Fixable != 0)
      OS << " (--fix repairs " << Count.Fixable << ')';
    OS << '\n';
  }
  Done.Seen.printLine(OS);
}

} // namespace gpu_tidy
