#include "frontend/cxx/lower/Kernels.h"
#include "frontend/cxx/lower/Lowering.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

using ir::Op;

bool Declarations::isFollowedLibrary(const Decl &D) const {
  const Model *Library = modelOf(D);
  return Links.beingRead() || (Library && Library->IsFollowed);
}

bool Declarations::isVisible(const Decl &D) const {
  return isFollowedLibrary(D) ||
         (!Sources.isInSystemHeader(Sources.getExpansionLoc(D.getLocation())) &&
          !isStandard(D) && !isFramework(D) && !Links.isInLibrary(D));
}

const FunctionDecl *Declarations::definitionOf(const FunctionDecl &F) {
  const FunctionDecl *Definition = nullptr;
  if (F.getBody(Definition))
    return Definition;
  // An instantiation that failed, or that nothing asked for, has a pattern.
  const FunctionDecl *Pattern = F.getTemplateInstantiationPattern();
  return Pattern && Pattern->getBody(Definition) ? Definition : nullptr;
}

void Declarations::addParameters(ir::Function &Into, const FunctionDecl &F) {
  for (const ParmVarDecl *Parameter : F.parameters()) {
    // The caller makes and destroys an object that is passed by value.
    const QualType T = Parameter->getType();
    if (!Parameter->isParameterPack() || Links.beingRead())
      Into.Parameters.push_back(
          {idOf(Parameter), T->isReferenceType() || T->isRecordType(),
           F.hasAttr<CUDAGlobalAttr>() && mayWrite(F, *Parameter)});
  }
}

ir::Function &Declarations::addFunction(const NamedDecl &For) {
  ir::Function &New = Unit.addFunction();
  New.Name = nameOf(For);
  New.InHeader = Options.IsHeader || !inMainFile(For);
  New.Opaque = isFollowedLibrary(For) && !inMainFile(For);
  New.IsModel = Links.beingRead() != nullptr;
  if (const auto *F = dyn_cast<FunctionDecl>(&For)) {
    New.ReturnsValue = !F->getReturnType()->isVoidType();
    New.ReturnsReference = F->getReturnType()->isReferenceType();
  }
  return New;
}

ir::Function &Declarations::function(const FunctionDecl &F) {
  const FunctionDecl *Definition = isVisible(F) ? definitionOf(F) : nullptr;
  const FunctionDecl &Described = Definition ? *Definition : F;
  if (ir::Function *Known = Functions.lookup(Described.getCanonicalDecl()))
    return *Known;
  ir::Function &New = addFunction(Described);
  Functions[Described.getCanonicalDecl()] = &New;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Described);
      Method && Method->isInstance()) {
    New.Parameters.push_back({ir::ThisVariable, true, false});
    New.Owner = &classOf(*Method->getParent());
  }
  addParameters(New, Described);
  New.OrdersItself = F.hasAttr<CUDAGlobalAttr>() && ordersItself(Described);
  New.UsesAtomics = F.hasAttr<CUDAGlobalAttr>() && usesAtomics(Described);
  if (Definition && !F.hasAttr<CUDAGlobalAttr>())
    Undefined.emplace_back(&New, Definition);
  else if (!Definition && isVisible(F))
    Bodiless.emplace_back(&F, &New);
  return New;
}

void Declarations::define(ir::Function &Into, const FunctionDecl &F) {
  const SaveAndRestore InBody(Current, Body(Into));
  const auto Statement = within({}, F.getLocation());
  ir::Nodes Steps;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&F))
    Steps.push_back(
        Ctors.constructMembers(*Constructor->getParent(), Constructor));
  Steps.push_back(Stmts.statement(F.getBody()));
  Into.Body = B.make(Op::Scope, Steps);
  Into.End = Places.locate(F.getBody()->getEndLoc());
  Extents.emplace_back(SourceRange(F.getBeginLoc(), F.getBody()->getEndLoc()),
                       &Into);
}

void Declarations::defineAll() {
  while (!Undefined.empty()) {
    const auto [Into, Definition] = Undefined.back();
    Undefined.pop_back();
    define(*Into, *Definition);
  }
}

std::string Declarations::overrideKey(const CXXMethodDecl &Method) {
  if (isa<CXXDestructorDecl>(Method))
    return "~";
  std::string Key = Method.getNameAsString();
  for (const ParmVarDecl *Parameter : Method.parameters())
    Key += "/" + Parameter->getType()
                     .getCanonicalType()
                     .getUnqualifiedType()
                     .getAsString();
  return Key;
}

ir::Class &Declarations::classOf(const CXXRecordDecl &Record) {
  if (ir::Class *Known = Classes.lookup(&Record))
    return *Known;
  ir::Class &New = Unit.addClass();
  Classes[&Record] = &New;
  if (Links.beingRead())
    New.Name = Unit.save(symbolNameOf(Record));
  if (!Record.hasDefinition() || !isVisible(Record) ||
      !(Record.isPolymorphic() || Record.hasAnyDependentBases()))
    return New;
  New.Overriders["~"] = &Dtors.destructorOf(Record);
  for (const CXXRecordDecl *Class : lineageOf(Record))
    for (const CXXMethodDecl *Method : Class->methods())
      if ((Method->isVirtual() || Method->hasAttr<OverrideAttr>()) &&
          !isFramework(*Method) &&
          !New.Overriders.contains(overrideKey(*Method))) {
        const ir::Function &Overrider = function(*Method);
        New.Overriders[overrideKey(*Method)] = &Overrider;
      }
  return New;
}

void Declarations::addSiblings(const CXXRecordDecl &Record) {
  ir::Class &Class = classOf(Record);
  if (!Class.Methods.empty())
    return;
  Class.Methods.push_back(&Dtors.destructorOf(Record));
  // A derived class may release what this one holds.
  Class.MayHandOn = Roots.isInherited(Record);
  for (const CXXRecordDecl *Part : lineageOf(Record)) {
    for (const CXXMethodDecl *Method : Part->methods()) {
      if (!Method->isUserProvided() || isFramework(*Method))
        continue;
      const QualType Returned = Method->getReturnType();
      Class.MayHandOn |= !definitionOf(*Method) || Returned->isPointerType() ||
                         Returned->isReferenceType();
      if (!isa<CXXDestructorDecl>(Method))
        Class.Methods.push_back(&function(*Method));
    }
  }
}

const ir::Global &Declarations::global(const VarDecl &Variable) {
  if (const ir::Global *Known = Globals.lookup(Variable.getCanonicalDecl()))
    return *Known;
  ir::Global &New = Unit.addGlobal();
  Globals[Variable.getCanonicalDecl()] = &New;
  const QualType T = Variable.getType();
  New.Name = nameOf(Variable);
  New.IsMutable = !T.isConstant(Context);
  New.OwnsContents =
      Variable.isStaticLocal() || Dtors.needsDestroying(T) ||
      (Variable.isExternallyVisible() && !Variable.isStaticDataMember());

  const VarDecl *Definition = nullptr;
  if (!Variable.getAnyInitializer(Definition))
    Definition = Variable.getDefinition() ? Variable.getDefinition()
                                          : Variable.getActingDefinition();
  // Any earlier test may have changed a mutable global, and an initialiser
  // that does work ran before this one.
  const bool IsStable = !New.IsMutable || T->isFunctionPointerType() ||
                        (recordOf(T) && recordOf(T)->isLambda());
  const bool IsKnown =
      containsDescriptor(T) || (IsStable && !Dtors.needsDestroying(T));
  if (isManaged(Variable))
    New.Initialiser =
        B.call("", B.primitive(manageIntrinsic()), B.argument(B.global(New)));
  if (const Node First = Definition && Definition->hasInit()
                             ? Exprs.constant(*Definition->getInit())
                             : nullptr)
    New.Usual = First->Int;
  if (!Definition || !isVisible(*Definition) || !IsKnown)
    return New;
  const SaveAndRestore InBody(Current, Body());
  const auto Statement =
      within(Definition->getSourceRange(), Definition->getLocation());
  New.OwnsContents |= Definition->hasInit();
  New.Initialiser =
      B.make(Op::Scope, initialiseVariable(B.global(New), *Definition));
  return New;
}

ir::VariableId Declarations::idOf(const void *Declaration) {
  ir::VariableId &Id = Ids[Declaration];
  if (Id == 0)
    Id = Unit.addId();
  return Id;
}

Node Declarations::variable(const ValueDecl &Variable) {
  Current.Named.insert(&Variable);
  return B.variable(idOf(&Variable));
}

Node Declarations::initialiseVariable(Node Place, const VarDecl &Variable) {
  const SaveAndRestore Named(Current.Initialising,
                             Subject{nameOf(Variable), Variable.getLocation()});
  const QualType T = Variable.getType();
  const Expr *Init = Variable.getInit();
  if (T->isReferenceType())
    return B.store(Place, Init ? Exprs.value(*Init) : B.unknown());
  if (!Init && recordOf(T) && T->isDependentType())
    return Ctors.construct(Place, T, {});
  const auto *Constructed = dyn_cast_if_present<CXXConstructExpr>(Init);
  const bool Trivially =
      Constructed && Constructed->getNumArgs() == 0 &&
      Constructed->getConstructor()->isTrivial() &&
      !Constructed->requiresZeroInitialization() &&
      !Links.describes(*Constructed->getConstructor()->getParent());
  if (!Init || Trivially)
    return B.store(Place, Variable.isInvalidDecl() || isUnknown(T)
                              ? B.unknown()
                              : Ctors.blank(Variable.hasGlobalStorage()
                                                ? Op::Zero
                                                : Op::Uninitialised,
                                            T));

  // These are constructor arguments that Clang could not match to one.
  const bool IsDirect = Variable.getInitStyle() != VarDecl::CInit;
  if (isa<ParenListExpr>(Init) ||
      (IsDirect && isa<RecoveryExpr, InitListExpr>(Init) &&
       (Init->isTypeDependent() || Init->getType()->isVoidType() ||
        Variable.isInvalidDecl() || isa<RecoveryExpr>(Init)))) {
    return Ctors.construct(Place, Variable.isInvalidDecl() ? QualType() : T,
                           childrenOf(*Init));
  }
  return Ctors.initialise(Place, *Init);
}

Node Declarations::declare(const VarDecl &Variable) {
  const auto Declared = at(Variable.getLocation());
  const QualType T = Variable.getType();
  if (Variable.hasGlobalStorage()) {
    const ir::Global &Static = global(Variable);
    if (Static.Initialiser || !Variable.hasInit())
      return B.global(Static);
    return initialiseVariable(B.global(Static), Variable);
  }

  if (Variable.isInvalidDecl())
    Current.Rejected[nameOf(Variable)] = &Variable;
  else
    Current.Rejected.erase(nameOf(Variable));
  const ir::VariableId Id = idOf(&Variable);
  ir::Nodes Steps;
  if (T->isReferenceType() && Variable.hasInit()) {
    // Its temporaries last as long as it does, so they get no scope here.
    const Expr *Init = Variable.getInit();
    if (const auto *Full = dyn_cast<FullExpr>(Init))
      Init = Full->getSubExpr();
    const SaveAndRestore Named(
        Current.Initialising,
        Subject{nameOf(Variable), Variable.getLocation()});
    Steps.push_back(B.bind(Id, Exprs.place(*Init)));
  } else {
    Steps = {B.bind(Id, B.numbered(Op::New, ir::UntilScopeEnds)),
             initialiseVariable(B.variable(Id), Variable),
             Dtors.destroyLater(B.variable(Id), T)};
    if (const auto *Cleanup = Variable.getAttr<CleanupAttr>())
      Steps.push_back(B.make(
          Op::Defer, B.call(nameOf(*Cleanup->getFunctionDecl()),
                            Exprs.reference(*Cleanup->getFunctionDecl()).Code,
                            B.argument(B.variable(Id), ir::Writable))));
    if (Variable.isInvalidDecl() || isUnknown(T))
      Steps.push_back(B.make(Op::Defer, destroyUnknown(Variable)));
  }
  if (const auto *Decomposed = dyn_cast<DecompositionDecl>(&Variable))
    Steps.push_back(decompose(*Decomposed));
  return B.sequence(Steps);
}

/// Whatever is put into an object of a missing class is in its hands. But where
/// a call gives a bare handle to an `auto`, there is no such object.
Node Declarations::destroyUnknown(const VarDecl &Variable) {
  const Node Place = B.variable(idOf(&Variable));
  const TypeSourceInfo *Written = Variable.getTypeSourceInfo();
  if (!Written || !Written->getType()->getContainedAutoType() ||
      !isa_and_present<CallExpr>(Variable.getInit()))
    return B.make(Op::Escape, Place);
  return B.branch(B.negate(B.numbered(Op::Is, ir::HandleShape, B.move(Place))),
                  B.make(Op::Escape, Place));
}

Node Declarations::decompose(const DecompositionDecl &Whole) {
  ir::Nodes Steps;
  for (const BindingDecl *Part : Whole.bindings()) {
    if (!Part->getBinding())
      return B.make(Op::Escape, B.variable(idOf(&Whole)));
    if (const VarDecl *Holder = Part->getHoldingVar())
      Steps.push_back(declare(*Holder));
  }
  return B.sequence(Steps);
}

static SmallVector<const FunctionDecl *>
instancesOf(const FunctionTemplateDecl *Generic) {
  SmallVector<const FunctionDecl *> Instances;
  if (Generic)
    copy_if(Generic->specializations(), std::back_inserter(Instances),
            [](const FunctionDecl *F) { return F->hasBody(); });
  return Instances;
}

Node Declarations::asInstance(Node Closure, const FunctionDecl *Called) {
  if (!Called || !isLambdaCallOperator(Called) || !Called->hasBody() ||
      instancesOf(Called->getPrimaryTemplate()).size() < 2)
    return Closure;
  ir::Function *&Code = Functions[Called->getCanonicalDecl()];
  if (!Code) {
    Code = &addFunction(*Called);
    Code->Name = "the lambda";
    addParameters(*Code, *Called);
    Undefined.emplace_back(Code, Called);
  }
  ir::Node *Chosen = B.make(Op::Instance, Closure);
  Chosen->Callee = Code;
  return Chosen;
}

Node Declarations::lambda(const LambdaExpr &E) {
  const auto Instances = instancesOf(E.getDependentCallOperator());
  const FunctionDecl *Operator =
      Instances.size() == 1 ? Instances.front() : E.getCallOperator();
  if (!Operator->hasBody())
    return B.unknown();

  ir::Nodes Captures{B.bind(ir::ThisVariable, B.variable(ir::ThisVariable))};
  DenseMap<const ValueDecl *, bool> ByCopy;
  for (const LambdaCapture &Capture : E.captures()) {
    if (!Capture.capturesVariable())
      continue;
    const ValueDecl *Captured = Capture.getCapturedVar();
    ByCopy[Captured] = Capture.getCaptureKind() == LCK_ByCopy;
    if (!E.isInitCapture(&Capture))
      continue;
    // It is destroyed with the enclosing scope, as closures have no lifetime.
    const Node Own = B.variable(idOf(Captured));
    Captures.push_back(B.bind(
        idOf(Captured), B.sequence({declare(*cast<VarDecl>(Captured)), Own})));
  }

  ir::Function &Code = addFunction(*Operator);
  const ir::VariableId FirstInner = Unit.addId();
  Code.Name = "the lambda";
  addParameters(Code, *Operator);
  SetVector<const ValueDecl *> Named;
  {
    const SaveAndRestore InBody(Current, Body(Code));
    Code.Body = Stmts.statement(Operator->getBody());
    Named = std::move(Current.Named);
  }
  Code.End = Places.locate(E.getEndLoc());
  if (inMainFile(*Operator))
    Roots.addLambda(Code);

  // In a template Clang lists no implicit captures, so go by what is named.
  for (const ValueDecl *Outer : Named) {
    const auto *Variable = dyn_cast<VarDecl>(Outer);
    if (idOf(Outer) > FirstInner ||
        (ByCopy.contains(Outer) && Variable && Variable->isInitCapture() &&
         Variable->getDeclContext() == E.getCallOperator()))
      continue;
    const Node Original = variable(*Outer);
    Captures.push_back(B.bind(idOf(Outer), ByCopy.lookup(Outer)
                                               ? B.temporary(B.load(Original))
                                               : Original));
  }
  if (none_of(E.captures(),
              [](const LambdaCapture &C) { return C.capturesThis(); }) &&
      !Operator->isDependentContext())
    Captures.erase(Captures.begin());
  return B.function(Code, Captures);
}

} // namespace gpu_tidy::cxx
