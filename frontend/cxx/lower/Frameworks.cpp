#include "frontend/cxx/lower/Frameworks.h"
#include "analysis/ir/IR.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

using Macro = FrameworkMacro;

static std::optional<BinaryOperatorKind> comparisonNamed(StringRef Suffix) {
  return StringSwitch<std::optional<BinaryOperatorKind>>(Suffix)
      .Cases({"EQ", "EQUAL"}, BO_EQ)
      .Case("NE", BO_NE)
      .Case("LT", BO_LT)
      .Case("LE", BO_LE)
      .Case("GT", BO_GT)
      .Case("GE", BO_GE)
      .Default(std::nullopt);
}

/// The frameworks agree on what follows ASSERT_, REQUIRE_ and the like.
static Macro assertion(StringRef Suffix, unsigned Leaves) {
  if (const auto Comparison = comparisonNamed(Suffix))
    return {Macro::Compares, Leaves, *Comparison, {}};
  if (Suffix.contains("DEATH") || Suffix == "EXIT")
    return {};
  const Macro::Type Does =
      StringSwitch<Macro::Type>(Suffix)
          .Cases({"", "TRUE", "UNARY", "MESSAGE"}, Macro::IsTrue)
          .Cases({"FALSE", "UNARY_FALSE", "FALSE_MESSAGE"}, Macro::IsFalse)
          .StartsWith("THROW", Macro::ExpectsThrow)
          .Case("ANY_THROW", Macro::ExpectsThrow)
          .Case("NO_THROW", Macro::ExpectsNoThrow)
          .StartsWith("NOTHROW", Macro::ExpectsNoThrow)
          .Case("NO_FATAL_FAILURE", Macro::ExpectsNoFatalFailure)
          .Cases({"NOFAIL", "CALL"}, Macro::Evaluates)
          .Default(Macro::Asserts);
  return {Does, Leaves, BO_EQ, {}};
}

static Macro plain(Macro::Type Does, unsigned Leaves = 0) {
  return {Does, Leaves, BO_EQ, {}};
}

static Macro googleTestMacro(StringRef Name) {
  Name.consume_front("GTEST_");
  if (Name.consume_front("ASSERT_"))
    return assertion(Name, ir::Returns);
  if (Name.consume_front("EXPECT_"))
    return assertion(Name, 0);
  return StringSwitch<Macro>(Name)
      .Cases({"FAIL", "FAIL_AT", "FATAL_FAILURE_"},
             plain(Macro::Fails, ir::Returns))
      .Cases({"ADD_FAILURE", "ADD_FAILURE_AT", "NONFATAL_FAILURE_"},
             plain(Macro::Fails))
      .Cases({"SKIP", "SKIP_"}, plain(Macro::Skips, ir::Returns))
      .Default({});
}

static Macro catchMacro(StringRef Name) {
  Name.consume_front("CATCH_");
  Name.consume_front("DOCTEST_");
  const auto [Level, Suffix] = Name.split('_');
  if (Level == "REQUIRE" || Level == "CHECK")
    return assertion(Suffix, Level == "REQUIRE" ? ir::Throws : 0);
  return StringSwitch<Macro>(Name)
      .Case("FAIL", plain(Macro::Fails, ir::Throws))
      .Case("FAIL_CHECK", plain(Macro::Fails))
      .Case("SKIP", plain(Macro::Skips, ir::Throws))
      .StartsWith("WARN", plain(Macro::Evaluates))
      .StartsWith("GENERATE", plain(Macro::Generates))
      .Cases({"SECTION", "DYNAMIC_SECTION", "SUBCASE", "GIVEN", "WHEN", "THEN",
              "AND_GIVEN", "AND_WHEN", "AND_THEN"},
             plain(Macro::Section))
      .Default({});
}

static Macro boostMacro(StringRef Name) {
  Name.consume_front("BOOST_");
  if (Name == "FAIL" || Name == "ERROR")
    return plain(Macro::Fails, Name == "FAIL" ? ir::Throws : 0);
  Name.consume_front("TEST_");
  return catchMacro(Name == "TEST" ? "CHECK" : Name);
}

/// A project's own CHECK or FAIL means what its definition says.
static std::optional<Macro> classify(StringRef Name, StringRef DefinedIn) {
  const StringRef File = sys::path::filename(DefinedIn);
  const StringRef Folder =
      sys::path::filename(sys::path::parent_path(DefinedIn));
  if (is_contained({"gtest.h", "gtest_pred_impl.h", "gtest-internal.h"},
                   File) ||
      ((File.starts_with("gtest") || File.starts_with("gmock")) &&
       is_contained({"gtest", "gmock", "internal"}, Folder)))
    return googleTestMacro(Name);
  if (is_contained({"catch.hpp", "catch_amalgamated.hpp", "doctest.h"}, File) ||
      (File.starts_with("catch_") && DefinedIn.contains("catch2/")))
    return catchMacro(Name);
  if (DefinedIn.contains("boost/test/"))
    return boostMacro(Name);
  return std::nullopt;
}

StringRef Frameworks::textAt(SourceLocation Token) const {
  if (Token.isInvalid())
    return "";
  const SourceLocation Spelling = Sources.getSpellingLoc(Token);
  return {Sources.getCharacterData(Spelling),
          Lexer::MeasureTokenLength(Spelling, Sources, Context.getLangOpts())};
}

StringRef Frameworks::textOf(const Macro &Of) const {
  const SrcMgr::ExpansionInfo &Use =
      Sources.getSLocEntry(Of.Expansion).getExpansion();
  return Lexer::getSourceText(
      CharSourceRange::getTokenRange(
          Sources.getSpellingLoc(Use.getExpansionLocStart()),
          Sources.getSpellingLoc(Use.getExpansionLocEnd())),
      Sources, Context.getLangOpts());
}

static SourceLocation outsideArguments(SourceLocation Token,
                                       const SourceManager &Sources) {
  while (Token.isMacroID() && Sources.isMacroArgExpansion(Token))
    Token = Sources.getImmediateSpellingLoc(Token);
  return Token;
}

std::optional<Macro> Frameworks::owner(SourceLocation Token) {
  Token = outsideArguments(Token, Sources);
  if (!Token.isMacroID())
    return std::nullopt;
  const FileID Expansion = Sources.getFileID(Token);
  if (const auto Known = Owners.find(Expansion); Known != Owners.end())
    return Known->second;

  const SourceLocation Use =
      Sources.getImmediateExpansionRange(Token).getBegin();
  std::optional<Macro> Result = owner(Use);
  if (!Result) {
    Result = classify(textAt(Use),
                      Sources.getFilename(Sources.getSpellingLoc(Token)));
    if (Result)
      Result->Expansion = Expansion;
  }
  return Owners[Expansion] = Result;
}

SmallVector<StringRef> Frameworks::expandedFrom(SourceLocation Token) const {
  SmallVector<StringRef> Names;
  while ((Token = outsideArguments(Token, Sources)).isMacroID()) {
    Token = Sources.getImmediateExpansionRange(Token).getBegin();
    Names.push_back(textAt(Token));
  }
  return Names;
}

bool Frameworks::owns(const Macro &Of, SourceLocation Token) {
  const std::optional<Macro> Found = owner(Token);
  return Found && Found->Expansion == Of.Expansion;
}

bool Frameworks::isOperand(const Stmt &S, const Macro &Of) {
  return S.getBeginLoc().isValid() && !owns(Of, S.getBeginLoc()) &&
         !owns(Of, S.getEndLoc());
}

static SmallVector<const Stmt *> partsOf(const Stmt &S) {
  // A lambda's captures repeat what its body names.
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&S))
    return {Lambda->getBody()};
  SmallVector<const Stmt *> Parts(S.children());
  // An operator's name comes first among its children.
  if (isa<CXXOperatorCallExpr>(S))
    Parts.erase(Parts.begin());
  erase(Parts, nullptr);
  return Parts;
}

SmallVector<const Stmt *> Frameworks::operands(const Stmt &S, const Macro &Of) {
  if (isOperand(S, Of))
    return {&S};
  SmallVector<const Stmt *> Found;
  // doctest logs an assertion's message before it evaluates the condition.
  if (isa<DeclStmt>(S) &&
      is_contained(expandedFrom(S.getBeginLoc()), "DOCTEST_INFO"))
    return Found;
  for (const Stmt *Part : partsOf(S))
    Found.append(operands(*Part, Of));
  return Found;
}

std::optional<BinaryOperatorKind>
Frameworks::decomposedOperator(const Stmt &S, const Macro &Of) {
  if (isOperand(S, Of))
    return std::nullopt;
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(&S);
      Call && Call->isInfixBinaryOp() && !owns(Of, Call->getOperatorLoc()))
    return BinaryOperator::getOverloadedOpcode(Call->getOperator());
  if (const auto *Builtin = dyn_cast<BinaryOperator>(&S);
      Builtin && !owns(Of, Builtin->getOperatorLoc()))
    return Builtin->getOpcode();
  for (const Stmt *Part : partsOf(S))
    if (const auto Found = decomposedOperator(*Part, Of))
      return Found;
  return std::nullopt;
}

} // namespace gpu_tidy::cxx
