#include "frontend/cxx/scan/Outline.h"
#include "frontend/cxx/scan/Linkage.h"
#include "frontend/cxx/scan/Tokens.h"
#include "frontend/cxx/scan/Words.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

Bearing Chunk::bearing() const {
  if (!Known) {
    Known.emplace();
    for (const StringRef Word : Mentions)
      *Known |= vocabulary().lookup(Word);
  }
  return *Known;
}

const Chunk *Outline::declarationAt(unsigned Offset) const {
  const auto Found = partition_point(
      Declarations, [Offset](const Chunk &C) { return C.End <= Offset; });
  return Found != Declarations.end() && Found->Begin <= Offset ? &*Found
                                                               : nullptr;
}

static bool opens(const RawToken &T) {
  return T.isOneOf(tok::l_brace, tok::l_paren, tok::l_square);
}
static bool closes(const RawToken &T) {
  return T.isOneOf(tok::r_brace, tok::r_paren, tok::r_square);
}
static char closerOf(const RawToken &T) {
  return T.is(tok::l_brace) ? '}' : T.is(tok::l_paren) ? ')' : ']';
}
static bool isInCapitals(const RawToken &T) {
  return T.isWord() && T.Text.size() > 2 && none_of(T.Text, isLower);
}

namespace {

class Outliner {
public:
  Outliner(Outline &File, ArrayRef<RawToken> Tokens)
      : File(File), Tokens(Tokens) {}

  /// Pairs the brackets, and says whether they all have a partner.
  bool matchBrackets();
  void findDeclarations();
  void findMacroUses();
  /// The text with the brackets of each unfinished function closed.
  std::string repaired() const;

private:
  const RawToken &at(size_t I) const {
    static const RawToken None;
    return I < Tokens.size() ? Tokens[I] : None;
  }
  unsigned offsetOf(const char *At) const {
    return At - File.Text->getBufferStart();
  }
  bool opensScope(size_t Brace) const;
  void crossScope(size_t Brace);
  size_t readDeclaration(size_t First);
  void addDeclaration(Chunk New, ArrayRef<RawToken> Own);
  void addNames(Chunk &Into, size_t First, size_t End) const;
  void addOperandTypes(Chunk &Into, size_t Opening) const;
  bool isRemovable(size_t First, size_t End) const;
  bool isAttribute(size_t I) const;

  Outline &File;
  ArrayRef<RawToken> Tokens;
  /// For each opening bracket, the index of the one that closes it.
  std::vector<unsigned> Partner;
  std::vector<bool> AtNamespaceScope;
  SmallVector<Namespace> Scopes{Namespace()};
};

} // namespace

bool Outliner::matchBrackets() {
  Partner.assign(Tokens.size(), Tokens.size());
  std::vector<unsigned> Open;
  bool Balanced = true;
  for (const auto &[I, T] : enumerate(Tokens)) {
    if (opens(T)) {
      Open.push_back(I);
      if (Open.size() > MaxBracketDepth)
        File.Problem = "its brackets nest more than " +
                       std::to_string(MaxBracketDepth) + " deep";
    } else if (closes(T) && !Open.empty() &&
               closerOf(Tokens[Open.back()]) == T.Text.front()) {
      Partner[Open.back()] = I;
      Open.pop_back();
    } else if (closes(T)) {
      Balanced = false;
    }
  }
  return Balanced && Open.empty();
}

/// Whether this brace opens a namespace or an extern "C" block.
bool Outliner::opensScope(size_t Brace) const {
  if (!at(Brace).is(tok::l_brace))
    return false;
  if (at(Brace - 1).is(tok::string_literal))
    return true;
  size_t I = Brace - 1;
  while ((at(I).isWord() && at(I).Text != "namespace") ||
         at(I).is(tok::coloncolon))
    --I;
  return at(I).Text == "namespace";
}

/// Whether a word that precedes a bracket or ends a declarator names nothing.
static bool isNoName(StringRef Word) {
  // The framework calls the last two, on the class that the definition names.
  return is_contained({"__attribute__", "alignas", "const", "decltype", "enum",
                       "final", "noexcept", "operator", "static_assert", "std",
                       "struct", "template", "try", "union", "void", "SetUp",
                       "TearDown"},
                      Word);
}

/// Notes what the tokens of a declaration may declare.
void Outliner::addNames(Chunk &Into, size_t First, size_t End) const {
  const auto Add = [&](StringRef Name) {
    if (!isNoName(Name))
      Into.Defines.push_back(Name);
  };
  const auto AddAllIn = [&](size_t Opening) {
    for (size_t J = Opening; J < Partner[Opening]; ++J)
      if (Tokens[J].isWord())
        Add(Tokens[J].Text);
  };
  SmallVector<StringRef, 2> Qualifiers;
  bool IsEnum = false;
  // Bases, initialisers and trailing types are used, not declared.
  bool InInitialiser = false, InTail = false;
  for (size_t I = First; I < End; ++I) {
    const RawToken &T = Tokens[I];
    if (IsEnum && T.is(tok::l_brace))
      AddAllIn(I);
    if (opens(T)) {
      InTail &= !T.is(tok::l_brace);
      I = Partner[I];
    }
    InInitialiser = T.is(tok::equal) || (InInitialiser && !T.is(tok::comma));
    InTail |= T.isOneOf(tok::colon, tok::arrow);
    if (!T.isWord())
      continue;
    IsEnum |= T.Text == "enum";
    const size_t Word = I;
    if (T.Text != "operator")
      I = skipTemplateArguments(Tokens, I + 1) - 1;
    const RawToken &Next = at(I + 1);
    if (InInitialiser || InTail)
      continue;
    if (Next.is(tok::coloncolon)) {
      Qualifiers.push_back(T.Text);
      continue;
    }
    if (Next.is(tok::l_paren) && (isInCapitals(T) || Word == First)) {
      // A macro. Nothing calls a test, but others may define what they are
      // given.
      if (!T.Text.contains("TEST")) {
        Add(T.Text);
        AddAllIn(I + 1);
      }
    } else if (Next.is(tok::l_paren) &&
               at(I + 2).isOneOf(tok::star, tok::amp, tok::raw_identifier) &&
               at(Partner[I + 1] + 1).isOneOf(tok::l_paren, tok::l_square) &&
               T.Text != "operator") {
      // A pointer to a function or to an array.
      Add(T.Text);
      AddAllIn(I + 1);
    } else if (Next.isOneOf(tok::l_paren, tok::semi, tok::equal, tok::comma,
                            tok::l_square, tok::l_brace, tok::colon,
                            tok::less) ||
               is_contained({"final", "__attribute__"}, Next.Text) ||
               T.Text == "operator" ||
               is_contained({"class", "struct", "union"}, at(Word - 1).Text)) {
      for_each(Qualifiers, Add);
      Add(T.Text);
    }
    Qualifiers.clear();
  }
}

/// An operator is called wherever the types of its operands are named.
void Outliner::addOperandTypes(Chunk &Into, size_t Opening) const {
  for (size_t I = Opening; I < Partner[Opening]; ++I)
    if (Tokens[I].isWord() && !isNoName(Tokens[I].Text) &&
        at(I + 1).isOneOf(tok::amp, tok::less, tok::raw_identifier))
      Into.Defines.push_back(Tokens[I].Text);
}

bool Outliner::isRemovable(size_t First, size_t End) const {
  // A macro may declare anything, or open a namespace.
  if (at(First + 1).is(tok::l_paren) ||
      (isInCapitals(at(First)) &&
       (at(First + 1).StartsLine || at(First + 1).is(tok::semi) ||
        isInCapitals(at(First + 1)))))
    return false;
  for (size_t I = First; I < End; I = (opens(Tokens[I]) ? Partner[I] : I) + 1) {
    // The language uses these without their being named.
    const bool IsImplicit = is_contained(
        {"namespace", "operator", "hash", "tuple_size", "tuple_element"},
        Tokens[I].Text);
    // In `int a B;`, either word may be the name.
    const bool IsAmbiguous =
        at(I - 1).isWord() && isInCapitals(Tokens[I]) && !at(I + 1).isWord();
    if (IsImplicit || IsAmbiguous)
      return false;
  }
  return true;
}

void Outliner::addDeclaration(Chunk New, ArrayRef<RawToken> Own) {
  New.Begin = offsetOf(Own.front().Text.begin());
  New.End = offsetOf(Own.back().Text.end());
  // What an include brings in would stay behind.
  if (const StringRef Text = File.Text->getBuffer().slice(New.Begin, New.End);
      Text.contains('#') && Text.contains("include")) {
    New.IsRemovable = false;
    New.HoldsInclude = true;
  }
  addMentions(New, Own);
  if (New.BodyEnd != 0)
    New.InHead =
        partition_point(ArrayRef(New.Mentions).take_front(New.Unbound),
                        [&](StringRef Word) {
                          return offsetOf(Word.begin()) < New.BodyBegin;
                        }) -
        New.Mentions.data();
  New.IsTest = New.BodyEnd != 0 && Own[1].is(tok::l_paren) &&
               (Own[0].Text.contains_insensitive("test") ||
                Own[0].Text.contains("SCENARIO"));
  New.IsSelfContained =
      none_of(ArrayRef(New.Mentions).take_front(4), [](StringRef Word) {
        return Word.contains_insensitive("namespace");
      });
  addLinkage(New, Own, Scopes.back());
  if (Own.size() > 3 && Own[0].Text == "using" && Own[1].Text == "namespace")
    File.Opened.push_back(Own[Own[2].isWord() ? 2 : 3].Text);
  File.HasMain |= New.Export && New.Export->Name == "main";
  File.Weight += New.Weight;
  File.HoldsTests |= New.IsTest;
  File.Declarations.push_back(std::move(New));
}

void Outliner::crossScope(size_t Brace) {
  if (at(Brace).is(tok::r_brace))
    return Scopes.truncate(std::max<size_t>(Scopes.size() - 1, 1));
  Namespace Inner = Scopes.back();
  if (at(Brace - 1).Text == "namespace")
    Inner.IsUnnamed = true;
  else if (at(Brace - 1).isWord() && at(Brace - 3).Text != "inline")
    Inner.Name = at(Brace - 1).Text;
  Scopes.push_back(Inner);
}

size_t Outliner::readDeclaration(size_t First) {
  Chunk New;
  bool IsClass = false, IsOperator = false, Prints = false, IsConstant = false;
  size_t I = First;
  for (; I < Tokens.size() && !at(I).is(tok::semi); ++I) {
    const RawToken &T = Tokens[I];
    AtNamespaceScope[I] = true;
    if (opensScope(I) || T.is(tok::r_brace)) {
      // Macros that open or close a namespace, or that name one.
      if (const ArrayRef Head = Tokens.slice(First, I - First);
          any_of(Head, isInCapitals))
        addDeclaration(std::move(New), Head);
      crossScope(I);
      return I + 1;
    }
    if (T.Text == "template") {
      I = skipTemplateArguments(Tokens, I + 1) - 1;
    } else if (T.isWord()) {
      IsClass |= is_contained({"class", "struct", "union", "enum"}, T.Text);
      // Range-for and structured bindings call these as they do operators.
      IsOperator |= is_contained({"operator", "begin", "end", "get"}, T.Text);
      // The compiler itself needs what these compute or return.
      IsConstant |=
          T.Text == "constexpr" || T.Text == "consteval" || T.Text == "auto";
    }
    if (!opens(T))
      continue;
    const size_t Opening = std::exchange(I, Partner[I]);
    Prints |= IsOperator && at(Opening - 1).is(tok::lessless) &&
              at(Opening + 3).Text == "ostream";
    if (IsOperator && T.is(tok::l_paren))
      addOperandTypes(New, Opening);
    IsClass &= !T.is(tok::l_paren) || !at(I + 1).is(tok::l_brace);
    const RawToken &Next = at(I + 1);
    if (T.is(tok::l_brace) && !IsClass && Next.Text != "catch" &&
        !Next.isOneOf(tok::comma, tok::l_brace, tok::semi, tok::l_paren)) {
      if (!IsConstant && I < Tokens.size())
        std::tie(New.BodyBegin, New.BodyEnd) =
            std::pair(offsetOf(T.Text.end()), offsetOf(Tokens[I].Text.begin()));
      break;
    }
  }
  const size_t End = std::min(I + 1, Tokens.size());
  // An operator that prints is never followed, so nothing needs it.
  if (Prints)
    New.Defines.clear();
  else
    addNames(New, First, End);
  New.IsRemovable = Prints || (!New.Defines.empty() && isRemovable(First, End));
  addDeclaration(std::move(New), Tokens.slice(First, End - First));
  return I + 1;
}

void Outliner::findDeclarations() {
  AtNamespaceScope.assign(Tokens.size(), false);
  for (size_t I = 0; I < Tokens.size();)
    I = readDeclaration(I);
}

/// Whether a word is one too many in a function's head, as both of those in
/// capitals are in `EXPORT type CALL name(`.
bool Outliner::isAttribute(size_t I) const {
  const auto IsName = [&](size_t At) {
    return at(At).isWord() && !isInCapitals(at(At)) &&
           !is_contained({"const", "constexpr", "explicit", "extern", "friend",
                          "inline", "static", "typedef", "virtual"},
                         at(At).Text) &&
           !at(At).Text.starts_with("__");
  };
  return AtNamespaceScope[I] && IsName(I + 1) &&
         (at(I + 2).isWord() || (IsName(I - 1) && at(I + 2).is(tok::l_paren)));
}

void Outliner::findMacroUses() {
  for (const auto &[I, T] : enumerate(Tokens)) {
    File.HasChevrons |= T.is(tok::lesslessless);
    File.NeedsCxx20 |=
        T.isWord() &&
        (is_contained({"concept", "requires", "consteval"}, T.Text) ||
         (at(I - 2).Text == "std" &&
          is_contained({"barrier", "convertible_to", "derived_from",
                        "floating_point", "integral", "invocable", "jthread",
                        "latch", "ranges", "same_as", "signed_integral", "span",
                        "unsigned_integral", "views"},
                       T.Text)));
    if (!isInCapitals(T))
      continue;
    const RawToken &Before = at(I - 1);
    const bool HasArguments = at(I + 1).is(tok::l_paren);
    const RawToken &After = at((HasArguments ? Partner[I + 1] : I) + 1);
    const bool IsFirst =
        Before.isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::eof) ||
        (T.StartsLine && (Before.is(tok::r_paren) || isInCapitals(Before)));
    const bool PrecedesDeclaration =
        is_contained({"void", "int", "bool", "auto", "static", "inline",
                      "constexpr", "explicit", "template", "struct", "class",
                      "namespace", "friend"},
                     After.Text) ||
        is_contained({"class", "struct"}, Before.Text);
    if (HasArguments && IsFirst && After.is(tok::l_brace))
      File.MacroUses.push_back({T.Text, AtNamespaceScope[I]
                                            ? MacroUse::TestHead
                                            : MacroUse::BlockHead});
    else if (After.isWord() && ((IsFirst && After.StartsLine) ||
                                PrecedesDeclaration || isAttribute(I)))
      File.MacroUses.push_back(
          {T.Text, HasArguments ? MacroUse::Statement : MacroUse::Word});
  }
}

// A function is taken to be unfinished where a line starts in the first column
// with a closing brace that is not the only one due, or with a new declaration.
std::string Outliner::repaired() const {
  const StringRef Text = File.Text->getBuffer();
  std::string Result;
  size_t Copied = 0;
  std::vector<size_t> Open;
  const auto CloseDownTo = [&](size_t Depth, size_t Next) {
    if (Open.size() <= Depth)
      return;
    const size_t At = offsetOf(Tokens[Next - 1].Text.end());
    Result += Text.slice(std::exchange(Copied, At), At);
    for (; Open.size() > Depth; Open.pop_back())
      Result += Tokens[Open.back()].is(tok::l_brace)
                    ? ";};"
                    : std::string(1, closerOf(Tokens[Open.back()]));
    Result += ';';
  };
  for (const auto &[I, T] : enumerate(Tokens)) {
    const bool InFirstColumn = I != 0 && T.Text.data()[-1] == '\n';
    if (InFirstColumn && T.is(tok::r_brace))
      CloseDownTo(1, I);
    else if (InFirstColumn && T.isWord() && !at(I + 1).is(tok::colon) &&
             !Open.empty() && Tokens[Open.front()].is(tok::l_brace))
      CloseDownTo(0, I);
    if (T.InAlternative)
      continue;
    if (opens(T) && !(Open.empty() && opensScope(I)))
      Open.push_back(I);
    while (T.is(tok::r_brace) && !Open.empty() &&
           !Tokens[Open.back()].is(tok::l_brace))
      CloseDownTo(Open.size() - 1, I);
    if (closes(T) && !Open.empty() &&
        closerOf(Tokens[Open.back()]) == T.Text.front())
      Open.pop_back();
  }
  CloseDownTo(0, Tokens.size());
  return Result + Text.substr(Copied).str();
}

/// Whether the brackets pair up when every #if takes its first branch.
static bool balancesInOneConfiguration(Outline &File,
                                       std::vector<RawToken> Tokens) {
  std::erase_if(Tokens, [](const RawToken &T) { return T.InAlternative; });
  return Outliner(File, Tokens).matchBrackets();
}

static Outline outline(StringRef Path, std::unique_ptr<MemoryBuffer> Text,
                       bool IsRepaired) {
  Outline File;
  File.Path = Path;
  File.Text = std::move(Text);
  File.IsRepaired = IsRepaired;
  File.Problem = encodingProblem(File.Text->getBuffer());
  if (!File.Problem.empty())
    return File;

  const std::vector<RawToken> Tokens = readTokens(File);
  Outliner Reader(File, Tokens);
  const bool Balanced = Reader.matchBrackets();
  if (!File.Problem.empty())
    return File;
  if (!Balanced && !IsRepaired && !balancesInOneConfiguration(File, Tokens)) {
    Outline Repaired = outline(
        Path, MemoryBuffer::getMemBufferCopy(Reader.repaired(), Path), true);
    if (Repaired.IsRepaired)
      return Repaired;
  }
  Reader.findDeclarations();
  Reader.findMacroUses();
  if (!Balanced) {
    // Where declarations begin and end is not known, so all of it is one.
    File.IsRepaired = false;
    Chunk Whole;
    Whole.End = File.Text->getBufferSize();
    addMentions(Whole, Tokens);
    for (const auto &[Word, Next] : zip(Tokens, drop_begin(Tokens)))
      if (Word.isWord() && Next.isOneOf(tok::l_paren, tok::l_brace, tok::colon))
        Whole.Defines.push_back(Word.Text);
    File.Declarations.assign(1, Whole);
    File.Weight = Whole.Weight;
  }
  return File;
}

Outline outline(StringRef Path, std::unique_ptr<MemoryBuffer> Text) {
  return outline(Path, std::move(Text), /*IsRepaired=*/false);
}

} // namespace gpu_tidy::cxx
