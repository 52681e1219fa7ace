#include "frontend/cxx/lower/Lowering.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

using ir::BinaryOp;
using ir::Op;

Node Expressions::value(const Expr &E) {
  const Result R = expression(E);
  if (!R.IsAddress)
    return R.Code;
  if (E.getType()->isArrayType())
    return B.index(R.Code, B.integer(0));
  const auto Read = at(E.getExprLoc());
  ir::Node *Loaded = B.named(Op::Load, subjectOf(E), R.Code);
  Loaded->Int = widthOf(E.getType(), Context);
  return Loaded;
}

Node Expressions::place(const Expr &E) {
  const Result R = expression(E);
  return R.IsAddress ? R.Code : B.temporary(R.Code);
}

Node Expressions::constant(const Expr &E) {
  Expr::EvalResult Folded;
  if (E.isInstantiationDependent() || E.getType().isNull() ||
      !E.getType()->isIntegralOrEnumerationType() ||
      !E.EvaluateAsInt(Folded, Context))
    return nullptr;
  return B.integer(Folded.Val.getInt().extOrTrunc(64).getSExtValue());
}

/// What depends on a template's parameters alone is unknown, but the same
/// wherever it is written.
Node Expressions::dependentConstant(const Expr &E) {
  if (const Node Folded = constant(E))
    return Folded;
  std::string Text;
  raw_string_ostream OS(Text);
  E.printPretty(OS, nullptr, Context.getPrintingPolicy());
  return B.named(Op::Library, Unit.save(Text), {}, ir::Repeatable);
}

Result Expressions::expression(const Expr &E) {
  if (const auto Macro = Macros.owner(E.getBeginLoc())) {
    const auto Last = Macros.owner(E.getEndLoc());
    if (Macro->Does == FrameworkMacro::Generates && Last &&
        Last->Expansion == Macro->Expansion)
      return {Asserts.generate(E, *Macro)};
  }
  const auto Here =
      at(isa<CallExpr, RecoveryExpr>(E) ? E.getBeginLoc() : E.getExprLoc());
  return plainExpression(E);
}

Result Expressions::plainExpression(const Expr &E) {
  if (const auto *Cast = dyn_cast<CastExpr>(&E))
    return conversion(*Cast);
  if (const auto *Called = dyn_cast<CallExpr>(&E))
    return Calls.call(*Called);
  if (const auto *Operator = dyn_cast<BinaryOperator>(&E))
    return binary(*Operator);
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(&E))
    return conditional(*Choice);
  if (isa<CXXConstructExpr, InitListExpr, CXXParenListInitExpr,
          CXXBindTemporaryExpr, CXXUnresolvedConstructExpr, CompoundLiteralExpr,
          CXXStdInitializerListExpr>(E))
    return address(Ctors.materialise(E));

  switch (E.getStmtClass()) {
  case Stmt::DeclRefExprClass: {
    const ValueDecl &D = *cast<DeclRefExpr>(E).getDecl();
    const auto *Variable = dyn_cast<VarDecl>(&D);
    if (Variable && Variable->getType().isConstQualified() &&
        !isa<ParmVarDecl>(D))
      if (const Node Folded = constant(E))
        return {Folded};
    return reference(D);
  }
  case Stmt::MemberExprClass: {
    const auto &Access = cast<MemberExpr>(E);
    return member(objectOf(Access.getBase(), Access.isArrow()),
                  *Access.getMemberDecl());
  }
  case Stmt::CXXDependentScopeMemberExprClass: {
    const auto &Access = cast<CXXDependentScopeMemberExpr>(E);
    return address(
        B.field(objectOf(Access.isImplicitAccess() ? nullptr : Access.getBase(),
                         Access.isArrow()),
                Access.getMember().getAsString()));
  }
  case Stmt::UnresolvedLookupExprClass: {
    const auto &Lookup = cast<UnresolvedLookupExpr>(E);
    if (const Node Modelled =
            Calls.apiNamed(Lookup.getName().getAsString(), nullptr))
      return {Modelled};
    const FunctionDecl *Only = Lookup.getNumDecls() == 1
                                   ? Lookup.decls_begin()->getAsFunction()
                                   : nullptr;
    return Only ? reference(*Only) : Result{dependentConstant(E)};
  }
  case Stmt::DependentScopeDeclRefExprClass:
  case Stmt::ConceptSpecializationExprClass:
  case Stmt::TypeTraitExprClass:
  case Stmt::SizeOfPackExprClass:
  case Stmt::UnaryExprOrTypeTraitExprClass:
    return {dependentConstant(E)};
  case Stmt::ArraySubscriptExprClass: {
    const auto &Subscript = cast<ArraySubscriptExpr>(E);
    return subscript(E, *Subscript.getLHS(), *Subscript.getRHS());
  }
  case Stmt::UnaryOperatorClass:
    return unary(cast<UnaryOperator>(E));
  case Stmt::CXXThisExprClass:
    return {B.variable(ir::ThisVariable)};
  case Stmt::StringLiteralClass: {
    const auto &Text = cast<clang::StringLiteral>(E);
    return {Text.getCharByteWidth() == 1 ? B.string(Text.getString())
                                         : B.unknown()};
  }
  // Floating point is not computed, but equal expressions are equal.
  case Stmt::FloatingLiteralClass:
    return {B.named(Op::Library, Macros.textAt(E.getExprLoc()), {},
                    ir::Repeatable)};
  case Stmt::CXXNullPtrLiteralExprClass:
  case Stmt::GNUNullExprClass:
    return {B.integer(0)};
  case Stmt::CXXScalarValueInitExprClass:
  case Stmt::ImplicitValueInitExprClass:
    return {Ctors.blank(Op::Zero, E.getType())};
  case Stmt::LambdaExprClass:
    return {Decls.lambda(cast<LambdaExpr>(E))};
  case Stmt::CXXNewExprClass:
    return {Ctors.allocate(cast<CXXNewExpr>(E))};
  case Stmt::CXXDeleteExprClass: {
    const auto &Delete = cast<CXXDeleteExpr>(E);
    const Node Pointer = value(*Delete.getArgument());
    if (Delete.getArgument()->isTypeDependent() ||
        (Delete.isArrayForm() &&
         Dtors.needsDestroying(Delete.getDestroyedType())))
      return {B.make(Op::Escape, Pointer)};
    return {Dtors.deleteObject(Pointer, Delete.getDestroyedType())};
  }
  case Stmt::CXXThrowExprClass:
    return {B.make(Op::Throw)};
  case Stmt::StmtExprClass: {
    const CompoundStmt &Block = *cast<StmtExpr>(E).getSubStmt();
    ir::Nodes Steps;
    for (const Stmt *Step : Block.body())
      Steps.push_back(Step == Block.body_back() && isa<Expr>(Step)
                          ? value(*cast<Expr>(Step))
                          : Stmts.statement(Step));
    return {B.make(Op::Scope, Steps)};
  }
  case Stmt::ExprWithCleanupsClass: {
    const Expr &Inner = *cast<FullExpr>(E).getSubExpr();
    return E.isGLValue() ? address(B.make(Op::Scope, place(Inner)))
                         : Result{B.make(Op::Scope, value(Inner))};
  }
  case Stmt::MaterializeTemporaryExprClass:
    return address(place(*cast<MaterializeTemporaryExpr>(E).getSubExpr()));
  case Stmt::PackExpansionExprClass:
    return Links.beingRead()
               ? expression(*cast<PackExpansionExpr>(E).getPattern())
               : Result{giveUp(E)};
  case Stmt::ParenExprClass:
    return expression(*cast<ParenExpr>(E).getSubExpr());
  case Stmt::ConstantExprClass:
    if (const Node Folded = constant(E))
      return {Folded};
    return expression(*cast<FullExpr>(E).getSubExpr());
  case Stmt::SubstNonTypeTemplateParmExprClass:
    return expression(*cast<SubstNonTypeTemplateParmExpr>(E).getReplacement());
  case Stmt::CXXDefaultArgExprClass:
    return expression(*cast<CXXDefaultArgExpr>(E).getExpr());
  case Stmt::CXXDefaultInitExprClass:
    return expression(*cast<CXXDefaultInitExpr>(E).getExpr());
  case Stmt::CXXRewrittenBinaryOperatorClass:
    return expression(*cast<CXXRewrittenBinaryOperator>(E).getSemanticForm());
  case Stmt::OpaqueValueExprClass:
    if (const Expr *Source = cast<OpaqueValueExpr>(E).getSourceExpr())
      return expression(*Source);
    return {B.unknown()};
  case Stmt::ParenListExprClass:
    return {giveUp(E)};
  case Stmt::RecoveryExprClass:
    return recover(cast<RecoveryExpr>(E));
  case Stmt::CXXNoexceptExprClass:
  case Stmt::CXXTypeidExprClass: {
    const Node Folded = constant(E);
    return {Folded ? Folded : B.unknown()};
  }
  default: {
    const Node Folded = constant(E);
    return {Folded ? Folded : giveUp(E)};
  }
  }
}

Result Expressions::subscript(const Expr &E, const Expr &Base,
                              const Expr &Key) {
  if (const auto Modelled = Links.operation(E, OO_Subscript, {&Base, &Key}))
    return *Modelled;
  Call C;
  C.Whole = &E;
  C.Name = subjectOf(Base);
  C.ObjectType = Base.isTypeDependent() ? likelyTypeOf(Base) : Base.getType();
  C.Arguments.push_back(&Key);
  if (isUnknown(C.ObjectType))
    return address(B.let(place(Base), [&](Node Object) {
      C.Object = Object;
      const Node First = B.named(Op::Load, C.Name, Object);
      const Node Element = B.binary(BinaryOp::Add, First, value(Key));
      return Links.dispatch(C, "operator[]", address(Element)).Code;
    }));
  const bool IsContainer = recordOf(C.ObjectType) != nullptr;
  const Node First = IsContainer ? place(Base) : value(Base);
  const Node Index = value(Key);
  return address(
      IsContainer && shapeOf(C.ObjectType) != Shape::Own
          ? B.index(First, Index)
          : B.binary(BinaryOp::Add, IsContainer ? B.unknown() : First, Index));
}

Node Expressions::giveUp(const Stmt &S) {
  ir::Nodes Steps;
  for (const Stmt *Child : S.children()) {
    const auto *E = dyn_cast_if_present<Expr>(Child);
    Steps.push_back(E ? B.make(Op::Escape, value(*E)) : Stmts.statement(Child));
  }
  Steps.push_back(B.unknown());
  return B.sequence(Steps);
}

Result Expressions::reference(const ValueDecl &D) {
  if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(&D)) {
    ir::Node *Number =
        B.integer(Enumerator->getInitVal().extOrTrunc(64).getSExtValue());
    if (Number->Int != 0 && isStatus(D.getType()))
      Number->Flags = ir::ErrorCode;
    return {Enumerator->getDeclContext()->isDependentContext() ? B.unknown()
                                                               : Number};
  }
  if (const auto *F = dyn_cast<FunctionDecl>(&D)) {
    const Node Modelled = Calls.apiNamed(nameOf(*F), F);
    // The model knows an API function that has no row by its name.
    if (!Modelled && Calls.isVendorFunction(nameOf(*F), F))
      return {B.string(nameOf(*F))};
    return {Modelled ? Modelled : B.function(Decls.function(*F))};
  }
  if (const auto *Part = dyn_cast<BindingDecl>(&D); Part && Part->getBinding())
    return expression(*Part->getBinding());
  const auto *Variable = dyn_cast<VarDecl>(&D);
  if (Variable && !Variable->hasGlobalStorage())
    return address(Decls.variable(D));
  if (Variable)
    return address(B.global(Decls.global(*Variable)));
  if (isa<FieldDecl>(D))
    return member(B.variable(ir::ThisVariable), D);
  // A template parameter is unknown, but the same wherever it is named.
  return {B.named(Op::Library, nameOf(D), {}, ir::Repeatable)};
}

Node Expressions::objectOf(const Expr *Base, bool IsArrow) {
  if (!Base)
    return B.variable(ir::ThisVariable);
  return IsArrow ? value(*Base) : place(*Base);
}

Result Expressions::member(Node Object, const ValueDecl &Member) {
  const auto *Field = dyn_cast<FieldDecl>(&Member);
  if (!Field)
    return reference(Member);
  if (Field->isAnonymousStructOrUnion())
    return address(Object);
  if (Field->getParent()->isUnion())
    return address(B.field(Object, "$union"));
  const Node Slot = B.field(Object, cellOf(*Field));
  return address(Field->getType()->isReferenceType() ? B.load(Slot) : Slot);
}

Result Expressions::conversion(const CastExpr &E) {
  const Expr &From = *E.getSubExpr();
  switch (E.getCastKind()) {
  case CK_ToVoid:
    return {Stmts.discard(From)};
  case CK_LValueToRValue:
  case CK_ArrayToPointerDecay:
    return {value(From)};
  case CK_IntegralToBoolean:
  case CK_PointerToBoolean:
    return {B.truth(value(From))};
  case CK_IntegralCast:
    return {From.getType()->isBooleanType() ? B.truth(value(From))
                                            : value(From)};
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
  case CK_FloatingToBoolean:
    return {B.named(Op::Library, E.getCastKindName(), B.argument(value(From)),
                    ir::Repeatable)};
  case CK_Dependent:
    return E.isGLValue() ? expression(From) : Result{value(From)};
  default:
    return expression(From);
  }
}

Result Expressions::step(Node Place, bool Up, bool Postfix) {
  const Node Code = B.let(Place, [&](Node Counter) {
    return B.let(B.load(Counter), [&](Node Old) {
      const Node Stored =
          B.store(Counter, B.binary(Up ? BinaryOp::Add : BinaryOp::Subtract,
                                    Old, B.integer(1)));
      return Postfix ? B.sequence({Stored, Old}) : Stored;
    });
  });
  return {Code, !Postfix};
}

Result Expressions::unary(const UnaryOperator &E) {
  const Expr &Operand = *E.getSubExpr();
  if (E.isIncrementDecrementOp())
    return step(place(Operand), E.isIncrementOp(), E.isPostfix());
  const auto IsFunction = [](const Expr &Of) {
    return Of.getType()->isFunctionType() ||
           isa<OverloadExpr>(Of.IgnoreParens());
  };
  switch (E.getOpcode()) {
  case UO_AddrOf:
    if (const Node Element = Links.elementAddress(Operand))
      return {Element};
    return {IsFunction(Operand) ? value(Operand) : place(Operand)};
  case UO_Deref:
    return {value(Operand), !IsFunction(E)};
  case UO_LNot:
    return {B.negate(value(Operand))};
  case UO_Minus:
    return {B.binary(BinaryOp::Subtract, B.integer(0), value(Operand))};
  case UO_Not:
    return {B.binary(BinaryOp::Xor, value(Operand), B.integer(-1))};
  default:
    return expression(Operand);
  }
}

Node Expressions::operation(BinaryOperatorKind Kind, Node Left, Node Right,
                            bool Unsigned) {
  const BinaryOp Less = Unsigned ? BinaryOp::UnsignedLess : BinaryOp::Less;
  const auto Greater = [&] {
    return B.let(Left,
                 [&](Node First) { return B.binary(Less, Right, First); });
  };
  const auto Plain = [&](BinaryOp Op) { return B.binary(Op, Left, Right); };
  switch (Kind) {
  case BO_EQ:
    return Plain(BinaryOp::Equal);
  case BO_NE:
    return B.negate(Plain(BinaryOp::Equal));
  case BO_LT:
    return Plain(Less);
  case BO_GE:
    return B.negate(Plain(Less));
  case BO_GT:
    return Greater();
  case BO_LE:
    return B.negate(Greater());
  case BO_LAnd:
    return B.branch(Left, B.truth(Right), B.integer(0));
  case BO_LOr:
    return B.branch(Left, B.integer(1), B.truth(Right));
  case BO_Add:
    return Plain(BinaryOp::Add);
  case BO_Sub:
    return Plain(BinaryOp::Subtract);
  case BO_Mul:
    return Plain(BinaryOp::Multiply);
  case BO_Div:
    return Plain(BinaryOp::Divide);
  case BO_Rem:
    return Plain(BinaryOp::Remainder);
  case BO_And:
    return Plain(BinaryOp::And);
  case BO_Or:
    return Plain(BinaryOp::Or);
  case BO_Xor:
    return Plain(BinaryOp::Xor);
  case BO_Shl:
    return Plain(BinaryOp::ShiftLeft);
  case BO_Shr:
    return Plain(BinaryOp::ShiftRight);
  default:
    return B.sequence({Left, Right, B.unknown()});
  }
}

Result Expressions::assignment(const Expr &Left, const Expr &Right) {
  const SaveAndRestore Named(Current.Initialising,
                             Subject{subjectOf(Left), Left.getExprLoc()});
  // An empty initialiser must reach the model as such, and not as a copy.
  const Expr *Source = Right.IgnoreImplicit()->IgnoreParenCasts();
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(Source))
    Source = Literal->getInitializer();
  const auto *List = dyn_cast<InitListExpr>(Source);
  const auto *Constructed = dyn_cast<CXXConstructExpr>(Source);
  const bool IsEmpty =
      isDescriptor(Left.getType()) &&
      (List ? (List->getSyntacticForm() ? List->getSyntacticForm() : List)
                      ->getNumInits() == 0
            : Constructed && Constructed->getNumArgs() == 0);
  const Node Stored = IsEmpty ? Ctors.blank(Op::Zero, {}) : value(Right);
  // A base shares its cell with the rest of the object, which must survive.
  const CXXRecordDecl *Record = recordOf(Left.getType());
  const bool MayBeBase =
      isa<CallExpr, CastExpr, UnaryOperator>(Left.IgnoreParens());
  if (!Record || !MayBeBase || Record->isUnion() ||
      shapeOf(Left.getType()) != Shape::Own || isDescriptor(Left.getType()))
    return address(B.named(Op::Store, subjectOf(Left), {place(Left), Stored}));
  return address(B.let(B.temporary(Stored), [&](Node From) {
    return B.let(place(Left), [&](Node To) {
      ir::Nodes Steps;
      for (const CXXRecordDecl *Part : lineageOf(*Record))
        for (const FieldDecl *Field : Part->fields())
          Steps.push_back(B.store(B.field(To, cellOf(*Field)),
                                  B.load(B.field(From, cellOf(*Field)))));
      Steps.push_back(To);
      return B.sequence(Steps);
    });
  }));
}

Result Expressions::binary(const BinaryOperator &E) {
  const Expr &Left = *E.getLHS(), &Right = *E.getRHS();
  if (const auto Modelled =
          E.isPtrMemOp()
              ? std::nullopt
              : Links.operation(
                    E, BinaryOperator::getOverloadedOperator(E.getOpcode()),
                    {&Left, &Right}))
    return *Modelled;
  if (E.getOpcode() == BO_Assign)
    return assignment(Left, Right);
  if (E.getOpcode() == BO_Comma) {
    const Node First = Stmts.discard(Left);
    const Result Second = expression(Right);
    return {B.sequence({First, Second.Code}), Second.IsAddress};
  }
  if (E.isPtrMemOp())
    return {giveUp(E)};
  if (E.isCompoundAssignmentOp())
    return address(B.let(place(Left), [&](Node Target) {
      return B.store(
          Target,
          operation(BinaryOperator::getOpForCompoundAssignment(E.getOpcode()),
                    B.named(Op::Load, subjectOf(Left), Target), value(Right)));
    }));
  const Node First = value(Left);
  return {operation(E.getOpcode(), First, value(Right),
                    Left.getType()->isUnsignedIntegerType())};
}

Result Expressions::conditional(const AbstractConditionalOperator &E) {
  if (const auto *Short = dyn_cast<BinaryConditionalOperator>(&E))
    return {B.let(value(*Short->getCommon()), [&](Node First) {
      return B.branch(First, First, value(*E.getFalseExpr()));
    })};
  const Node Test = Stmts.condition(E.getCond());
  const auto Arm = [&](const Expr *Taken) {
    return E.isGLValue() ? place(*Taken) : value(*Taken);
  };
  const Node Then = Arm(E.getTrueExpr());
  return {B.branch(Test, Then, Arm(E.getFalseExpr())), E.isGLValue()};
}

} // namespace gpu_tidy::cxx
