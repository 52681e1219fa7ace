#include "frontend/cxx/scan/Tokens.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

static constexpr int64_t LastOfCxx17 = 201703;

static bool isMember(ArrayRef<RawToken> Tokens, size_t I) {
  if (I < 2 || !Tokens[I - 1].is(tok::arrow))
    return I != 0 && Tokens[I - 1].is(tok::period);
  // An arrow may also lead to a function's type.
  const RawToken &Object = Tokens[I - 2];
  return Object.isWord() &&
         !is_contained({"const", "mutable", "noexcept", "volatile"},
                       Object.Text) &&
         any_of(Object.Text, isLower);
}

void addMentions(Chunk &Into, ArrayRef<RawToken> Tokens) {
  SmallDenseSet<StringRef, 128> Seen;
  SmallVector<StringRef, 32> Members;
  for (const auto &[I, T] : enumerate(Tokens)) {
    Into.Pastes |= T.is(tok::hashhash);
    // A function can be looked up by its name.
    const StringRef Name =
        T.is(tok::string_literal) ? T.Text.trim('"') : T.Text;
    if (!T.isWord() && !T.isOneOf(tok::numeric_constant, tok::lesslessless) &&
        !(T.is(tok::string_literal) && findApi(Name)))
      continue;
    if (isMember(Tokens, I))
      Members.push_back(Name);
    else if (Seen.insert(Name).second)
      Into.Mentions.push_back(Name);
  }
  Into.Unbound = Into.Mentions.size();
  for (const StringRef Name : Members)
    if (Seen.insert(Name).second)
      Into.Mentions.push_back(Name);
  Into.Weight = Tokens.size() * (Seen.contains("template") ? 3 : 1);
}

namespace {

class DirectiveReader {
public:
  explicit DirectiveReader(Outline &File)
      : File(File), Text(File.Text->getBuffer()) {}
  std::vector<RawToken> run();

private:
  unsigned offsetOf(const char *At) const { return At - Text.data(); }
  void directive(ArrayRef<RawToken> Line);
  void include(const RawToken &First);
  void define(ArrayRef<RawToken> Line);
  void openBranch(ArrayRef<RawToken> Line, std::optional<size_t> Previous);
  size_t closeBranch(const RawToken &Directive);

  struct OpenBranch {
    size_t Index, FirstToken;
    bool IsGuard;
  };

  Outline &File;
  StringRef Text;
  std::vector<RawToken> Code;
  SmallVector<OpenBranch> Open;
  unsigned OpenAlternatives = 0;
};

} // namespace

void DirectiveReader::include(const RawToken &First) {
  const StringRef Rest = Text.substr(offsetOf(First.Text.begin()));
  const bool IsAngled = Rest.starts_with("<");
  if (IsAngled || Rest.starts_with("\""))
    File.Includes.push_back({Rest.drop_front().take_until([](char C) {
                               return C == '>' || C == '"' || C == '\n';
                             }),
                             IsAngled, any_of(Open, [](const OpenBranch &B) {
                               return !B.IsGuard;
                             })});
}

void DirectiveReader::define(ArrayRef<RawToken> Line) {
  const StringRef Name = Line.front().Text;
  if (!Open.empty() && Code.empty() &&
      is_contained(File.Branches[Open.back().Index].Shuns, Name))
    Open.back().IsGuard = true;
  const StringRef Value = Line.size() == 1 ? "1" : Line[1].Text;
  if (!Open.empty() && Line.size() <= 2 && (Value == "0" || Value == "1"))
    File.Branches[Open.back().Index].Switches.emplace_back(Name, Value == "1");
  Chunk &Macro = File.Macros.emplace_back();
  Macro.Begin = offsetOf(Name.begin());
  Macro.End = offsetOf(Line.back().Text.end());
  Macro.IsMacro = true;
  Macro.IsObjectMacro = *Name.end() != '(';
  Macro.Defines.push_back(Name);
  // It may also define a function or a class wherever it is used.
  for (size_t I = 2; I + 1 < Line.size(); ++I) {
    const RawToken &Before = Line[I - 1];
    const bool FollowsType =
        Before.isOneOf(tok::star, tok::amp, tok::greater) ||
        (Before.isWord() &&
         !is_contained({"return", "else", "do", "new", "throw"}, Before.Text));
    if (Line[I].isWord() && FollowsType &&
        Line[I + 1].isOneOf(tok::l_paren, tok::l_brace, tok::colon))
      Macro.Defines.push_back(Line[I].Text);
  }
  addMentions(Macro, Line);
  File.HasChevrons |=
      any_of(Line, [](const RawToken &T) { return T.is(tok::lesslessless); });
}

void DirectiveReader::openBranch(ArrayRef<RawToken> Line,
                                 std::optional<size_t> Previous) {
  Branch New;
  New.Begin = offsetOf(Line.back().Text.end());
  New.Previous = Previous;
  if (!Open.empty())
    New.Parent = Open.back().Index;
  bool Negated = Line.front().Text.ends_with("ndef");
  for (size_t I = 1; I != Line.size(); ++I) {
    const RawToken &T = Line[I];
    if (T.is(tok::exclaim) || T.isOneOf(tok::ampamp, tok::pipepipe))
      Negated = T.is(tok::exclaim);
    if (!T.isWord() || T.Text == "defined")
      continue;
    int64_t Bound = 1;
    const bool IsCompared =
        I + 2 < Line.size() && Line[I + 2].is(tok::numeric_constant) &&
        !Line[I + 2].Text.rtrim("uUlL").getAsInteger(0, Bound);
    const bool IsCalled = I + 1 < Line.size() && Line[I + 1].is(tok::l_paren);
    if (IsCalled) {
      if (!Negated)
        New.Wants.emplace_back(T.Text, Branch::AnyCall);
      while (I + 1 < Line.size() && !Line[I].is(tok::r_paren))
        ++I;
    } else if (Negated) {
      New.Shuns.push_back(T.Text);
    } else {
      New.Wants.emplace_back(
          T.Text, Bound + (IsCompared && Line[I + 1].isOneOf(
                                             tok::greater, tok::exclaimequal)));
    }
  }
  if (Previous)
    for (const StringRef Name : File.Branches[*Previous].Shuns)
      New.Wants.emplace_back(Name, 1);
  for (const auto &[Name, Value] : New.Wants)
    File.AsksForCxx20 |= Name == "__cplusplus" && Value > LastOfCxx17;
  OpenAlternatives += Previous ? 1 : 0;
  Open.push_back({File.Branches.size(), Code.size(), false});
  File.Branches.push_back(std::move(New));
}

size_t DirectiveReader::closeBranch(const RawToken &Directive) {
  const OpenBranch Closed = Open.pop_back_val();
  Branch &B = File.Branches[Closed.Index];
  B.End = offsetOf(Directive.Text.begin());
  if (!Closed.IsGuard) {
    Chunk Inside;
    addMentions(Inside, ArrayRef(Code).drop_front(Closed.FirstToken));
    B.Mentions = std::move(Inside.Mentions);
  }
  OpenAlternatives -= B.Previous ? 1 : 0;
  return Closed.Index;
}

void DirectiveReader::directive(ArrayRef<RawToken> Line) {
  const StringRef Name = Line.front().Text;
  if (Name.starts_with("include") && Line.size() > 1)
    include(Line[1]);
  else if (Name == "define" && Line.size() > 1)
    define(Line.drop_front());
  else if (Name.starts_with("if"))
    openBranch(Line, std::nullopt);
  else if (Name.starts_with("el") && !Open.empty())
    openBranch(Line, closeBranch(Line.front()));
  else if (Name == "endif" && !Open.empty())
    closeBranch(Line.front());
}

std::vector<RawToken> DirectiveReader::run() {
  const std::vector<RawToken> All = lex(Text);
  Code.reserve(All.size());
  for (const auto &[I, T] : enumerate(All))
    if (T.Text == "namespace" && (I == 0 || All[I - 1].Text != "using"))
      for (const RawToken &Part :
           ArrayRef(All).drop_front(I + 1).take_while([](const RawToken &Next) {
             return Next.isWord() || Next.is(tok::coloncolon);
           }))
        if (Part.isWord())
          File.Namespaces.push_back(Part.Text);
  for (ArrayRef<RawToken> Rest = All; !Rest.empty();) {
    const RawToken &T = Rest.consume_front();
    if (!T.is(tok::hash) || !T.StartsLine) {
      Code.emplace_back(T).InAlternative = OpenAlternatives != 0;
      continue;
    }
    const ArrayRef Line =
        Rest.take_until([](const RawToken &Next) { return Next.StartsLine; });
    Rest = Rest.drop_front(Line.size());
    if (Line.empty())
      continue;
    directive(Line);
    File.Directives.emplace_back(T.Text.begin(),
                                 Line.back().Text.end() - T.Text.begin());
  }
  return std::move(Code);
}

std::vector<RawToken> lex(StringRef Text) {
  LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = 1;
  Language.LineComment = Language.RawStringLiterals = Language.CUDA = 1;
  Lexer Raw(SourceLocation(), Language, Text.begin(), Text.begin(), Text.end());
  std::vector<RawToken> Tokens;
  Tokens.reserve(Text.size() / 6);
  for (Token T; Raw.LexFromRawLexer(T), T.isNot(tok::eof);)
    Tokens.push_back({{Raw.getBufferLocation() - T.getLength(), T.getLength()},
                      T.getKind(),
                      T.isAtStartOfLine(),
                      false});
  return Tokens;
}

size_t skipTemplateArguments(ArrayRef<RawToken> Tokens, size_t I) {
  if (I >= Tokens.size() || !Tokens[I].is(tok::less))
    return I;
  const bool MayCompare =
      Tokens[I].Text.end()[0] == ' ' || I == 0 || Tokens[I - 1].Text.size() < 3;
  int Angles = 0, Parentheses = 0;
  for (size_t J = I; J != Tokens.size() && Parentheses >= 0; ++J) {
    const RawToken &T = Tokens[J];
    if (T.isOneOf(tok::semi, tok::l_brace) ||
        (MayCompare && T.isOneOf(tok::ampamp, tok::pipepipe)))
      break;
    Parentheses += T.is(tok::l_paren) - T.is(tok::r_paren);
    if (Parentheses == 0 && T.Text.find_first_not_of('>') == StringRef::npos)
      Angles -= static_cast<int>(T.Text.size());
    Angles += Parentheses == 0 && T.is(tok::less);
    if (Angles <= 0)
      return Angles == 0 ? J + 1 : I;
  }
  return I;
}

std::vector<RawToken> readTokens(Outline &File) {
  return DirectiveReader(File).run();
}

} // namespace gpu_tidy::cxx
