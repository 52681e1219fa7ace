#include "analysis/gpu/Suggestion.h"
#include "frontend/cxx/lower/Lowering.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

using ir::Op;

void CallSites::resolve(Call &C, const OverloadExpr &Candidates) {
  if (const IdentifierInfo *Name = Candidates.getName().getAsIdentifierInfo())
    C.Name = Name->getName();
  SmallVector<const FunctionDecl *> Viable;
  for (const NamedDecl *Candidate : Candidates.decls())
    if (const FunctionDecl *F = Candidate->getUnderlyingDecl()->getAsFunction();
        F && accepts(*F, C.Arguments.size()))
      Viable.push_back(F);
  if (!Viable.empty())
    C.Candidate = Viable.front();
  // A library's overloads are all summarised alike.
  if (Viable.size() == 1 ||
      (!Viable.empty() &&
       none_of(Viable, [&](const auto *F) { return Decls.isVisible(*F); })))
    C.Target = Viable.front();
}

static QualType objectType(QualType Base, bool IsArrow) {
  return IsArrow && !Base.isNull() ? Base->getPointeeType() : Base;
}

Call CallSites::describe(const Expr &Whole, const Expr &Written,
                         ExprList Arguments) {
  Call C;
  C.Whole = &Whole;
  C.Arguments.assign(Arguments);
  const Expr *Callee = Written.IgnoreParenImpCasts();
  const auto SetObject = [&](const Expr *Base, QualType BaseType,
                             bool IsArrow) {
    C.Object = Exprs.objectOf(Base, IsArrow);
    C.ObjectType = objectType(Base ? likelyTypeOf(*Base) : BaseType, IsArrow);
  };

  if (const auto *Reference = dyn_cast<DeclRefExpr>(Callee)) {
    C.Name = nameOf(*Reference->getDecl());
    C.Target = dyn_cast<FunctionDecl>(Reference->getDecl());
  } else if (const auto *Member = dyn_cast<MemberExpr>(Callee)) {
    C.Name = nameOf(*Member->getMemberDecl());
    const auto *Method = dyn_cast<CXXMethodDecl>(Member->getMemberDecl());
    C.Target = Method;
    C.IsVirtual = Method && Method->isVirtual() && !Member->hasQualifier();
    if (Method && Method->isInstance())
      SetObject(Member->getBase(), {}, Member->isArrow());
  } else if (const auto *Overloaded = dyn_cast<UnresolvedMemberExpr>(Callee)) {
    resolve(C, *Overloaded);
    SetObject(Overloaded->isImplicitAccess() ? nullptr : Overloaded->getBase(),
              Overloaded->getBaseType(), Overloaded->isArrow());
  } else if (const auto *Lookup = dyn_cast<OverloadExpr>(Callee)) {
    resolve(C, *Lookup);
  } else if (const auto *Dependent =
                 dyn_cast<CXXDependentScopeMemberExpr>(Callee)) {
    C.Name = Unit.save(Dependent->getMember().getAsString());
    SetObject(Dependent->isImplicitAccess() ? nullptr : Dependent->getBase(),
              Dependent->getBaseType(), Dependent->isArrow());
    const Type *Qualifier =
        Dependent->getQualifier().getKind() == NestedNameSpecifier::Kind::Type
            ? Dependent->getQualifier().getAsType()
            : nullptr;
    if (const CXXRecordDecl *Class =
            recordOf(Qualifier ? QualType(Qualifier, 0) : C.ObjectType))
      C.Target = findMethod(*Class, C.Name, Arguments.size());
  } else if (const auto *Pointer = dyn_cast<BinaryOperator>(Callee);
             Pointer && Pointer->isPtrMemOp()) {
    SetObject(Pointer->getLHS(), {}, Pointer->getOpcode() == BO_PtrMemI);
    C.Callee = Pointer->getRHS();
  } else if (const auto *Broken = dyn_cast<RecoveryExpr>(Callee);
             Broken && childrenOf(*Broken).size() == 1) {
    // A method that Clang did not find, or a function pointer's broken name.
    const Expr *Inner = childrenOf(*Broken).front();
    if (Inner->getEndLoc() == Broken->getEndLoc())
      return describe(Whole, *Inner, Arguments);
    C.Name = Macros.textAt(Broken->getEndLoc());
    SetObject(Inner, {}, Exprs.isBeforeArrow(*Inner));
  } else if (isa<RecoveryExpr, DependentScopeDeclRefExpr>(Callee)) {
    C.Name = Macros.textAt(Callee->getEndLoc());
  }

  const auto *Method = dyn_cast_if_present<CXXMethodDecl>(C.Target);
  if (Method && Method->isStatic())
    C.Object = nullptr;
  else if (Method && !C.Object)
    C.Object = B.variable(ir::ThisVariable);
  if (C.Target)
    C.Operator = C.Target->getOverloadedOperator();
  else if (!C.Object && !isa<OverloadExpr>(Callee))
    C.Callee = &Written;
  return C;
}

Result CallSites::call(const CallExpr &E) {
  const ExprList Arguments(E.getArgs(), E.getNumArgs());
  if (const auto *Kernel = dyn_cast<CUDAKernelCallExpr>(&E)) {
    // After the callee, the grid, the block and the shared memory.
    constexpr unsigned StreamPosition = 4;
    const auto Configuration = childrenOf(*Kernel->getConfig());
    return {launch(*E.getCallee(),
                   Configuration.size() > StreamPosition
                       ? Exprs.value(*Configuration[StreamPosition])
                       : B.integer(0),
                   Arguments)};
  }
  if (isa<CXXPseudoDestructorExpr>(E.getCallee()->IgnoreParens()))
    return {B.nothing()};
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&E);
  if (!E.getDirectCallee())
    if (const auto Modelled =
            Operator ? Links.operation(E, Operator->getOperator(), Arguments)
                     : Links.operation(E, OO_Call, childrenOf(E)))
      return *Modelled;
  if (!Operator)
    return call(describe(E, *E.getCallee(), Arguments));
  if (Operator->getOperator() == OO_Amp && Arguments.size() == 1)
    if (const Node Element = Links.elementAddress(*Arguments[0]))
      return {Element};

  const auto *Method = dyn_cast_if_present<CXXMethodDecl>(E.getDirectCallee());
  if (Method && Operator->getOperator() == OO_Equal && Method->isTrivial() &&
      shapeOf(Arguments[0]->getType()) == Shape::Own)
    return Exprs.assignment(*Arguments[0], *Arguments[1]);
  // In a template, an operator is taken to be the built-in one.
  if (!E.getDirectCallee() && Operator->isInfixBinaryOp()) {
    if (Operator->isAssignmentOp())
      return Operator->getOperator() == OO_Equal
                 ? Exprs.assignment(*Arguments[0], *Arguments[1])
                 : address(
                       B.store(Exprs.place(*Arguments[0]), Exprs.giveUp(E)));
    const Node Left = Exprs.value(*Arguments[0]);
    return {Exprs.operation(
        BinaryOperator::getOverloadedOpcode(Operator->getOperator()), Left,
        Exprs.value(*Arguments[1]))};
  }
  if (!E.getDirectCallee())
    return Operator->getOperator() == OO_Amp
               ? Result{Exprs.place(*Arguments[0])}
           : Operator->getOperator() == OO_Star
               ? address(Exprs.value(*Arguments[0]))
               : Result{Exprs.giveUp(E)};

  Call C;
  C.Whole = &E;
  C.Target = E.getDirectCallee();
  C.Operator = Operator->getOperator();
  C.Arguments.assign(Arguments.drop_front(Method ? 1 : 0));
  if (Method) {
    C.Name = subjectOf(*Arguments[0]);
    C.Object = Exprs.place(*Arguments[0]);
    C.ObjectType = Arguments[0]->IgnoreParenBaseCasts()->getType();
    C.IsVirtual = Method->isVirtual();
  }
  return call(C);
}

/// A base's unseen method knows nothing of the numbers that a derived class
/// adds.
Node CallSites::sparingDerivedFields(const Call &C, Node Object, Node Made) {
  const auto *Method = dyn_cast_if_present<CXXMethodDecl>(C.Target);
  const CXXRecordDecl *Derived = recordOf(C.ObjectType);
  if (!Method || !Object || !Derived || C.IsVirtual ||
      Declarations::definitionOf(*Method))
    return Made;
  const auto Bases = lineageOf(*Method->getParent());
  for (const CXXRecordDecl *Part : lineageOf(*Derived)) {
    for (const FieldDecl *Field : Part->fields()) {
      if (is_contained(Bases, Part) ||
          !Field->getType()->isIntegralOrEnumerationType())
        continue;
      const Node Slot = B.field(Object, cellOf(*Field));
      Made = B.let(B.load(Slot), [&](Node Before) {
        return B.let(Made, [&](Node Answer) {
          return B.sequence({B.store(Slot, Before), Answer});
        });
      });
    }
  }
  return Made;
}

Result CallSites::call(const Call &C) {
  if (const auto Modelled = gpuCall(C))
    return *Modelled;
  if (const auto Known = Asserts.frameworkCall(C))
    return *Known;
  if (C.Object && shapeOf(C.ObjectType) != Shape::Own &&
      !isClassNamed(C.ObjectType, MissingTypeName) && !C.Callee)
    return StdClasses.standardMethod(C);
  if (const auto Modelled = Links.call(C))
    return *Modelled;
  if (const auto Known = systemCall(C))
    return *Known;

  const auto *Method = dyn_cast_if_present<CXXMethodDecl>(C.Target);
  if (Method && C.Operator == OO_Equal && !Method->isUserProvided())
    return address(Ctors.assign(C.Object, C.ObjectType, *C.Arguments[0]));
  if (isa_and_present<CXXDestructorDecl>(Method))
    return {Dtors.destroy(C.Object, C.ObjectType)};
  if (isa_and_present<CXXConversionDecl>(Method) &&
      isClassNamed(C.ObjectType, MissingTypeName))
    return address(C.Object);

  const unsigned Flags = callFlags(C);
  const auto Emit = [&](Node Object) {
    Node Callee = C.Target   ? B.function(Decls.function(*C.Target))
                  : C.Callee ? Exprs.value(*C.Callee)
                             : B.unknown();
    if (C.IsVirtual)
      Callee = B.named(Op::Method, Declarations::overrideKey(*Method),
                       {Object, Callee});
    ir::Nodes Given = arguments(C);
    if (Object)
      Given.insert(Given.begin(), self(Object, !Method || !Method->isConst()));
    const Node Made =
        sparingDerivedFields(C, Object, B.call(C.Name, Callee, Given, Flags));
    Call Bound = C;
    Bound.Object = Object;
    return Object ? Links
                        .dispatch(Bound, C.Name,
                                  {Made, (Flags & ir::ByReference) != 0})
                        .Code
                  : Made;
  };
  return {C.Object ? B.let(C.Object, Emit) : Emit(nullptr),
          (Flags & ir::ByReference) != 0};
}

static bool isStandardHeader(const FunctionDecl &F) {
  const SourceManager &Sources = F.getASTContext().getSourceManager();
  return is_contained(
      {"dirent.h", "fcntl.h", "poll.h", "pthread.h", "semaphore.h", "socket.h",
       "stdio.h", "stdlib.h", "time.h", "unistd.h", "wait.h"},
      sys::path::filename(
          Sources.getFilename(Sources.getExpansionLoc(F.getLocation()))));
}

/// Whether this is a function of the C library, and not another installed one.
static bool isLibc(const FunctionDecl &F) {
  return F.getBuiltinID() != 0 ||
         (F.isExternC() && (F.hasAttr<NoThrowAttr>() ||
                            F.getExceptionSpecType() == EST_BasicNoexcept ||
                            F.getExceptionSpecType() == EST_NoexceptTrue ||
                            isStandardHeader(F)));
}

std::optional<Result> CallSites::systemCall(const Call &C) {
  const bool Ends =
      is_contained({"exit", "_exit", "_Exit", "quick_exit", "abort",
                    "terminate", "__assert_fail", "__builtin_unreachable"},
                   C.Name);
  if (Ends && !C.Object)
    return Result{B.make(Op::Exit, {},
                         C.Name.contains_insensitive("exit") ? 0 : ir::Throws)};
  if (C.Name == "fork" && !C.Object && C.Arguments.empty())
    return Result{B.let(B.unknown(), [&](Node Child) {
      return B.sequence({B.branch(B.negate(Child), B.make(Op::Forked)), Child});
    })};
  // Clang puts a trap before an object that is passed to a variadic function.
  if (C.Name == "__builtin_trap")
    return Result{B.nothing()};
  // The command spells a standard name that its headers lack like this.
  if (!C.Target)
    return C.Name.starts_with("std__") ? std::optional(Result{library(C)})
                                       : std::nullopt;
  if (C.Target->isNoReturn() &&
      !(Decls.isVisible(*C.Target) && Declarations::definitionOf(*C.Target)))
    return Result{B.make(Op::Throw)};
  const bool Prints = C.Operator == OO_LessLess && !C.Arguments.empty() &&
                      isClassNamed(C.Arguments[0]->getType(), "basic_ostream");
  if (Prints || isStandard(*C.Target) || C.Target->getBuiltinID() != 0 ||
      (!Decls.isVisible(*C.Target) && isLibc(*C.Target)))
    return StdFunctions.standardFunction(C);
  return std::nullopt;
}

Node CallSites::argument(const Expr &E, bool ByValue) {
  const SaveAndRestore Unnamed(Current.Initialising, Subject());
  const auto Here = at(E.getExprLoc());
  const QualType T = E.getType();
  const bool IsFunction =
      T->isFunctionType() || isa<OverloadExpr>(E.IgnoreParens());
  const bool ByReference =
      !ByValue && !IsFunction && !isa<clang::StringLiteral>(E) &&
      (E.isGLValue() || T->isRecordType()) &&
      !(T->isArrayType() && E.isGLValue() && isa<DeclRefExpr, MemberExpr>(E));
  const QualType Pointee =
      T->isArrayType() ? elementType(T) : withoutPointer(T);
  const bool PointsToMutable =
      (T->isPointerType() || T->isArrayType()) && !Pointee.isConstQualified();
  const bool IsMutableReference =
      ByReference && E.isGLValue() && !T.isConstQualified();

  unsigned Flags = ByReference ? ir::ByReference : 0;
  if (PointsToMutable || IsMutableReference ||
      (T->isDependentType() && !ByReference))
    Flags |= ir::Writable;
  // A model's names mean nothing to the user.
  ir::Node *Given =
      B.named(Op::Argument, Links.beingRead() ? "" : subjectOf(E),
              ByReference ? Exprs.place(E) : Exprs.value(E), Flags);
  const QualType Written = E.IgnoreParenCasts()->getType();
  if (!ByReference && (Written->isPointerType() || Written->isArrayType()))
    Given->Int = widthOf(Written->isArrayType() ? elementType(Written)
                                                : Written->getPointeeType(),
                         Context);
  return ir::Builder::tracked(Given, descriptorOf(Pointee));
}

ir::Nodes CallSites::arguments(const Call &C, bool ByValue) {
  ir::Nodes Given;
  for (const auto [I, E] : enumerate(C.Arguments)) {
    // Where Clang applied no conversions, the parameter still shows how.
    const bool TakesValue =
        C.Target && I < C.Target->getNumParams() &&
        C.Target->getParamDecl(I)->getType()->isScalarType();
    Given.push_back(argument(*E, ByValue || TakesValue));
  }
  if (C.Target && C.Arguments.size() < C.Target->getNumParams())
    for (const ParmVarDecl *Omitted :
         C.Target->parameters().drop_front(Given.size()))
      if (Omitted->hasDefaultArg() && !Omitted->hasUnparsedDefaultArg())
        Given.push_back(argument(Omitted->hasUninstantiatedDefaultArg()
                                     ? *Omitted->getUninstantiatedDefaultArg()
                                     : *Omitted->getDefaultArg()));
  return Given;
}

Node CallSites::self(Node Object, bool Writable) {
  return B.argument(Object, ir::ByReference | (Writable ? ir::Writable : 0));
}

unsigned CallSites::callFlags(const Call &C) const {
  unsigned Flags = C.Whole->isGLValue() && !C.Whole->isTypeDependent() &&
                           !isa<RecoveryExpr>(C.Whole)
                       ? ir::ByReference
                       : 0;
  if (C.Target && C.Target->getReturnType()->isReferenceType())
    Flags |= ir::ByReference;

  const QualType Returned = C.Whole->getType();
  if (Current.InCondition && !Suggestion::of(C.Name).Waits &&
      !isStatus(Returned) &&
      (Returned->isDependentType() || Returned->isArithmeticType() ||
       Returned->isEnumeralType() || (C.Target && !Decls.isVisible(*C.Target))))
    Flags |= ir::Repeatable;
  if (C.Arguments.empty() && Suggestion::of(C.Name).GivesUsualStream)
    Flags |= ir::Repeatable;
  if (isStatus(Returned))
    Flags |= ir::ReturnsStatus;
  return Flags;
}

Node CallSites::invoke(const FunctionDecl &F, Node Object,
                       ArrayRef<Node> Arguments) {
  ir::Nodes Given(Arguments);
  if (Object)
    Given.insert(Given.begin(), self(Object));
  ir::Node *Made = B.call(nameOf(F), B.function(Decls.function(F)), Given);
  Made->Int = isa<CXXConstructorDecl>(F) ? Constructs : 0;
  return Made;
}

unsigned CallSites::hintsOfLibrary(StringRef Name) {
  if (is_contained({"fill", "fill_n", "iota", "memcpy", "memmove", "memset"},
                   Name))
    return FillsFirst;
  return Name.contains("wait") || is_contained({"acquire", "get", "lock"}, Name)
             ? MayBlock
             : 0;
}

Node CallSites::library(const Call &C, unsigned Flags) {
  ir::Nodes Given = arguments(C);
  const auto *Method = dyn_cast_if_present<CXXMethodDecl>(C.Target);
  if (C.Object)
    Given.insert(Given.begin(), self(C.Object, !Method || !Method->isConst()));
  ir::Node *Made = B.named(Op::Library, C.Name, Given, Flags);
  Made->Int = hintsOfLibrary(C.Name);
  return Made;
}

Node CallSites::unseenConstructor(StringRef Name, ExprList Arguments) {
  ir::Nodes Given;
  for (const Expr *E : Arguments)
    Given.push_back(argument(*E));
  ir::Node *Made = B.call(Name, B.unknown(), Given);
  Made->Int = Constructs;
  return Made;
}

} // namespace gpu_tidy::cxx
