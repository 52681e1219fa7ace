#include "frontend/cxx/lower/Lowering.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

using ir::Op;
using Macro = FrameworkMacro;

/// What a matcher or a predicate wants of a status, going by its words.
static std::optional<bool> expectsError(StringRef Assertion) {
  bool NamesSuccess = false, NamesError = false, Negates = false;
  forEachWord(Assertion, [&](StringRef Word) {
    const bool IsCalled = *Word.end() == '(';
    NamesSuccess |= Word.ends_with_insensitive("success");
    NamesError |= !IsCalled && (Word.contains("_ERROR_") ||
                                (familyOf(Word) && Word.contains("Error")));
    Negates |= IsCalled && is_contained({"Ne", "Not"}, Word);
  });
  if (NamesSuccess == NamesError || (Negates && NamesError))
    return std::nullopt;
  return NamesError || Negates;
}

/// The condition that an assertion macro holds its operands to.
Node Assertions::asserted(const Stmt &S, const Macro &M) {
  const SmallVector<const Stmt *> Operands = Macros.operands(S, M);
  const auto Operand = [&](size_t I) -> Node {
    const auto *E = I < Operands.size() ? dyn_cast<Expr>(Operands[I]) : nullptr;
    if (!E)
      return B.unknown();
    const SaveAndRestore Unused(Current.Unused,
                                E->IgnoreImplicit()->IgnoreParenCasts());
    return Exprs.value(*E);
  };
  const auto Compare = [&](BinaryOperatorKind Kind) {
    const Node Left = Operand(0);
    return Exprs.operation(Kind, Left, Operand(1));
  };
  if (M.Does == Macro::Compares)
    return Compare(M.Comparison);
  if (M.Does == Macro::Asserts || M.Does == Macro::Evaluates) {
    ir::Nodes Steps;
    Node Holds = B.unknown();
    for (const auto &[I, Written] : enumerate(Operands)) {
      Steps.push_back(Operand(I));
      const auto *E = dyn_cast<Expr>(Written);
      if (M.Does != Macro::Asserts || !E || E->getType().isNull() ||
          !isStatus(E->getType()) ||
          isa_and_present<EnumConstantDecl>(E->getReferencedDeclOfCallee()))
        continue;
      if (const std::optional<bool> Fails = expectsError(Macros.textOf(M))) {
        const ir::VariableId Status = Unit.addId();
        Steps.back() = B.bind(Status, B.temporary(Steps.back()));
        Holds = Exprs.operation(*Fails ? BO_NE : BO_EQ,
                                B.load(B.variable(Status)), B.integer(0));
      }
    }
    Steps.push_back(Holds);
    return B.sequence(Steps);
  }
  const std::optional<BinaryOperatorKind> Torn =
      Macros.decomposedOperator(S, M);
  const auto StartAlike = [&](size_t I) {
    return I < Operands.size() &&
           Sources.getSpellingLoc(Operands[0]->getBeginLoc()) ==
               Sources.getSpellingLoc(Operands[I]->getBeginLoc());
  };
  // Catch2 also has the condition in one piece, before or after the parts.
  const size_t Last = Operands.size() - 1;
  const Node Holds = Operands.size() > 2 && StartAlike(Last) ? Operand(Last)
                     : Torn && *Torn != BO_Shl && !StartAlike(1)
                         ? Compare(*Torn)
                         : Operand(0);
  return M.Does == Macro::IsFalse ? B.negate(Holds) : Holds;
}

Node Assertions::frameworkStatement(const Stmt &S, const Macro &M) {
  const auto Assert = [&](Node Holds) {
    return B.make(Op::Assert, Holds, M.Leaves);
  };
  const auto Operands = [&] {
    ir::Nodes Steps;
    for (const Stmt *Operand : Macros.operands(S, M))
      Steps.push_back(Stmts.statement(Operand));
    return B.make(Op::Scope, Steps);
  };
  switch (M.Does) {
  case Macro::Ignored:
  case Macro::Generates:
    // Some macros, such as CHECKED_IF, head a statement of the user's.
    if (const auto *If = dyn_cast<IfStmt>(&S);
        If && !Macros.owner(If->getThen()->getBeginLoc()))
      return B.branch(B.unknown(), Stmts.statement(If->getThen()),
                      Stmts.statement(If->getElse()));
    return B.nothing();
  case Macro::Evaluates:
    return B.make(Op::Scope, asserted(S, M));
  case Macro::IsTrue:
  case Macro::IsFalse:
  case Macro::Compares:
  case Macro::Asserts:
    return B.make(Op::Scope, Assert(asserted(S, M)));
  case Macro::ExpectsThrow:
    return B.make(Op::Try, {Operands(), B.nothing()}, ir::ExpectsThrow);
  case Macro::ExpectsNoThrow:
    return B.make(Op::Try, {Operands(), Assert(B.integer(0))});
  case Macro::ExpectsNoFatalFailure:
    return B.sequence(
        {Operands(),
         Assert(B.negate(B.numbered(Op::Stopped, ir::FatallyFailed)))});
  case Macro::Fails:
    return Assert(B.integer(0));
  case Macro::Skips:
    return B.make(Op::Skip, {}, M.Leaves);
  case Macro::Section:
    if (const auto *If = dyn_cast<IfStmt>(&S))
      return B.make(Op::Section, Stmts.statement(If->getThen()));
    return B.nothing();
  }
  llvm_unreachable("unknown kind of macro");
}

Node Assertions::generate(const Expr &E, const Macro &M) {
  constexpr size_t MostChoices = 8;
  ir::Nodes Choices;
  for (const Stmt *Operand : Macros.operands(E, M)) {
    const auto *Option = dyn_cast<Expr>(Operand);
    // A generator such as range() gives values that are not listed.
    if (!Option || shapeOf(Option->getType()) == Shape::Inert ||
        Option->isTypeDependent() || Choices.size() == MostChoices)
      return B.make(Op::Choice, B.unknown());
    Choices.push_back(Exprs.value(*Option));
  }
  return B.make(Op::Choice, Choices.empty() ? ir::Nodes{B.unknown()} : Choices);
}

std::optional<Result> Assertions::frameworkCall(const Call &C) {
  if (C.Target ? !isFramework(*C.Target) : !C.Arguments.empty())
    return std::nullopt;
  if (C.Name == "GetParam")
    return address(B.global(TestParameter));
  if (C.Name == "IsSkipped")
    return Result{B.numbered(Op::Stopped, ir::Skipped)};
  if (C.Name == "HasFatalFailure" || C.Name == "HasFailure")
    return Result{B.numbered(Op::Stopped, ir::FatallyFailed)};
  if (C.Name == "HasNonfatalFailure" || C.Name == "AssertionFailure")
    return Result{B.integer(0)};
  if (C.Name == "AssertionSuccess")
    return Result{B.integer(1)};
  if (!C.Target)
    return std::nullopt;
  if (C.Object && shapeOf(C.ObjectType) == Shape::Scalar)
    return C.Operator == OO_Exclaim ? Result{B.negate(B.load(C.Object))}
                                    : address(C.Object);
  // A fixture's members are not the framework's to change.
  Call Detached = C;
  Detached.Object = nullptr;
  return Result{Calls.library(Detached)};
}

} // namespace gpu_tidy::cxx
