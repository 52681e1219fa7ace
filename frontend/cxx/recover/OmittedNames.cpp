#include "frontend/cxx/recover/OmittedNames.h"
#include "frontend/cxx/scan/Tokens.h"
#include "clang/Basic/IdentifierTable.h"
#include "clang/Basic/LangOptions.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {
namespace {

class NameFinder {
public:
  explicit NameFinder(const Plan &P);
  StringSet<> run();

private:
  bool isScope(size_t I) const { return Tokens[I + 1].is(tok::coloncolon); }
  bool isTemplate(size_t I) const { return *Tokens[I].Text.end() == '<'; }
  bool isMember(size_t I) const {
    return Tokens[I - 1].isOneOf(tok::period, tok::arrow) ||
           (Tokens[I - 1].Text == "template" && isMember(I - 1));
  }
  bool startsName(size_t I) const;
  std::optional<size_t> findOmittedPart(size_t First) const;

  const Plan &P;
  std::string Text = "; ; ; ";
  std::vector<RawToken> Tokens;
  /// The words that stand somewhere as a declaration would have them.
  DenseSet<StringRef> MayBeDeclared;
  /// Other names for what is omitted.
  DenseSet<StringRef> Aliases;
};

} // namespace

NameFinder::NameFinder(const Plan &P) : P(P) {
  for (const std::shared_ptr<const Outline> &File : reverse(P.Files))
    for (const Chunk &C : concat<const Chunk>(File->Declarations, File->Macros))
      if (P.Declared.contains(&C))
        Text.append(File->Text->getBuffer().slice(C.Begin, C.End)) += "\n; ; ";
  Tokens = lex(Text);
  for (size_t I = 1; I + 1 < Tokens.size(); ++I)
    if (Tokens[I].isWord() && !isScope(I) && !isMember(I) &&
        !Tokens[I - 1].is(tok::coloncolon))
      MayBeDeclared.insert(Tokens[I].Text);
}

static bool isKeyword(StringRef Word) {
  static const IdentifierTable Keywords = [] {
    LangOptions Language;
    Language.CPlusPlus = Language.CPlusPlus11 = Language.Bool = true;
    return IdentifierTable(Language);
  }();
  return Keywords.find(Word) != Keywords.end();
}

bool NameFinder::startsName(size_t I) const {
  const RawToken &Before = Tokens[I - 1], &Scope = Tokens[I - 2];
  const bool IsQualified = Before.is(tok::coloncolon) &&
                           Scope.Text.end() == Before.Text.begin() &&
                           Scope.isOneOf(tok::raw_identifier, tok::greater);
  return Tokens[I].isWord() && !IsQualified && !isKeyword(Tokens[I].Text) &&
         !is_contained({"namespace", "struct", "class"}, Before.Text) &&
         !is_contained({"std", "testing", "Catch", "doctest"}, Tokens[I].Text);
}

/// The index of the word at which a name from \p First on is unknown, if any.
std::optional<size_t> NameFinder::findOmittedPart(size_t First) const {
  const auto If = [](bool IsOmitted, size_t At) {
    return IsOmitted ? std::optional(At) : std::nullopt;
  };
  const StringRef Root = Tokens[First].Text;
  if (isMember(First))
    return If(isTemplate(First) && !MayBeDeclared.contains(Root), First);
  // The stand-ins declare only some of an API, and the rest on first use.
  if (Tokens[First - 1].is(tok::coloncolon) && !findApi(Root) &&
      (familyOf(Root) || Root.starts_with("__builtin_")))
    return First;
  if (isScope(First) && Aliases.contains(Root))
    return If(Tokens[First + 2].isWord(), First + 2);

  size_t Last = First;
  while (Last + 3 < Tokens.size() && isScope(Last) &&
         P.Namespaces.contains(Tokens[Last].Text))
    Last += 2;
  const StringRef Word = Tokens[Last].Text;
  if (Last == First)
    return If(P.Omitted.contains(Word)
                  ? isScope(Last) || isTemplate(Last)
                  : isScope(Last) && !MayBeDeclared.contains(Word) &&
                        !P.Supplied.contains(Word),
              Last);
  // A library's copy of the standard one is taken for it.
  const bool IsStandard =
      Tokens[First + 2].Text == "std" && !Word.starts_with("__");
  return If(Tokens[Last].isWord() && !IsStandard &&
                !P.Supplied.contains(Word) && !P.Namespaces.contains(Word),
            Last);
}

StringSet<> NameFinder::run() {
  StringSet<> Names;
  for (size_t First = 3; First + 2 < Tokens.size(); ++First) {
    const std::optional<size_t> Last =
        startsName(First) ? findOmittedPart(First) : std::nullopt;
    if (!Last)
      continue;
    const char *Begin = Tokens[First].Text.begin();
    Names.insert(StringRef(Begin, Tokens[*Last].Text.end() - Begin));
    if (Tokens[First - 3].Text == "using" && Tokens[First - 1].is(tok::equal))
      Aliases.insert(Tokens[First - 2].Text);
  }
  return Names;
}

StringSet<> findOmittedNames(const Plan &P) {
  return P.Abridged.empty() ? StringSet<>() : NameFinder(P).run();
}

} // namespace gpu_tidy::cxx
