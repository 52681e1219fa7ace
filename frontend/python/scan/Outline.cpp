#include "frontend/python/scan/Outline.h"
#include "support/Text.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gpu_tidy::python {

namespace {

/// A line with those that continue it.
struct LogicalLine {
  size_t Indent = 0;
  StringRef Text;
  unsigned First = 0, Last = 0;
  bool IsDecorator = false;
  SmallVector<StringRef, 32> Words;
  /// How many of the words stand before its last '=' outside brackets.
  size_t Targets = 0;

  /// The name that follows \p Keyword, if the line starts with that.
  StringRef defines(StringRef Keyword) const {
    const ArrayRef Rest =
        ArrayRef(Words).drop_while([](StringRef W) { return W == "async"; });
    return Rest.size() > 1 && Rest[0] == Keyword ? Rest[1] : "";
  }
};

class LineReader {
public:
  explicit LineReader(StringRef Text) : Rest(withoutMark(Text)) {}
  /// Skips the lines that hold no code. False at the end of the text.
  bool read(LogicalLine &Line);

private:
  StringRef takeString();
  void takeToken(LogicalLine &Line);

  StringRef Rest;
  unsigned Number = 1;
  int Depth = 0;
};

class Outliner {
public:
  void add(const LogicalLine &Line);
  std::vector<Piece> finish(StringRef Text);

private:
  void startTopLevel(const LogicalLine &Line);
  void startMember(const LogicalLine &Line);
  void addNames(const LogicalLine &Line);

  std::vector<Piece> Pieces;
  /// The positions of the piece at the top level, and of the one being read.
  size_t Outer = 0, Current = 0;
  size_t MemberIndent = 0;
  /// The decorators that await their definition.
  std::vector<StringRef> Decorators;
  unsigned FirstDecorator = 0;
  bool IsInMainBlock = false;
  DenseSet<StringRef> Imported;
};

} // namespace

StringRef LineReader::takeString() {
  const StringRef Quote =
      Rest.take_front(Rest.starts_with(std::string(3, Rest.front())) ? 3 : 1);
  size_t End = Quote.size();
  while (End < Rest.size() &&
         (Rest[End] != Quote.front() || !Rest.substr(End).starts_with(Quote)) &&
         (Rest[End] != '\n' || Quote.size() == 3))
    End += Rest[End] != '\\' ? 1 : Rest.substr(End, 3) == "\\\r\n" ? 3 : 2;
  const StringRef Inside = Rest.slice(Quote.size(), End);
  Number += Inside.count('\n');
  Rest = Rest.substr(End);
  Rest.consume_front(Quote);
  return Inside;
}

void LineReader::takeToken(LogicalLine &Line) {
  const char C = Rest.front();
  if (isWordCharacter(C)) {
    Line.Words.push_back(Rest.take_while(isWordCharacter));
    Rest = Rest.drop_front(Line.Words.back().size());
  } else if (C == '#') {
    Rest = Rest.substr(Rest.find('\n'));
  } else if (C == '"' || C == '\'') {
    const bool IsDocstring = Line.Words.empty() && Depth == 0;
    const StringRef Inside = takeString();
    forEachWord(IsDocstring ? "" : Inside,
                [&](StringRef Word) { Line.Words.push_back(Word); });
  } else if (Rest.consume_front("\\\n") || Rest.consume_front("\\\r\n")) {
    ++Number;
  } else if (!Rest.consume_front("==")) {
    Depth += C == '(' || C == '[' || C == '{' ? 1 : 0;
    Depth -= C == ')' || C == ']' || C == '}' ? 1 : 0;
    Number += C == '\n' ? 1 : 0;
    if (C == '=' && Depth == 0)
      Line.Targets = Line.Words.size();
    Rest = Rest.drop_front().ltrim(' ');
  }
}

bool LineReader::read(LogicalLine &Line) {
  for (;; ++Number) {
    Line.Indent = std::min(Rest.find_first_not_of(" \t\f\r"), Rest.size());
    Rest = Rest.drop_front(Line.Indent);
    if (Rest.empty())
      return false;
    if (Rest.front() != '#' && Rest.front() != '\n')
      break;
    Rest = Rest.split('\n').second;
  }
  Line.Text = Rest;
  Line.First = Number;
  Line.IsDecorator = Rest.front() == '@';
  Line.Words.clear();
  Line.Targets = 0;
  for (Depth = 0; !Rest.empty() && (Rest.front() != '\n' || Depth > 0);)
    takeToken(Line);
  Line.Text = Line.Text.drop_back(Rest.size());
  Line.Last = Number;
  return true;
}

static bool isHook(StringRef Name) {
  return Name.starts_with_insensitive("setup") ||
         Name.starts_with_insensitive("teardown") || Name == "pytestmark";
}

void Outliner::startTopLevel(const LogicalLine &Line) {
  const StringRef Keyword = Line.Words.empty() ? "" : Line.Words.front();
  if (!Pieces.empty() &&
      is_contained({"elif", "else", "except", "finally"}, Keyword))
    return;
  Outer = Current = Pieces.size();
  MemberIndent = 0;
  IsInMainBlock = Keyword == "if" && is_contained(Line.Words, "__main__");
  Piece &New = Pieces.emplace_back();
  if (const StringRef Name = Line.defines("def"); !Name.empty()) {
    New.Is = Name.starts_with("test") && !is_contained(Decorators, "fixture")
                 ? Piece::Test
                 : Piece::Function;
    New.Names.push_back(Name);
    // A model's function may stand for any name, and a fixture go by another.
    New.SurroundsTests = is_contained(Decorators, "named");
    if (const auto Key = find(Decorators, "name"); Decorators.end() - Key > 1)
      New.Names.push_back(Key[1]);
  } else if (const StringRef Class = Line.defines("class"); !Class.empty()) {
    New.Is = Piece::Class;
    New.Names.push_back(Class);
    New.Bases.append(Line.Words.begin() + 2, Line.Words.end());
  } else if (Keyword == "import" || Keyword == "from") {
    New.Is = Piece::Import;
  }
}

void Outliner::startMember(const LogicalLine &Line) {
  MemberIndent = Line.Indent;
  Current = Outer;
  const StringRef Name = Line.defines("def");
  // What runs without being named is part of the class.
  if (Name.empty() || Name.starts_with("__") || isHook(Name) ||
      Name.starts_with("async") || is_contained(Decorators, "fixture") ||
      is_contained(Decorators, "named"))
    return;
  Current = Pieces.size();
  Piece &New = Pieces.emplace_back();
  New.Is = Name.starts_with("test") ? Piece::Test : Piece::Method;
  New.Names.push_back(Name);
  New.Owner = Outer;
}

/// Notes what a statement binds or changes, where it is no definition.
void Outliner::addNames(const LogicalLine &Line) {
  Piece &Whole = Pieces[Outer];
  const ArrayRef Words = Line.Words;
  for (size_t I = 1; I + 1 < Words.size(); ++I) {
    if (Words[I] != "as")
      continue;
    Whole.Names.push_back(Words[I + 1]);
    if (Whole.Is == Piece::Import)
      Whole.Words.push_back(Words[I - 1]);
  }
  if (Whole.Is == Piece::Import)
    Imported.insert_range(Words);
  if (Whole.Is == Piece::Import || Words.empty())
    return;
  if (!Line.defines("def").empty() || !Line.defines("class").empty())
    Whole.Names.append({Line.defines("def"), Line.defines("class")});
  else if (Line.Targets != 0)
    append_range(Whole.Names, Words.take_front(Line.Targets));
  else if (Words.front() == "for")
    append_range(Whole.Names, Words.drop_front().take_until(
                                  [](StringRef W) { return W == "in"; }));
  else if (Line.Indent == 0 &&
           !is_contained({"assert", "elif", "else", "except", "finally", "if",
                          "try", "while", "with"},
                         Words.front()))
    append_range(Whole.Names, Words);
}

void Outliner::add(const LogicalLine &Line) {
  if (Line.IsDecorator) {
    FirstDecorator = FirstDecorator != 0 ? FirstDecorator : Line.First;
    append_range(Decorators, Line.Words);
    return;
  }
  if (Line.Indent == 0 || Pieces.empty())
    startTopLevel(Line);
  else if (Pieces[Outer].Is == Piece::Class &&
           (MemberIndent == 0 || Line.Indent == MemberIndent))
    startMember(Line);

  Piece &Open = Pieces[Current];
  if (Open.FirstLine == 0)
    Open.FirstLine = FirstDecorator != 0 ? FirstDecorator : Line.First;
  const char *Begin = Open.Text.empty() ? Line.Text.begin() : Open.Text.begin();
  Open.Text = StringRef(Begin, Line.Text.end() - Begin);
  Open.LastLine = Pieces[Outer].LastLine = Line.Last;
  if (Open.Is <= Piece::Import && !IsInMainBlock)
    addNames(Line);
  if (Open.Is != Piece::Import)
    append_range(Open.Words,
                 drop_begin(Line.Words, Line.defines("def").empty() ? 0 : 2));
  append_range(Open.Words, Decorators);
  Decorators.clear();
  FirstDecorator = 0;
}

std::vector<Piece> Outliner::finish(StringRef Text) {
  DenseSet<StringRef> Seen;
  for (Piece &Each : Pieces) {
    // To change a module's attribute defines neither of the two.
    if (Each.Is == Piece::Statement && Each.Names.size() > 1)
      erase_if(Each.Names, [&](StringRef N) {
        return N.empty() || Imported.contains(N) || isDigit(N.front()) ||
               (N.begin() != Text.begin() && N.begin()[-1] == '.');
      });
    Seen.clear();
    erase_if(Each.Words, [&](StringRef W) { return !Seen.insert(W).second; });
    Each.SurroundsTests |=
        Each.Is != Piece::Class && !Each.Owner &&
        (Seen.contains("autouse") || any_of(Each.Names, isHook));
  }
  return std::move(Pieces);
}

bool Piece::mentions(StringRef Phrase) const {
  return is_contained(Words, Phrase.substr(Phrase.rfind('.') + 1)) &&
         (!Phrase.contains('.') || holdsWord(Text, Phrase));
}

std::vector<Piece> outline(StringRef Text) {
  // A file whose lines may end in a carriage return alone is taken whole.
  if (Text.count('\r') != Text.count("\r\n")) {
    Piece Whole;
    Whole.Text = Text;
    forEachWord(Text, [&](StringRef Word) { Whole.Words.push_back(Word); });
    append_range(Whole.Names, Whole.Words);
    return {Whole};
  }
  Outliner Pieces;
  LineReader Lines(Text);
  for (LogicalLine Line; Lines.read(Line);)
    Pieces.add(Line);
  return Pieces.finish(Text);
}

} // namespace gpu_tidy::python
