#include "tool/Diff.h"
#include "support/Files.h"
#include "llvm/ADT/BitVector.h"

using namespace llvm;

namespace gpu_tidy {

/// Each with its line end. To a diff, only a line feed is one.
static SmallVector<StringRef> linesOf(StringRef Text) {
  SmallVector<StringRef> Lines;
  for (; !Text.empty(); Text = Text.substr(Lines.back().size()))
    Lines.push_back(Text.take_front(Text.split('\n').first.size() + 1));
  return Lines;
}

static void printName(StringRef Prefix, StringRef Side, StringRef Path,
                      raw_ostream &OS) {
  std::string Escaped;
  raw_string_ostream(Escaped).write_escaped(Path);
  const StringRef Quote = Escaped != Path || Path.contains(' ') ? "\"" : "";
  OS << Prefix << Quote << Side << Escaped << Quote << '\n';
}

static void printLine(char Mark, StringRef Line, raw_ostream &OS) {
  OS << Mark;
  // A patch needs the very bytes, and a terminal must not get them.
  if (OS.is_displayed())
    OS << printableCode(Line.rtrim("\r\n")) << '\n';
  else
    OS << Line
       << (Line.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
}

void printDiff(const FileChange &Change, raw_ostream &OS) {
  constexpr size_t Context = 3;
  const SmallVector<StringRef> Old = linesOf(Change.Old);
  std::vector<std::string> New;
  BitVector IsShown(Old.size());
  for (const auto [I, Line] : enumerate(Old)) {
    const size_t Begin = Line.data() - Change.Old.data();
    New.push_back(Change.changed(Begin, Begin + Line.size()));
    if (New.back() != Line)
      IsShown.set(I - std::min(I, Context),
                  std::min(I + Context + 1, Old.size()));
  }

  printName("--- ", "a/", repositoryPath(Change.Path), OS);
  printName("+++ ", "b/", repositoryPath(Change.Path), OS);
  size_t Added = 0;
  for (int Begin = IsShown.find_first(); Begin >= 0;) {
    SmallVector<std::pair<char, StringRef>> Hunk;
    size_t End = Begin;
    size_t NewCount = 0;
    for (; End != Old.size() && IsShown[End]; ++End) {
      const SmallVector<StringRef> Lines = linesOf(New[End]);
      const bool IsKept = Lines.front() == Old[End];
      Hunk.emplace_back(IsKept ? ' ' : '-', Old[End]);
      for (const StringRef Line : drop_begin(Lines, IsKept))
        Hunk.emplace_back('+', Line);
      NewCount += Lines.size();
    }
    OS << "@@ -" << Begin + 1 << ',' << End - Begin << " +" << Begin + Added + 1
       << ',' << NewCount << " @@\n";
    for (const auto &[Mark, Line] : Hunk)
      printLine(Mark, Line, OS);
    Added += NewCount - (End - Begin);
    Begin = IsShown.find_next(End - 1);
  }
}

} // namespace gpu_tidy
