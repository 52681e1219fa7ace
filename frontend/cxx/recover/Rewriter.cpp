#include "frontend/cxx/recover/Rewriter.h"
#include "frontend/cxx/scan/Index.h"
#include "frontend/cxx/scan/Tokens.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

bool Rewriter::noteUnknownName(StringRef Text, unsigned Offset, bool IsStart) {
  const auto IsInName = [](char C) { return isWordCharacter(C) || C == ':'; };
  const size_t End =
      Offset + Text.substr(Offset)
                   .take_while(IsStart ? +IsInName : isWordCharacter)
                   .size();
  size_t Begin = Offset;
  while (Begin != 0 && IsInName(Text[Begin - 1]))
    --Begin;
  const StringRef Name = Text.slice(Begin, End), After = Text.substr(End);
  // The end of `a<b>::c` says nothing of any other `c`.
  if (End == Offset ||
      (Name.starts_with(":") && Text.take_front(Begin).ends_with(">")))
    return false;
  return (Name.contains("::") || After.starts_with("::") ||
          After.starts_with("<")) &&
         UnknownNames.insert(Name.trim(':')).second;
}

bool Rewriter::noteRangeLoops(const Outline &File,
                              function_ref<bool(unsigned)> WasDropped) {
  const StringRef Text = File.Text->getBuffer();
  const std::vector<RawToken> Tokens = lex(Text);
  const auto OffsetOf = [&](size_t I) {
    return static_cast<unsigned>(Tokens[I].Text.data() - Text.data());
  };
  bool IsNew = false;
  for (size_t For = 0; For != Tokens.size(); ++For) {
    if (Tokens[For].Text != "for" || !WasDropped(OffsetOf(For)))
      continue;
    size_t Colon = 0, I = For + 2;
    for (int Depth = 0;
         I < Tokens.size() && (Depth != 0 || !Tokens[I].is(tok::r_paren));
         ++I) {
      Depth += Tokens[I].is(tok::l_paren) - Tokens[I].is(tok::r_paren);
      if (Colon == 0 && Tokens[I].is(tok::colon))
        Colon = I;
    }
    if (Colon != 0 && I < Tokens.size())
      IsNew |= Ranges[&File].insert({OffsetOf(Colon) + 1, OffsetOf(I)}).second;
  }
  return IsNew;
}

bool Rewriter::noteBrokenArguments(const Outline &File, unsigned Offset,
                                   ArrayRef<unsigned> Errors,
                                   const StringSet<> &Invalid) {
  const StringRef Text = File.Text->getBuffer();
  const std::string Rest =
      Text.substr(Offset).take_until([](char C) { return C == ';'; }).str();
  const std::vector<RawToken> Tokens = lex(Rest);
  bool IsNew = false;
  unsigned Begin = 0;
  for (size_t I = 1, Depth = 0; I < Tokens.size() && (Depth != 0 || I == 1);
       ++I) {
    const unsigned At = Offset + (Tokens[I].Text.data() - Rest.data());
    Depth -= Depth != 0 &&
             Tokens[I].isOneOf(tok::r_paren, tok::r_brace, tok::r_square);
    if (Depth == 0 || (Depth == 1 && Tokens[I].is(tok::comma))) {
      bool IsSpoilt = false;
      forEachWord(Begin == 0 ? "" : Text.slice(Begin, At), [&](StringRef Word) {
        IsSpoilt |=
            Word == "decltype" || Word == "sizeof" || Invalid.contains(Word);
      });
      if (Begin != 0 && Begin < At &&
          (IsSpoilt ||
           any_of(
               Errors,
               [&](unsigned Error) { return Begin <= Error && Error < At; })))
        IsNew |= Ranges[&File].insert({Begin, At}).second;
      Begin = At + 1;
    }
    Depth += Tokens[I].isOneOf(tok::l_paren, tok::l_brace, tok::l_square);
    I = std::max(I, skipTemplateArguments(Tokens, I + 1) - 1);
  }
  return IsNew;
}

static void blank(std::string &Text, unsigned Begin, unsigned End) {
  std::replace_if(
      &Text[Begin], &Text[End],
      [](char Byte) { return Byte != '\n' && Byte != '\r'; }, ' ');
}

/// Whether a header that \p Link does not include declares \p Function with
/// default arguments.
static bool hasDefaultsElsewhere(const Chunk &Function, const Plan &P,
                                 const LinkedSource &Link) {
  return any_of(
      Link.Sees->All.find(Function.Export->Name), [&](const Definition &D) {
        return !Link.Sees->Files.contains(D.File) &&
               P.Declared.contains(D.Text) && D.Text->Imports.size() == 1 &&
               D.File->Text->getBuffer()
                   .slice(D.Text->Begin, D.Text->End)
                   .contains('=');
      });
}

/// Clang rejects a definition that repeats its prototype's default arguments.
static void blankDefaults(const Chunk &Function, std::string &Text) {
  const std::string Head =
      Text.substr(Function.Begin, Function.BodyBegin - Function.Begin);
  std::optional<unsigned> Default;
  int Depth = 0;
  for (const RawToken &T : lex(Head)) {
    const unsigned At = Function.Begin + (T.Text.data() - Head.data());
    if (Depth == 1 && T.is(tok::equal))
      Default = Default.value_or(At);
    if (Depth == 1 && Default && T.isOneOf(tok::comma, tok::r_paren)) {
      blank(Text, *Default, At);
      Default.reset();
    }
    Depth += T.isOneOf(tok::l_paren, tok::l_brace) -
             T.isOneOf(tok::r_paren, tok::r_brace);
  }
}

void blankSpareText(const Outline &File, const Plan &P, bool TakesShortcuts,
                    ArrayRef<const Chunk *> Done, std::string &Text) {
  const auto BlankBody = [&](const Chunk &Function) {
    if (!Function.HoldsInclude)
      blank(Text, Function.BodyBegin, Function.BodyEnd);
  };
  for (const Chunk *Test : Done)
    BlankBody(*Test);
  if (TakesShortcuts || P.isReadInPart(File)) {
    if (P.isMereMacros(File))
      blank(Text, 0, Text.size());
    for (const Chunk &C : File.Declarations) {
      if (!P.Declared.contains(&C))
        blank(Text, C.Begin, C.End);
      else if (!P.Needed.contains(&C))
        BlankBody(C);
    }
  }
  if (const auto *Link = P.Linked.find(&File); Link != P.Linked.end())
    for (const Chunk &C : File.Declarations)
      if (C.Export && C.BodyBegin > C.Begin && P.Declared.contains(&C) &&
          hasDefaultsElsewhere(C, P, Link->second))
        blankDefaults(C, Text);
  for (const StringRef Directive : File.Directives)
    copy(Directive, &Text[Directive.data() - File.Text->getBufferStart()]);
}

/// An unknown template's arguments may end in the middle of a `>>`.
static std::vector<RawToken> splitAngles(ArrayRef<RawToken> Tokens) {
  std::vector<RawToken> Split;
  for (const RawToken &T : Tokens) {
    if (!T.isOneOf(tok::greatergreater, tok::greatergreatergreater))
      Split.push_back(T);
    else
      for (const char &Angle : T.Text)
        Split.push_back({{&Angle, 1}, tok::greater});
  }
  return Split;
}

void Rewriter::rewrite(const Outline &File, std::string &Result) const {
  const auto Own = Ranges.find(&File);
  if (Own == Ranges.end() && none_of(UnknownNames.keys(), [&](StringRef Name) {
        return StringRef(Result).contains(Name);
      }))
    return;
  const std::string Before = Result;
  const StringRef Text = Before;
  const auto Overwrite = [&](const char *Begin, const char *End, char With,
                             bool KeepsWords) {
    for (char &C : MutableArrayRef(&Result[Begin - Text.data()], End - Begin))
      if (!StringRef("\r\n\\").contains(C) &&
          !(KeepsWords && isWordCharacter(C)))
        C = With;
  };

  const std::vector<RawToken> Tokens = splitAngles(lex(Text));
  for (size_t First = 0, Last = 0; First < Tokens.size(); First = Last + 1) {
    Last = First;
    if (!Tokens[First].isWord())
      continue;
    const char *Begin = Tokens[First].Text.begin();
    bool IsUnknown = false;
    size_t End = First;
    for (;; Last = End + 1) {
      IsUnknown |= UnknownNames.contains(
          StringRef(Begin, Tokens[Last].Text.end() - Begin));
      End = IsUnknown ? skipTemplateArguments(Tokens, Last + 1) : Last + 1;
      if (End + 1 >= Tokens.size() || !Tokens[End].is(tok::coloncolon) ||
          !Tokens[End + 1].isWord())
        break;
    }
    if (!IsUnknown || (First != 0 && Tokens[First - 1].Text == "namespace"))
      continue;
    Overwrite(Begin, Tokens[Last].Text.end(), '_', /*KeepsWords=*/true);
    Overwrite(Tokens[Last].Text.end(), Tokens[End - 1].Text.end(), ' ', false);
    // Before a word by itself, `typename` declares it.
    if (First != 0 &&
        (Tokens[First - 1].is(tok::coloncolon) ||
         (End != First + 1 &&
          is_contained({"typename", "template"}, Tokens[First - 1].Text))))
      Overwrite(Tokens[First - 1].Text.begin(), Begin, ' ', false);
    Last = End - 1;
  }

  if (Own != Ranges.end())
    for (const auto &[Begin, End] : Own->second) {
      Overwrite(Text.data() + Begin, Text.data() + End, ' ', false);
      // A word that nothing declares, and that fits wherever a range did.
      Result[Result.find_last_of(' ', End - 1)] = '$';
    }
}

} // namespace gpu_tidy::cxx
