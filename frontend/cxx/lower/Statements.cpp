#include "frontend/cxx/lower/Lowering.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

using ir::Op;

/// The part of \p S that a suppression comment can stand beside.
static SourceRange headOf(const Stmt &S) {
  if (const auto *If = dyn_cast<IfStmt>(&S))
    return {S.getBeginLoc(), If->getRParenLoc()};
  if (const auto *While = dyn_cast<WhileStmt>(&S))
    return {S.getBeginLoc(), While->getRParenLoc()};
  if (const auto *For = dyn_cast<ForStmt>(&S))
    return {S.getBeginLoc(), For->getRParenLoc()};
  if (const auto *For = dyn_cast<CXXForRangeStmt>(&S))
    return {S.getBeginLoc(), For->getRParenLoc()};
  if (const auto *Switch = dyn_cast<SwitchStmt>(&S))
    return {S.getBeginLoc(), Switch->getRParenLoc()};
  if (const auto *Do = dyn_cast<DoStmt>(&S))
    return {Do->getWhileLoc(), S.getEndLoc()};
  return S.getSourceRange();
}

Node Statements::statement(const Stmt *S) {
  if (!S)
    return B.nothing();
  const auto Statement = within(headOf(*S), S->getBeginLoc());
  const SaveAndRestore Unnamed(Current.Initialising, Subject());
  const std::optional<FrameworkMacro> Macro = Macros.owner(S->getBeginLoc());
  if (Macro && Macro->Does != FrameworkMacro::Generates)
    return Asserts.frameworkStatement(*S, *Macro);
  return plainStatement(*S);
}

Node Statements::plainStatement(const Stmt &S) {
  if (const auto *E = dyn_cast<Expr>(&S))
    return discard(*E);
  switch (S.getStmtClass()) {
  case Stmt::CompoundStmtClass:
    return block(cast<CompoundStmt>(S));
  case Stmt::DeclStmtClass: {
    ir::Nodes Steps;
    for (const Decl *D : cast<DeclStmt>(S).decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        Steps.push_back(Decls.declare(*Variable));
    return B.sequence(Steps);
  }
  case Stmt::IfStmtClass:
    return ifStatement(cast<IfStmt>(S));
  case Stmt::SwitchStmtClass:
    return switchStatement(cast<SwitchStmt>(S));
  case Stmt::CaseStmtClass:
  case Stmt::DefaultStmtClass:
    return B.sequence(
        {B.label(Decls.idOf(&S)), statement(cast<SwitchCase>(S).getSubStmt())});
  case Stmt::LabelStmtClass:
    Current.Passed.try_emplace(cast<LabelStmt>(S).getDecl(), 0);
    return B.sequence({B.label(Decls.idOf(cast<LabelStmt>(S).getDecl())),
                       statement(cast<LabelStmt>(S).getSubStmt())});
  case Stmt::GotoStmtClass:
    return jump(cast<GotoStmt>(S));
  case Stmt::BreakStmtClass:
    return B.jump(Current.Break);
  case Stmt::ContinueStmtClass:
    return B.jump(Current.Continue);
  case Stmt::ForStmtClass: {
    const auto &For = cast<ForStmt>(S);
    return loop(For.getInit(), For.getConditionVariableDeclStmt(),
                For.getCond(), For.getInc(), For.getBody());
  }
  case Stmt::WhileStmtClass: {
    const auto &While = cast<WhileStmt>(S);
    return loop(nullptr, While.getConditionVariableDeclStmt(), While.getCond(),
                nullptr, While.getBody());
  }
  case Stmt::DoStmtClass:
    return loop(nullptr, nullptr, cast<DoStmt>(S).getCond(), nullptr,
                cast<DoStmt>(S).getBody(), ir::BodyFirst);
  case Stmt::CXXForRangeStmtClass:
    return rangeFor(cast<CXXForRangeStmt>(S));
  case Stmt::ReturnStmtClass:
    return returnStatement(cast<ReturnStmt>(S));
  case Stmt::CXXTryStmtClass:
    return tryStatement(cast<CXXTryStmt>(S));
  case Stmt::AttributedStmtClass:
    return statement(cast<AttributedStmt>(S).getSubStmt());
  case Stmt::CapturedStmtClass:
    return statement(cast<CapturedStmt>(S).getCapturedStmt());
  default:
    return Exprs.giveUp(S);
  }
}

Node Statements::jump(const GotoStmt &S) {
  const auto Backwards = Current.Passed.find(S.getLabel());
  if (Backwards == Current.Passed.end())
    return B.jump(Decls.idOf(S.getLabel()));
  if (Backwards->second == 0)
    Backwards->second = Unit.addId();
  return B.jump(Backwards->second);
}

static bool jumpsTo(const ir::Node &N, ir::LabelId Label) {
  return (N.Kind == Op::Jump && N.Int == Label) ||
         any_of(N.Operands, [&](Node Part) { return jumpsTo(*Part, Label); });
}

Node Statements::block(const CompoundStmt &S) {
  ir::Nodes Steps;
  for (const Stmt *Step : S.body())
    Steps.push_back(statement(Step));
  // From a label to the last jump back to it is the body of a loop.
  for (size_t I = S.size(); I-- != 0;) {
    const auto *Label = dyn_cast<LabelStmt>(S.body_begin()[I]);
    const ir::LabelId Again =
        Label ? Current.Passed.lookup(Label->getDecl()) : 0;
    if (Again == 0)
      continue;
    size_t End = Steps.size();
    while (End > I + 1 && !jumpsTo(*Steps[End - 1], Again))
      --End;
    const ir::LabelId Done = Unit.addId();
    const MutableArrayRef Repeated = MutableArrayRef(Steps).slice(I, End - I);
    const Node Iteration =
        B.sequence({B.sequence(Repeated), B.jump(Done), B.label(Again)});
    fill(Repeated, B.nothing());
    Steps[I] = B.sequence({B.label(Decls.idOf(Label->getDecl())),
                           B.make(Op::Loop, {B.integer(1), Iteration}),
                           B.label(Done)});
  }
  return B.make(Op::Scope, Steps);
}

Node Statements::discard(const Expr &E) {
  const SaveAndRestore Unused(Current.Unused,
                              E.IgnoreImplicit()->IgnoreParenCasts());
  return Exprs.expression(E).Code;
}

Node Statements::condition(const Expr *E) {
  const SaveAndRestore InCondition(Current.InCondition, true);
  return E ? Exprs.value(*E) : B.integer(1);
}

Node Statements::ifStatement(const IfStmt &S) {
  // The command makes this of a scope guard's macro that it does not have.
  if (const auto *Head = dyn_cast_if_present<CallExpr>(
          S.getCond() ? S.getCond()->IgnoreImplicit() : nullptr);
      Head && Head->getDirectCallee() &&
      nameOf(*Head->getDirectCallee()) == "__gpu_tidy_deferred")
    return B.make(Op::Defer, statement(S.getThen()));
  const Node Init = statement(S.getInit());
  const Node Variable = statement(S.getConditionVariableDeclStmt());
  Node Test = S.isConstexpr() ? Exprs.constant(*S.getCond()) : nullptr;
  if (!Test)
    Test = S.isConsteval() ? B.integer(S.isNegatedConsteval())
                           : condition(S.getCond());
  const Node Then = B.make(Op::Scope, statement(S.getThen()));
  return B.make(
      Op::Scope,
      {Init, Variable,
       B.branch(Test, Then, B.make(Op::Scope, statement(S.getElse())))});
}

Node Statements::switchStatement(const SwitchStmt &S) {
  const SaveAndRestore Break(Current.Break, Unit.addId());
  const Node Init = statement(S.getInit());
  const Node Variable = statement(S.getConditionVariableDeclStmt());
  const Node Dispatch = B.let(condition(S.getCond()), [&](Node Chosen) {
    ir::Nodes Tests;
    ir::LabelId Otherwise = Current.Break;
    for (const SwitchCase *Label = S.getSwitchCaseList(); Label;
         Label = Label->getNextSwitchCase()) {
      const auto *Case = dyn_cast<CaseStmt>(Label);
      if (!Case) {
        Otherwise = Decls.idOf(Label);
        continue;
      }
      const Node Matches =
          Case->caseStmtIsGNURange()
              ? B.unknown()
              : Exprs.operation(BO_EQ, Chosen, Exprs.value(*Case->getLHS()));
      Tests.push_back(B.branch(Matches, B.jump(Decls.idOf(Label))));
    }
    // A switch that lists every enumerator is taken to meet no other value.
    if (S.isAllEnumCasesCovered() && Otherwise == Current.Break &&
        !Tests.empty())
      Otherwise = Decls.idOf(S.getSwitchCaseList());
    Tests.push_back(B.jump(Otherwise));
    return B.sequence(Tests);
  });
  const Node Cases = statement(S.getBody());
  return B.make(Op::Scope,
                {Init, Variable, Dispatch, Cases, B.label(Current.Break)});
}

Node Statements::loopBody(const Stmt *S, ir::LabelId Break) {
  const SaveAndRestore Leave(Current.Break, Break);
  const SaveAndRestore Continue(Current.Continue, Unit.addId());
  const Node Repeated = B.make(Op::Scope, statement(S));
  return B.sequence({Repeated, B.label(Current.Continue)});
}

Node Statements::loop(const Stmt *Init, const Stmt *Variable,
                      const Expr *Condition, const Expr *Step,
                      const Stmt *Repeated, unsigned Flags) {
  const ir::LabelId Break = Unit.addId();
  const Node Before = statement(Init);
  const Node Declared = statement(Variable);
  const Node Once = Flags != 0 ? Exprs.constant(*Condition) : nullptr;
  const Node Holds = Condition ? Exprs.value(*Condition) : B.integer(1);
  const Node Test = Variable ? B.sequence({Declared, Holds}) : Holds;
  const auto *Bound = dyn_cast_if_present<BinaryOperator>(Condition);
  if (Step && Bound && Bound->isRelationalOp())
    Flags |= ir::Counted;
  const Node Iteration =
      B.sequence({loopBody(Repeated, Break), statement(Step)});
  return B.make(Op::Scope, {Before,
                            Once && Once->Int == 0
                                ? Iteration
                                : B.make(Op::Loop, {Test, Iteration}, Flags),
                            B.label(Break)});
}

Node Statements::rangeFor(const CXXForRangeStmt &S) {
  const ir::LabelId Break = Unit.addId();
  const auto &Range = *cast<VarDecl>(S.getRangeStmt()->getSingleDecl());
  const VarDecl &Element = *S.getLoopVariable();
  const QualType T =
      S.getRangeInit() ? likelyTypeOf(*S.getRangeInit()) : Context.DependentTy;
  const Shape Kind = shapeOf(T);
  ir::Nodes Steps{statement(S.getInit()), Decls.declare(Range)};
  const Node Container = B.variable(Decls.idOf(&Range));

  if (Kind == Shape::Own && T->isRecordType() && S.getCond()) {
    Steps.append({statement(S.getBeginStmt()), statement(S.getEndStmt())});
    const Node Test = Exprs.value(*S.getCond());
    const Node Declared = Decls.declare(Element);
    const Node Iteration =
        B.make(Op::Scope, {Declared, loopBody(S.getBody(), Break)});
    Steps.push_back(B.make(
        Op::Loop, {Test, B.sequence({Iteration, statement(S.getInc())})}));
  } else {
    if (!T->isArrayType() &&
        !is_contained({Shape::Sequence, Shape::Array, Shape::View}, Kind))
      Steps.push_back(B.make(Op::Escape, Container));
    Steps.push_back(StdClasses.forEach(Container, T, [&](Node Address) {
      const bool Aliases = Element.getType()->isReferenceType();
      ir::Nodes Iteration{
          B.bind(Decls.idOf(&Element),
                 Aliases ? Address : B.temporary(B.load(Address)))};
      if (const auto *Decomposed = dyn_cast<DecompositionDecl>(&Element))
        Iteration.push_back(Decls.decompose(*Decomposed));
      Iteration.push_back(loopBody(S.getBody(), Break));
      return B.make(Op::Scope, Iteration);
    }));
  }
  Steps.push_back(B.label(Break));
  return B.make(Op::Scope, Steps);
}

/// In a template, Clang does not show that such a one is moved from.
static bool isLocalObject(const Expr &Returned) {
  const auto *Named = dyn_cast<DeclRefExpr>(Returned.IgnoreParenImpCasts());
  const auto *Local = Named ? dyn_cast<VarDecl>(Named->getDecl()) : nullptr;
  return Local && Local->hasLocalStorage() &&
         !Local->getType()->isReferenceType() &&
         recordOf(likelyTypeOf(Returned));
}

Node Statements::returnStatement(const ReturnStmt &S) {
  const Expr *Returned = S.getRetValue();
  if (!Returned)
    return B.make(Op::Return);
  if (Current.ReturnsReference)
    return B.make(Op::Return, Exprs.place(*Returned));
  // The object that is returned is the caller's to destroy.
  const bool IsTyped = Returned->getType()->isRecordType();
  if (!IsTyped && !isLocalObject(*Returned))
    return B.make(Op::Return, Exprs.value(*Returned));
  return B.make(Op::Return, B.let(B.make(Op::New), [&](Node Object) {
    return B.sequence({IsTyped
                           ? Ctors.initialise(Object, *Returned)
                           : Ctors.copy(Object, likelyTypeOf(*Returned),
                                        Exprs.place(*Returned), /*Move=*/true),
                       B.move(Object)});
  }));
}

Node Statements::tryStatement(const CXXTryStmt &S) {
  ir::Nodes Parts{statement(S.getTryBlock())};
  for (unsigned I = 0; I != S.getNumHandlers(); ++I)
    Parts.push_back(statement(S.getHandler(I)->getHandlerBlock()));
  return B.make(Op::Try, Parts, ir::Throws);
}

} // namespace gpu_tidy::cxx
