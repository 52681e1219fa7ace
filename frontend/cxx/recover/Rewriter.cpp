#include "frontend/cxx/recover/Rewriter.h"
#include "frontend/cxx/scan/Tokens.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

void Rewriter::noteUnknownName(const Outline &File, unsigned Offset) {
  const StringRef Text = File.Text->getBuffer();
  const size_t End =
      Offset + Text.substr(Offset).take_while(isWordCharacter).size();
  size_t Begin = Offset;
  while (Begin != 0 &&
         (isWordCharacter(Text[Begin - 1]) || Text[Begin - 1] == ':'))
    --Begin;
  const StringRef Name = Text.slice(Begin, End).ltrim(':'),
                  After = Text.substr(End);
  if (End != Offset && (Name.contains("::") || After.starts_with("::") ||
                        After.starts_with("<")))
    HasNews |= UnknownNames.insert(Name).second;
}

void Rewriter::noteRangeLoops(const Outline &File,
                              function_ref<bool(unsigned)> WasDropped) {
  const StringRef Text = File.Text->getBuffer();
  const std::vector<RawToken> Tokens = lex(Text);
  const auto OffsetOf = [&](size_t I) {
    return static_cast<unsigned>(Tokens[I].Text.data() - Text.data());
  };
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
      HasNews |=
          Ranges[&File].insert({OffsetOf(Colon) + 1, OffsetOf(I)}).second;
  }
}

void blankSpareText(const Outline &File, const Plan &P, std::string &Text) {
  const StringRef Original = File.Text->getBuffer();
  const auto Blank = [&](unsigned Begin, unsigned End) {
    std::replace_if(
        &Text[Begin], &Text[End],
        [](char Byte) { return Byte != '\n' && Byte != '\r'; }, ' ');
  };
  for (const Chunk &C : File.Declarations) {
    if (!P.Declared.contains(&C))
      Blank(C.Begin, C.End);
    else if (!P.Needed.contains(&C) &&
             !Original.slice(C.BodyBegin, C.BodyEnd).contains('#'))
      Blank(C.BodyBegin, C.BodyEnd);
  }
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

  const std::vector<RawToken> Tokens = lex(Text);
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
    if (First != 0 && (Tokens[First - 1].is(tok::coloncolon) ||
                       Tokens[First - 1].Text == "typename"))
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
