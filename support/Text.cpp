#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace gpu_tidy {

bool holdsWord(StringRef Text, StringRef Word, bool (*IsPart)(char)) {
  for (size_t At = Text.find(Word); At != StringRef::npos;
       At = Text.find(Word, At + 1))
    if ((At == 0 || !IsPart(Text[At - 1])) &&
        none_of(Text.substr(At + Word.size(), 1), IsPart))
      return true;
  return false;
}

SmallVector<std::string, 4> wordsOfName(StringRef Name) {
  SmallVector<std::string, 4> Words;
  const std::string Snake = convertToSnakeFromCamelCase(Name);
  for (const StringRef Word : split(Snake, '_'))
    if (!Word.empty())
      Words.push_back(Word.rtrim("0123456789").str());
  return Words;
}

StringRef withoutMark(StringRef Text) {
  Text.consume_front("\xef\xbb\xbf");
  return Text;
}

StringRef encodingProblem(StringRef Text) {
  if (Text.starts_with("\xff\xfe") || Text.starts_with("\xfe\xff"))
    return "it is saved as UTF-16; save it as UTF-8";
  if (Text.contains('\0'))
    return "it holds null bytes, so it is binary or UTF-16; save it as UTF-8";
  return "";
}

std::string printable(StringRef Text) {
  std::string Safe;
  while (!Text.empty()) {
    const StringRef Character = Text.take_front(std::max(
        getUTF8SequenceSize(Text.bytes_begin(), Text.bytes_end()), 1U));
    // Not by Unicode's classes, which change: this also spells baseline keys.
    const bool IsControl = Character.size() == 1 ? !isPrint(Character.front())
                                                 : Character < "\xc2\xa0";
    if (IsControl)
      for (const char Byte : Character)
        Safe += "\\x" + toHex(StringRef(&Byte, 1), /*LowerCase=*/true);
    else
      Safe += Character;
    Text = Text.drop_front(Character.size());
  }
  return Safe;
}

std::string printableCode(StringRef Line) {
  const SmallVector<std::string> Parts(map_range(split(Line, '\t'), printable));
  return join(Parts, "\t");
}

std::string printablePath(StringRef Path) {
  // A line that starts with "::" is a command to a CI runner.
  return (Path.ltrim().starts_with("::") ? "./" : "") + printable(Path);
}

ArrayRef<unsigned> SourceText::lineStarts() const {
  if (LineStarts.empty()) {
    LineStarts.push_back(Text.size() - withoutMark(Text).size());
    for (size_t I = 0; I != Text.size(); ++I)
      if (Text[I] == '\n' || (Text[I] == '\r' && Text.substr(I, 2) != "\r\n"))
        LineStarts.push_back(I + 1);
  }
  return LineStarts;
}

unsigned SourceText::lineOf(size_t Offset) const {
  return std::max<unsigned>(
      upper_bound(lineStarts(), Offset) - lineStarts().begin(), 1);
}

StringRef SourceText::line(unsigned Number) const {
  assert(Number != 0 && "lines count from 1");
  const StringRef Rest = Text.substr(
      Number <= lineStarts().size() ? lineStarts()[Number - 1] : Text.size());
  return Rest.take_front(Rest.find_first_of("\r\n"));
}

} // namespace gpu_tidy
