#include "frontend/cxx/scan/Linkage.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DJB.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

Symbol::Key Symbol::key() const {
  // Hash tables reserve the highest numbers.
  return djbHash(Name, djbHash(":", djbHash(Scope))) & INT32_MAX;
}

namespace {

/// One declaration at namespace scope or in a class, as far as its outermost
/// tokens tell.
struct Head {
  /// Of the function or class that it declares, if any.
  Symbol Declared;
  bool IsClass = false, IsStatic = false, IsExtern = false;
  /// It is pure, defaulted or deleted.
  bool NeedsNoBody = false;
  std::optional<ArrayRef<RawToken>> Body;
};

} // namespace

/// Takes the bracket at the front of \p Rest, and returns what it holds.
static ArrayRef<RawToken> takeBracket(ArrayRef<RawToken> &Rest) {
  size_t Length = 0;
  for (int Depth = 0; Length != Rest.size() && (Depth != 0 || Length == 0);
       ++Length)
    Depth += Rest[Length].isOneOf(tok::l_brace, tok::l_paren, tok::l_square) -
             Rest[Length].isOneOf(tok::r_brace, tok::r_paren, tok::r_square);
  const ArrayRef Inside = Rest.slice(1, std::max<size_t>(Length, 2) - 2);
  Rest = Rest.drop_front(Length);
  return Inside;
}

static bool canNameFunction(StringRef Word) {
  return any_of(Word, isLower) && !Word.starts_with("__") &&
         !is_contained({"alignas", "decltype", "static_assert", "void"}, Word);
}

static Head takeHead(ArrayRef<RawToken> &Rest) {
  Head Found;
  Symbol Last;
  bool IsNamed = false, IsImplicit = false;
  while (!Rest.empty() && !Rest.front().is(tok::semi)) {
    if (Rest.front().is(tok::l_brace)) {
      Found.Body = takeBracket(Rest);
      // The braces may only have initialised a member.
      if (Rest.empty() || !Rest.front().isOneOf(tok::comma, tok::l_brace))
        break;
    } else if (Rest.front().isOneOf(tok::l_paren, tok::l_square)) {
      const bool IsParameters = Rest.front().is(tok::l_paren);
      const ArrayRef Inside = takeBracket(Rest);
      if (IsParameters && !IsNamed && canNameFunction(Last.Name) &&
          (Inside.empty() ||
           !Inside.front().isOneOf(tok::star, tok::numeric_constant,
                                   tok::string_literal))) {
        Found.Declared = Last;
        Found.IsClass = false;
        IsNamed = true;
      }
    } else if (const RawToken &T = Rest.consume_front(); !T.isWord()) {
      IsImplicit |= T.is(tok::tilde);
      Found.NeedsNoBody |= T.is(tok::equal) && Last.Name != "operator";
      IsNamed |= Found.NeedsNoBody || (Found.IsClass && T.is(tok::colon));
      if (T.is(tok::coloncolon))
        Last = {Last.Name, ""};
    } else if (Last.Name != "operator" || IsNamed) {
      Last = {Last.Name.empty() ? Last.Scope : "", T.Text};
      if (T.Text != "operator")
        Rest = Rest.drop_front(skipTemplateArguments(Rest, 0));
      if (Found.IsClass && !IsNamed && T.Text != "final")
        Found.Declared = Last;
      Found.IsClass |= !IsNamed && is_contained({"class", "struct"}, T.Text);
      Found.IsStatic |= T.Text == "static";
      Found.IsExtern |= T.Text == "extern";
      Found.NeedsNoBody |= is_contained({"friend", "typedef", "using"}, T.Text);
      IsImplicit |= is_contained({"operator", "override", "virtual"}, T.Text);
    }
  }
  Rest = Rest.drop_while([](const RawToken &T) { return T.is(tok::semi); });
  Found.Declared.IsImplicit = IsImplicit;
  return Found;
}

static bool isPrototype(const Head &H) {
  return !H.Declared.Name.empty() && !H.IsClass && !H.Body && !H.NeedsNoBody;
}

static void addMethods(Chunk &Into, const Head &Class) {
  for (ArrayRef Rest = *Class.Body; !Rest.empty();) {
    Head Member = takeHead(Rest);
    if (Member.IsClass && Member.Body)
      addMethods(Into, Member);
    if (!isPrototype(Member))
      continue;
    const StringRef Name = Member.Declared.Name;
    // The class's own code, or a test framework, may be its only caller.
    Into.Imports.push_back(
        {Class.Declared.Name, Name,
         Member.Declared.IsImplicit || Name == Class.Declared.Name ||
             Name.starts_with("SetUp") || Name.starts_with("TearDown") ||
             count_if(*Class.Body,
                      [&](const RawToken &T) { return T.Text == Name; }) > 1});
  }
}

static bool surroundsTests(const Chunk &C, const Head &Own) {
  return (Own.IsClass || Own.Declared.Name == "main") &&
         any_of(ArrayRef(C.Mentions)
                    .take_front(Own.IsClass ? 6 : C.Mentions.size()),
                [&](StringRef Word) {
                  return Own.IsClass ? Word == "Environment" ||
                                           Word.contains("EventListener")
                                     : is_contained({"RUN_ALL_TESTS", "Session",
                                                     "doctest"},
                                                    Word);
                });
}

void addLinkage(Chunk &Into, ArrayRef<RawToken> Tokens, Namespace Around) {
  if (Into.IsTest)
    return;
  const bool IsTemplate = !Tokens.empty() && Tokens.front().Text == "template";
  const Head Own = takeHead(Tokens);
  const bool IsMember = !Own.Declared.Scope.empty();
  Into.IsFunctionTemplate = IsTemplate && Own.Body && !Own.IsClass && !IsMember;
  const bool IsHidden = Own.IsStatic || Around.IsUnnamed;
  Into.IsLocal =
      !IsMember && (IsHidden || Own.Body || Own.NeedsNoBody) && !Own.IsExtern;
  Into.SurroundsTests = Own.Body && surroundsTests(Into, Own);
  if (IsHidden || Own.Declared.Name.empty())
    return;
  const Symbol Shared{IsMember ? Own.Declared.Scope : Around.Name,
                      Own.Declared.Name};
  if (Own.IsClass && Own.Body)
    addMethods(Into, Own);
  else if (isPrototype(Own))
    Into.Imports.push_back(Shared);
  else if (Own.Body && !Own.NeedsNoBody)
    Into.Export = Shared;
}

} // namespace gpu_tidy::cxx
