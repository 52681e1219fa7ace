#include "frontend/cxx/lower/Lowering.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

using ir::Op;

Node Construction::blank(Op Kind, QualType T) {
  const auto Here = at(Current.Initialising.Where);
  return ir::Builder::tracked(B.named(Kind, Current.Initialising.Name),
                              descriptorOf(T));
}

/// Looks through what lies between an object and the expression that makes it
/// in place.
static const Expr &madeInPlace(const Expr &Init) {
  const Expr *E = Init.IgnoreParens();
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(E))
    return madeInPlace(*Bound->getSubExpr());
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(E))
    return madeInPlace(*Literal->getInitializer());
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(E))
    return madeInPlace(*Default->getExpr());
  if (const auto *Cast = dyn_cast<CastExpr>(E);
      Cast && E->getType()->isRecordType() && E->isPRValue() &&
      (Cast->getCastKind() != CK_LValueToRValue ||
       isa<CompoundLiteralExpr>(Cast->getSubExpr()->IgnoreParens())))
    return madeInPlace(*Cast->getSubExpr());
  if (const auto *Copy = dyn_cast<CXXConstructExpr>(E);
      Copy && Copy->isElidable())
    if (const auto *Temporary =
            dyn_cast<MaterializeTemporaryExpr>(Copy->getArg(0)))
      return madeInPlace(*Temporary->getSubExpr());
  return *E;
}

Node Construction::initialise(Node Place, const Expr &Init) {
  const Expr &E = madeInPlace(Init);
  if (const auto *Full = dyn_cast<ExprWithCleanups>(&E))
    return B.make(Op::Scope, initialise(Place, *Full->getSubExpr()));
  const auto Here = at(E.getExprLoc());
  if (const auto *Constructed = dyn_cast<CXXConstructExpr>(&E))
    return construct(Place, *Constructed);
  if (const auto *List = dyn_cast<InitListExpr>(&E))
    return initialiseList(Place, *List, /*IsZeroed=*/false);
  if (const auto *List = dyn_cast<CXXParenListInitExpr>(&E))
    return construct(Place, E.getType(), List->getUserSpecifiedInitExprs());
  if (const auto *Named = dyn_cast<CXXUnresolvedConstructExpr>(&E)) {
    const QualType T = Named->getTypeAsWritten();
    if (const Node Modelled =
            Named->isListInitialization()
                ? Links.construct(Place, T, childrenOf(*Named->getArg(0)))
                : nullptr)
      return Modelled;
    return construct(Place, T, to_vector(Named->arguments()));
  }
  if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(&E)) {
    const Expr &Array = *List->getSubExpr();
    return B.sequence(
        {B.store(Place, B.load(Exprs.place(Array))),
         B.store(B.size(Place), StdClasses.lengthOf(Place, Array.getType()))});
  }
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&E);
      Choice && E.getType()->isRecordType()) {
    const Node Test = Stmts.condition(Choice->getCond());
    const Node Then = initialise(Place, *Choice->getTrueExpr());
    return B.branch(Test, Then, initialise(Place, *Choice->getFalseExpr()));
  }
  return B.named(Op::Store, Current.Initialising.Name, {Place, Exprs.value(E)});
}

Node Construction::initialiseList(Node Place, const InitListExpr &Written,
                                  bool IsZeroed) {
  const InitListExpr &List =
      Written.getSemanticForm() ? *Written.getSemanticForm() : Written;
  const QualType T = List.getType();
  const RecordDecl *Record = T->getAsRecordDecl();
  if (T->isVoidType() || T->isDependentType())
    return B.store(Place, List.getNumInits() == 0 ? blank(Op::Zero, {})
                                                  : Exprs.giveUp(List));
  if (List.getNumInits() == 1 && List.getInit(0) &&
      (List.isTransparent() || (!Record && !T->isArrayType())))
    return initialise(Place, *List.getInit(0));

  ir::Nodes Steps;
  if (!IsZeroed)
    Steps.push_back(B.store(Place, blank(Op::Zero, T)));
  const auto Add = [&](Node Part, const Expr *Init) {
    if (!Init || isa<ImplicitValueInitExpr, NoInitExpr>(Init))
      return;
    const auto *Nested = dyn_cast<InitListExpr>(Init);
    Steps.push_back(Nested ? initialiseList(Part, *Nested, /*IsZeroed=*/true)
                           : initialise(Part, *Init));
  };
  if (!Record) {
    // A long table is data, and its elements are as good as unknown.
    constexpr unsigned MostElements = 64;
    if (List.getNumInits() > MostElements && !containsDescriptor(T))
      return B.store(Place, B.unknown());
    for (const auto [I, Init] : enumerate(List.inits()))
      Add(B.index(Place, B.integer(static_cast<int64_t>(I))), Init);
    return B.sequence(Steps);
  }

  ArrayRef<Expr *> Inits = List.inits();
  const auto *Class = dyn_cast<CXXRecordDecl>(Record);
  // Bases, and the array inside a std::array, share the object's own cell.
  size_t Shared = Class ? Class->getNumBases() : 0;
  if (shapeOf(T) == Shape::Array)
    Shared = 1;
  for (; Shared != 0 && !Inits.empty(); --Shared)
    Add(Place, Inits.consume_front());
  for (const FieldDecl *Field : Record->fields()) {
    if (Inits.empty() || Field->isUnnamedBitField() ||
        (Record->isUnion() && Field != List.getInitializedFieldInUnion()))
      continue;
    const Expr *Init = Inits.consume_front();
    if (isa_and_present<CXXDefaultInitExpr>(Init)) {
      if (!isDescriptor(T))
        Steps.push_back(initialiseMember(Place, *Field, nullptr));
    } else if (Init && Field->getType()->isReferenceType()) {
      Steps.push_back(
          B.store(B.field(Place, cellOf(*Field)), Exprs.place(*Init)));
    } else {
      Add(Exprs.member(Place, *Field).Code, Init);
    }
  }
  return B.sequence(Steps);
}

static const Expr *defaultInitialiser(const FieldDecl &Field) {
  if (const Expr *Own = Field.getInClassInitializer())
    return Own;
  // A template's is instantiated only when it is first used.
  const auto *Class = dyn_cast<CXXRecordDecl>(Field.getParent());
  const CXXRecordDecl *Pattern =
      Class ? Class->getTemplateInstantiationPattern() : nullptr;
  if (Pattern && Field.hasInClassInitializer())
    for (const FieldDecl *Original : Pattern->fields())
      if (nameOf(*Original) == nameOf(Field))
        return Original->getInClassInitializer();
  return nullptr;
}

Node Construction::initialiseMember(Node Object, const FieldDecl &Field,
                                    const Expr *Init) {
  const bool IsWritten = Init != nullptr;
  const auto Statement =
      IsWritten ? within(Init->getSourceRange(), Init->getBeginLoc())
                : within(Field.getSourceRange(), Field.getLocation());
  const SaveAndRestore Named(Current.Initialising,
                             Subject{nameOf(Field), IsWritten
                                                        ? Init->getBeginLoc()
                                                        : Field.getLocation()});
  const QualType T = Field.getType();
  const Node Slot = B.field(Object, cellOf(Field));
  if (!Init)
    Init = defaultInitialiser(Field);
  if (Field.isAnonymousStructOrUnion() || (!Init && T->isReferenceType()))
    return B.nothing();
  if (T->isReferenceType()) {
    const auto *Parenthesised = dyn_cast<ParenListExpr>(Init);
    return B.store(
        Slot, Exprs.place(Parenthesised && Parenthesised->getNumExprs() == 1
                              ? *Parenthesised->getExpr(0)
                              : *Init));
  }

  ir::Nodes Steps;
  // The member, and not the zeroed object around it, is the origin.
  if (containsDescriptor(T))
    Steps.push_back(B.store(Slot, B.unknown()));
  const CXXRecordDecl *Class = recordOf(T);
  if (const auto *List = dyn_cast_if_present<ParenListExpr>(Init))
    Steps.push_back(construct(Slot, T, childrenOf(*List)));
  else if (Init && IsWritten)
    Steps.push_back(initialise(Slot, *Init));
  else if (Init)
    Steps.push_back(withThis(Object, [&] {
      return initialise(B.field(B.variable(ir::ThisVariable), cellOf(Field)),
                        *Init);
    }));
  else if (Class && !Class->hasTrivialDefaultConstructor())
    Steps.push_back(construct(Slot, T, {}));
  else if (containsDescriptor(T))
    Steps.push_back(B.store(Slot, blank(Op::Uninitialised, {})));
  return B.sequence(Steps);
}

/// Runs code that names `this` on an object other than the current one.
Node Construction::withThis(Node Object, function_ref<Node()> Lower) {
  ir::Function &Own = Unit.addFunction();
  Own.Parameters.push_back({ir::ThisVariable, true, false});
  Own.Opaque = Current.IsOpaque;
  Own.Body = Lower();
  const SaveAndRestore Nowhere(B.Where, ir::Location());
  return B.call("", B.function(Own), Calls.self(Object, /*Writable=*/false));
}

Node Construction::constructMembers(const CXXRecordDecl &Record,
                                    const CXXConstructorDecl *Constructor) {
  const Node This = B.variable(ir::ThisVariable);
  DenseMap<const Decl *, const Expr *> Written;
  if (Constructor)
    for (const CXXCtorInitializer *Init : Constructor->inits()) {
      if (Init->isDelegatingInitializer())
        return B.sequence(
            {initialise(This, *Init->getInit()),
             Dtors.destroyLater(This, Context.getCanonicalTagType(&Record),
                                ir::Throws)});
      if (Init->isWritten())
        Written[Init->isBaseInitializer() ? static_cast<const Decl *>(recordOf(
                                                {Init->getBaseClass(), 0}))
                                          : Init->getAnyMember()] =
            Init->getInit();
    }

  ir::Nodes Steps;
  for (const CXXBaseSpecifier &Specifier : Record.bases()) {
    const CXXRecordDecl *Base = recordOf(Specifier.getType());
    const Expr *Init = Written.lookup(Base);
    if (const auto *List = dyn_cast_if_present<ParenListExpr>(Init))
      Steps.push_back(construct(This, Specifier.getType(), childrenOf(*List)));
    else if (Init)
      Steps.push_back(initialise(This, *Init));
    else if (Base && shapeOf(Specifier.getType()) == Shape::Own)
      Steps.push_back(constructByDefault(This, *Base));
    Steps.push_back(Dtors.destroyLater(This, Specifier.getType(), ir::Throws));
  }
  if (Links.beingRead()
          ? !isWrapper(Record)
          : Record.isPolymorphic() || Record.hasAnyDependentBases())
    Steps.push_back(B.setClass(This, Decls.classOf(Record)));
  for (const FieldDecl *Field : Record.fields())
    Steps.append({initialiseMember(This, *Field, Written.lookup(Field)),
                  Dtors.destroyLater(B.field(This, cellOf(*Field)),
                                     Field->getType(), ir::Throws)});
  return B.sequence(Steps);
}

const ir::Function &
Construction::implicitConstructorOf(const CXXRecordDecl &Record) {
  ir::Function *Implicit = Constructors.lookup(&Record);
  if (!Implicit) {
    Constructors[&Record] = Implicit = &Dtors.addMethod(Record);
    Implicit->Owner = Links.beingRead() ? &Decls.classOf(Record) : nullptr;
    const SaveAndRestore InBody(Current, Body(*Implicit));
    Implicit->Body = B.make(Op::Scope, constructMembers(Record, nullptr));
  }
  return *Implicit;
}

Node Construction::constructByDefault(Node Place, const CXXRecordDecl &Record) {
  if (const Node Modelled =
          Links.construct(Place, Context.getCanonicalTagType(&Record), {}))
    return Modelled;
  for (const CXXConstructorDecl *Constructor : Record.ctors())
    if (Constructor->isDefaultConstructor() && Constructor->isUserProvided()) {
      Call C;
      C.Target = Constructor;
      return Calls.invoke(*Constructor, Place, Calls.arguments(C));
    }
  if (!Decls.isVisible(Record))
    return B.nothing();
  return B.call(nameOf(Record), B.function(implicitConstructorOf(Record)),
                Calls.self(Place));
}

Node Construction::construct(Node Place, const CXXConstructExpr &E) {
  const CXXConstructorDecl *Constructor = E.getConstructor();
  const QualType T = E.getType();
  Call C;
  C.Arguments.assign(E.arg_begin(), E.arg_end());
  if (const Node Modelled = C.Arguments.empty() && !isDescriptor(T)
                                ? Links.construct(Place, T, {})
                                : nullptr)
    return Modelled;
  if (Constructor->isDefaultConstructor() &&
      (Constructor->isTrivial() || isDescriptor(T)))
    return B.store(
        Place, blank(E.requiresZeroInitialization() || !Constructor->isTrivial()
                         ? Op::Zero
                         : Op::Uninitialised,
                     T));
  if (T->isArrayType())
    return StdClasses.forEach(Place, T, [&](Node Element) {
      return construct(Element, elementType(T), {});
    });
  if (Constructor->isCopyOrMoveConstructor() && !Constructor->isUserProvided())
    return copy(Place, T, Exprs.place(*E.getArg(0)),
                Constructor->isMoveConstructor());
  if (E.getNumArgs() == 1 &&
      recordOf(E.getArg(0)->getType()) == Constructor->getParent() &&
      Links.describes(*Constructor->getParent()))
    return copy(Place, T, Exprs.place(*E.getArg(0)), !E.getArg(0)->isLValue());
  if (shapeOf(T) != Shape::Own) {
    while (!C.Arguments.empty() && isa<CXXDefaultArgExpr>(C.Arguments.back()))
      C.Arguments.pop_back();
    return construct(Place, T, C.Arguments);
  }
  if (const Node Modelled = Links.construct(Place, T, C.Arguments))
    return Modelled;
  if (!Constructor->isUserProvided() && Constructor->isDefaultConstructor())
    return B.sequence({E.requiresZeroInitialization()
                           ? B.store(Place, blank(Op::Zero, {}))
                           : B.nothing(),
                       constructByDefault(Place, *Constructor->getParent())});

  const bool Inherits = Constructor->isInheritingConstructor();
  if (Inherits)
    Constructor = Constructor->getInheritedConstructor().getConstructor();
  C.Target = Constructor;
  // A plain value of an installed library, such as dim3.
  if (!Decls.isVisible(*Constructor) && !Dtors.needsDestroying(T))
    return B.store(Place, Exprs.giveUp(E));
  if (Inherits)
    return B.sequence({Calls.invoke(*Constructor, Place, Calls.arguments(C)),
                       B.setClass(Place, Decls.classOf(*recordOf(T)))});
  return Calls.invoke(*Constructor, Place, Calls.arguments(C));
}

/// Constructs an object for which Clang has not chosen a constructor.
Node Construction::construct(Node Place, QualType T, ExprList Arguments) {
  const CXXRecordDecl *Record = recordOf(T);
  const bool FromOne = Arguments.size() == 1;
  if (isUnknown(T)) {
    if (Arguments.empty() || (FromOne && !T.isNull() && !Record))
      return B.store(Place, FromOne ? Exprs.value(*Arguments[0]) : B.unknown());
    const bool Copies = FromOne && isUnknown(Arguments[0]->getType());
    return B.store(Place, Copies ? Exprs.value(*Arguments[0])
                                 : Calls.unseenConstructor(
                                       Current.Initialising.Name, Arguments));
  }
  if (T->isArrayType() && Arguments.empty())
    return StdClasses.forEach(Place, T, [&](Node Element) {
      return construct(Element, elementType(T), {});
    });
  if (!Record || isDescriptor(T))
    return B.store(Place,
                   FromOne ? Exprs.value(*Arguments[0]) : blank(Op::Zero, T));
  if (FromOne && recordOf(Arguments[0]->isTypeDependent()
                              ? likelyTypeOf(*Arguments[0])
                              : Arguments[0]->getType()) == Record)
    return copy(Place, T, Exprs.place(*Arguments[0]),
                !Arguments[0]->isLValue());
  if (shapeOf(T) != Shape::Own)
    return StdClasses.constructStandard(Place, T, Arguments);
  if (const Node Modelled = Links.construct(Place, T, Arguments))
    return Modelled;
  if (Arguments.empty())
    return B.sequence({B.store(Place, blank(Op::Zero, {})),
                       constructByDefault(Place, *Record)});

  if (Record->isAggregate() && Record->getNumBases() == 0 &&
      !Record->isUnion() && Record->getNumFields() == Arguments.size() &&
      none_of(Arguments, IsaPred<DesignatedInitExpr>)) {
    ir::Nodes Steps;
    for (const auto [Field, Given] : zip(Record->fields(), Arguments))
      Steps.push_back(initialiseMember(Place, *Field, Given));
    return B.sequence(Steps);
  }

  Call C;
  C.Arguments.assign(Arguments);
  unsigned Viable = 0;
  for (const CXXConstructorDecl *Constructor : Record->ctors())
    if (!Constructor->isCopyOrMoveConstructor() &&
        accepts(*Constructor, Arguments.size())) {
      C.Target = Constructor;
      ++Viable;
    }
  return Viable == 1 ? Calls.invoke(*C.Target, Place, Calls.arguments(C))
                     : B.store(Place, Calls.unseenConstructor(nameOf(*Record),
                                                              Arguments));
}

Node Construction::copy(Node Place, QualType T, Node Source, bool Move) {
  const CXXRecordDecl *Record = recordOf(T);
  const Shape Kind = shapeOf(T);
  const bool IsDescribed = Record && Links.describes(*Record);
  if (const ir::Function *Modelled =
          IsDescribed ? Links.special(*Record, Move ? MoverName : CopierName)
                      : nullptr)
    return B.call(nameOf(*Record), B.function(*Modelled),
                  {Calls.self(Place), Calls.self(Source)});
  if (Record && Kind == Shape::Own && !IsDescribed) {
    const CXXConstructorDecl *Chosen = nullptr;
    for (const CXXConstructorDecl *Constructor : Record->ctors())
      if (Constructor->isMoveConstructor()
              ? Move
              : Constructor->isCopyConstructor() && !Chosen)
        Chosen = Constructor;
    if (Chosen && Chosen->isUserProvided())
      return Calls.invoke(*Chosen, Place, Calls.self(Source));
  }
  return B.let(Source, [&](Node From) {
    ir::Nodes Steps{B.store(Place, Move && Kind != Shape::Array && !isUnknown(T)
                                       ? B.move(From)
                                       : B.load(From))};
    if (!Move || !Dtors.needsDestroying(T))
      return B.sequence(Steps);
    if (Kind != Shape::Own || !Record || IsDescribed)
      Steps.push_back(B.store(From, B.integer(0)));
    else
      for (const CXXRecordDecl *Part : lineageOf(*Record))
        for (const FieldDecl *Field : Part->fields())
          if (Dtors.needsDestroying(Field->getType()))
            Steps.push_back(copy(B.field(Place, cellOf(*Field)),
                                 Field->getType(),
                                 B.field(From, cellOf(*Field)), Move));
    return B.sequence(Steps);
  });
}

/// Assignment by a class that does not define its own.
Node Construction::assign(Node Place, QualType T, const Expr &Source) {
  return B.let(Place, [&](Node Target) {
    return B.let(B.make(Op::New), [&](Node Fresh) {
      return B.sequence({construct(Fresh, T, &Source), Dtors.destroy(Target, T),
                         B.store(Target, B.load(Fresh))});
    });
  });
}

Node Construction::materialise(const Expr &E) {
  return B.let(B.make(Op::New), [&](Node Temporary) {
    const Node Init = initialise(Temporary, E);
    const bool IsDestroyed = isa<CXXBindTemporaryExpr>(E);
    return B.sequence(
        {Init,
         IsDestroyed ? Dtors.destroyLater(Temporary, E.getType()) : B.nothing(),
         Temporary});
  });
}

Node Construction::allocate(const CXXNewExpr &E) {
  const QualType T = E.getAllocatedType();
  const Expr *Init = E.getInitializer();
  const bool InPlace = E.getNumPlacementArgs() == 1 &&
                       E.getPlacementArg(0)->getType()->isPointerType();
  return B.let(
      InPlace ? Exprs.value(*E.getPlacementArg(0)) : B.make(Op::New),
      [&](Node Object) {
        const auto *List = dyn_cast_if_present<ParenListExpr>(Init);
        const Node Made = List   ? construct(Object, T, childrenOf(*List))
                          : Init ? initialise(Object, *Init)
                                 : B.store(Object, blank(Op::Uninitialised, T));
        return B.sequence(
            {Made, E.isArray() ? B.index(Object, B.integer(0)) : Object});
      });
}

} // namespace gpu_tidy::cxx
