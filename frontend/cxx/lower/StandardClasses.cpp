#include "frontend/cxx/lower/Lowering.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

using ir::Op;

static constexpr llvm::StringLiteral PointerField = "$pointer";
static constexpr llvm::StringLiteral DeleterField = "$deleter";
static constexpr llvm::StringLiteral EngagedField = "$engaged";
static constexpr llvm::StringLiteral IndexField = "$index";
static constexpr llvm::StringLiteral ValueField = "$value";

static bool isOneOf(StringRef Name, std::initializer_list<StringRef> Names) {
  return is_contained(Names, Name);
}

Node StandardClasses::lengthOf(Node Container, QualType T) {
  const std::optional<int64_t> Fixed = fixedLength(T);
  if (Fixed)
    return B.integer(*Fixed);
  return T->isArrayType() ? B.unknown() : B.load(B.size(Container));
}

/// The address of a container's or a view's first element.
Node StandardClasses::firstOf(Node Container, QualType T) {
  return shapeOf(T) == Shape::View ? heldPointer(Container)
                                   : B.index(Container, B.integer(0));
}

Node StandardClasses::constructView(Node Place, ExprList Arguments) {
  const auto Make = [&](Node First, Node Length) {
    return B.sequence({B.store(B.field(Place, PointerField), First),
                       B.store(B.size(Place), Length)});
  };
  const QualType T = Arguments[0]->getType();
  if (Arguments.size() == 2 && Arguments[1]->getType()->isIntegerType())
    return Make(Exprs.value(*Arguments[0]), Exprs.value(*Arguments[1]));
  if (Arguments.size() != 1 ||
      !(T->isArrayType() ||
        is_contained({Shape::Sequence, Shape::Array, Shape::View}, shapeOf(T))))
    return nullptr;
  return B.let(Exprs.place(*Arguments[0]), [&](Node Whole) {
    return Make(firstOf(Whole, T), lengthOf(Whole, T));
  });
}

std::optional<Result> StandardClasses::viewMethod(const Call &C, Node Object) {
  const auto At = [&](Node Offset) {
    return Exprs.operation(BO_Add, heldPointer(Object), Offset);
  };
  if (C.Operator == OO_Subscript)
    return address(At(Exprs.value(*C.Arguments[0])));
  if (isOneOf(C.Name, {"data", "begin", "front"}))
    return Result{heldPointer(Object), C.Name == "front"};
  if (C.Name == "end")
    return Result{At(lengthOf(Object, C.ObjectType))};
  if (C.Name == "size")
    return Result{lengthOf(Object, C.ObjectType)};
  return std::nullopt;
}

Node StandardClasses::forEach(Node Container, QualType T,
                              ir::Builder::Continuation Visit) {
  return B.let(Container, [&](Node Object) {
    return B.let(lengthOf(Object, T), [&](Node Length) {
      return B.forEach(firstOf(Object, T), Length, Visit);
    });
  });
}

Node StandardClasses::tupleElement(Node Object, QualType T, unsigned Position) {
  if (shapeOf(T) == Shape::Pair)
    return B.field(Object, Position == 0 ? "first" : "second");
  return B.index(Object, B.integer(Position));
}

Node StandardClasses::constructSequence(Node Place, QualType T,
                                        ExprList Arguments) {
  const QualType Element = elementType(T);
  const Expr &First = *Arguments[0];
  if (isClassNamed(First.getType(), "initializer_list"))
    return Ctors.initialise(Place, First);
  if (!First.getType()->isIntegerType())
    return nullptr;
  const ExprList Filler = Arguments.drop_front().take_front();
  const bool IsPlain =
      !recordOf(Element) || (Filler.empty() && recordOf(Element)->isTrivial());
  const Node Zero = Filler.empty() ? nullptr : Exprs.constant(*Filler[0]);
  const bool IsZeroed = Filler.empty() || (Zero && Zero->Int == 0) ||
                        Filler[0]->IgnoreImplicit()->getType()->isNullPtrType();
  ir::Nodes Steps{
      B.store(Place, IsZeroed ? Ctors.blank(Op::Zero, Element) : B.unknown()),
      B.store(B.size(Place), Exprs.value(First))};
  if (!IsPlain)
    Steps.push_back(forEach(Place, T, [&](Node Slot) {
      return Ctors.construct(Slot, Element, Filler);
    }));
  return B.sequence(Steps);
}

Node StandardClasses::constructPointer(Node Place, ExprList Arguments) {
  const Expr &First = *Arguments[0];
  if (shapeOf(First.getType()) == Shape::Pointer)
    return Ctors.copy(Place, First.getType(), Exprs.place(First),
                      !First.isLValue());
  return B.sequence(
      {B.store(B.field(Place, PointerField), Exprs.value(First)),
       B.store(B.field(Place, DeleterField),
               Arguments.size() > 1 ? StdFunctions.callable(*Arguments[1])
                                    : B.integer(0))});
}

Node StandardClasses::heldPointer(Node Owner) {
  return B.load(B.field(Owner, PointerField));
}

/// The value that std::make_unique or std::make_shared returns.
Node StandardClasses::makePointer(QualType T, ExprList Arguments) {
  const QualType Element = elementType(T);
  return B.let(B.make(Op::New), [&](Node Object) {
    return B.let(B.temporary(B.integer(0)), [&](Node Owner) {
      const bool IsArray = !Element.isNull() && Element->isArrayType();
      return B.sequence(
          {IsArray ? B.store(Object, Ctors.blank(Op::Zero, Element))
                   : Ctors.construct(Object, Element, Arguments),
           B.store(B.field(Owner, PointerField),
                   IsArray ? B.index(Object, B.integer(0)) : Object),
           B.load(Owner)});
    });
  });
}

/// Where \p Wanted is among the alternatives of a std::variant.
static std::optional<int64_t> positionIn(QualType Variant, QualType Wanted) {
  for (unsigned I = 0; !typeArgument(Variant, I).isNull(); ++I)
    if (ASTContext::hasSameUnqualifiedType(typeArgument(Variant, I), Wanted))
      return I;
  return std::nullopt;
}

/// Only std::get is followed, so what is put in also counts as handed on.
Node StandardClasses::constructVariant(Node Place, QualType T,
                                       const Expr &Given) {
  const std::optional<int64_t> Position = positionIn(T, Given.getType());
  if (!Position)
    return nullptr;
  return B.let(Exprs.value(Given), [&](Node Held) {
    return B.sequence(
        {B.make(Op::Escape, Held), B.store(B.field(Place, ValueField), Held),
         B.store(B.field(Place, IndexField), B.integer(*Position))});
  });
}

std::optional<Result> StandardClasses::variantFunction(const Call &C) {
  const Expr &Variant = *C.Arguments[0];
  if (!isClassNamed(Variant.getType(), "variant"))
    return std::nullopt;
  if (C.Name == "get")
    return address(B.field(Exprs.place(Variant), ValueField));
  const TemplateArgumentList *Chosen =
      C.Target->getTemplateSpecializationArgs();
  if (C.Name == "holds_alternative" && Chosen)
    if (const auto Position =
            positionIn(Variant.getType(), Chosen->get(0).getAsType()))
      return Result{Exprs.operation(
          BO_EQ, B.load(B.field(Exprs.place(Variant), IndexField)),
          B.integer(*Position))};
  return std::nullopt;
}

Node StandardClasses::constructStandard(Node Place, QualType T,
                                        ExprList Arguments) {
  const Shape Kind = shapeOf(T);
  if (Arguments.empty() || isClassNamed(Arguments[0]->getType(), "nullopt_t"))
    return B.store(Place, Kind == Shape::Inert ? B.unknown()
                                               : Ctors.blank(Op::Zero, {}));
  Node Known = nullptr;
  switch (Kind) {
  case Shape::Scalar:
    if (Arguments.size() == 1)
      Known = B.store(Place, isClassNamed(T, "reference_wrapper")
                                 ? Exprs.place(*Arguments[0])
                                 : StdFunctions.callable(*Arguments[0]));
    break;
  case Shape::Sequence:
    Known = constructSequence(Place, T, Arguments);
    break;
  case Shape::Pointer:
    Known = constructPointer(Place, Arguments);
    break;
  case Shape::View:
    Known = constructView(Place, Arguments);
    break;
  case Shape::Optional:
    Known = B.sequence(
        {Ctors.construct(B.field(Place, ValueField), elementType(T),
                         Arguments.drop_front(isClassNamed(
                             Arguments[0]->getType(), "in_place_t"))),
         B.store(B.field(Place, EngagedField), B.integer(1))});
    break;
  case Shape::Pair:
  case Shape::Tuple: {
    if (Arguments.size() == 1 && !typeArgument(T, 1).isNull())
      return B.store(Place, Exprs.value(*Arguments[0]));
    ir::Nodes Steps;
    for (const auto [I, Given] : enumerate(Arguments))
      Steps.push_back(Ctors.construct(tupleElement(Place, T, I),
                                      typeArgument(T, I), Given));
    Known = B.sequence(Steps);
    break;
  }
  case Shape::Thread:
    Known = B.make(Op::Thread, StdFunctions.callWith(Arguments));
    break;
  default:
    if (isClassNamed(T, "variant") && Arguments.size() == 1)
      Known = constructVariant(Place, T, *Arguments[0]);
    break;
  }
  if (Known)
    return Known;
  ir::Nodes Steps;
  for (const Expr *Given : Arguments)
    Steps.push_back(Given->getType()->isPointerType() && Kind == Shape::Sequence
                        ? Exprs.value(*Given)
                        : B.make(Op::Escape, Exprs.value(*Given)));
  Steps.push_back(B.store(Place, B.unknown()));
  return B.sequence(Steps);
}

Node StandardClasses::destroyStandard(Node Place, QualType T) {
  const QualType Element = elementType(T);
  switch (shapeOf(T)) {
  case Shape::Sequence:
  case Shape::Array:
    return forEach(Place, T,
                   [&](Node Slot) { return Dtors.destroy(Slot, Element); });
  case Shape::Optional:
    return B.branch(B.load(B.field(Place, EngagedField)),
                    Dtors.destroy(B.field(Place, ValueField), Element));
  case Shape::Pointer:
    break;
  default:
    return B.make(Op::Escape, Place);
  }

  const Node Pointer = heldPointer(Place);
  const Node Deleter = B.load(B.field(Place, DeleterField));
  const QualType DeleterType = typeArgument(T, 1);
  const CXXRecordDecl *Functor = recordOf(DeleterType);
  const Node CallDeleter =
      B.call("", Deleter, B.argument(Pointer, ir::Writable));
  if (Functor && shapeOf(DeleterType) == Shape::Own) {
    const CXXMethodDecl *Operator = callOperatorOf(*Functor);
    return B.branch(Pointer,
                    B.branch(Deleter, CallDeleter,
                             Operator ? Calls.invoke(*Operator, B.make(Op::New),
                                                     B.argument(Pointer))
                                      : B.make(Op::Escape, Pointer)));
  }
  const bool IsDefault =
      DeleterType.isNull() || isClassNamed(DeleterType, "default_delete");
  if (!IsDefault)
    return B.branch(Pointer, CallDeleter);
  // A shared_ptr calls its deleter even on a null pointer.
  return B.branch(Deleter, CallDeleter, Dtors.deleteObject(Pointer, Element));
}

std::optional<Result> StandardClasses::sequenceMethod(const Call &C,
                                                      Node Object) {
  const QualType T = C.ObjectType, Element = elementType(T);
  const auto Slot = [&](Node Key) { return B.index(Object, Key); };
  const auto Length = [&] { return lengthOf(Object, T); };
  const auto Last = [&] {
    return Exprs.operation(BO_Sub, Length(), B.integer(1));
  };
  const ExprList Given = C.Arguments;
  if ((C.Operator == OO_Subscript || C.Name == "at") && Given.size() == 1)
    return address(Slot(Exprs.value(*Given[0])));
  if (shapeOf(T) == Shape::Map)
    return std::nullopt;
  if (C.Name == "front")
    return address(Slot(B.integer(0)));
  if (isOneOf(C.Name, {"back", "top"}))
    return address(Slot(Last()));
  if (C.Name == "size")
    return Result{Length()};
  if (C.Name == "empty")
    return Result{Exprs.operation(BO_EQ, Length(), B.integer(0))};
  if (isOneOf(C.Name, {"reserve", "shrink_to_fit"}))
    return Result{B.nothing()};
  const bool IsContiguous = shapeOf(T) == Shape::Array ||
                            isClassNamed(T, "vector") ||
                            isClassNamed(T, "initializer_list");
  if (IsContiguous && isOneOf(C.Name, {"data", "begin", "cbegin"}))
    return Result{Slot(B.integer(0))};
  if (IsContiguous && isOneOf(C.Name, {"end", "cend"}))
    return Result{Slot(Length())};
  if (isOneOf(C.Name, {"push_back", "emplace_back", "push"}) ||
      (C.Name == "insert" && Given.size() == 1))
    return address(B.let(B.append(Object), [&](Node Added) {
      return B.sequence({Ctors.construct(Added, Element, Given), Added});
    }));
  if (isOneOf(C.Name, {"pop_back", "pop"}))
    return Result{B.sequence({Dtors.destroy(Slot(Last()), Element),
                              B.store(B.size(Object), Last())})};
  if (C.Name == "clear")
    return Result{
        B.sequence({Dtors.destroy(Object, T), B.store(Object, B.integer(0))})};
  if (C.Name == "resize" && Given.size() == 1 &&
      !Dtors.needsDestroying(Element))
    return Result{B.store(B.size(Object), Exprs.value(*Given[0]))};
  return std::nullopt;
}

std::optional<Result> StandardClasses::pointerMethod(const Call &C,
                                                     Node Object) {
  const Node Slot = B.field(Object, PointerField);
  if (C.Operator == OO_Star)
    return address(B.load(Slot));
  if (C.Operator == OO_Subscript)
    return address(
        Exprs.operation(BO_Add, B.load(Slot), Exprs.value(*C.Arguments[0])));
  if (C.Operator == OO_Arrow || C.Name == "get" ||
      isa_and_present<CXXConversionDecl>(C.Target))
    return Result{B.load(Slot)};
  if (C.Name == "release")
    return Result{B.let(B.load(Slot), [&](Node Held) {
      return B.sequence({B.store(Slot, B.integer(0)), Held});
    })};
  if (C.Name != "reset")
    return std::nullopt;
  if (C.Arguments.size() == 2)
    return Result{B.sequence({Dtors.destroy(Object, C.ObjectType),
                              constructPointer(Object, C.Arguments)})};
  const bool Empties =
      C.Arguments.empty() || isa<CXXDefaultArgExpr>(C.Arguments[0]);
  return Result{B.let(Empties ? B.integer(0) : Exprs.value(*C.Arguments[0]),
                      [&](Node Next) {
                        return B.sequence({Dtors.destroy(Object, C.ObjectType),
                                           B.store(Slot, Next)});
                      })};
}

std::optional<Result> StandardClasses::optionalMethod(const Call &C,
                                                      Node Object) {
  const Node Held = B.field(Object, ValueField);
  const Node Engaged = B.field(Object, EngagedField);
  if (C.Operator == OO_Star || C.Name == "value")
    return address(Held);
  if (C.Operator == OO_Arrow)
    return Result{Held};
  if (C.Name == "has_value" || isa_and_present<CXXConversionDecl>(C.Target))
    return Result{B.load(Engaged)};
  if (C.Name == "reset")
    return Result{B.sequence(
        {Dtors.destroy(Object, C.ObjectType), B.store(Engaged, B.integer(0))})};
  if (C.Name == "emplace")
    return address(B.sequence(
        {Dtors.destroy(Object, C.ObjectType),
         Ctors.construct(Held, elementType(C.ObjectType), C.Arguments),
         B.store(Engaged, B.integer(1)), Held}));
  return std::nullopt;
}

std::optional<Result> StandardClasses::scalarMethod(const Call &C,
                                                    Node Object) {
  const bool IsReference = isClassNamed(C.ObjectType, "reference_wrapper");
  const bool Converts = isa_and_present<CXXConversionDecl>(C.Target);
  if (C.Operator == OO_Call) {
    Call Through = C;
    Through.Target = nullptr;
    const unsigned Flags = Calls.callFlags(C);
    return Result{B.call(C.Name, Decls.asInstance(B.load(Object), C.Target),
                         Calls.arguments(Through), Flags),
                  (Flags & ir::ByReference) != 0};
  }
  if (Converts || isOneOf(C.Name, {"c_str", "load", "get", "base"}))
    return Result{B.load(Object), IsReference};
  if (isClassNamed(C.ObjectType, "basic_string")) {
    // Used like this, it is a buffer and no longer a name.
    if (C.Operator == OO_Subscript || C.Name == "at")
      return address(B.index(Object, Exprs.value(*C.Arguments[0])));
    if (C.Name == "data" && C.Target &&
        !cast<CXXMethodDecl>(C.Target)->isConst())
      return Result{B.index(Object, B.integer(0))};
    return std::nullopt;
  }
  switch (C.Operator) {
  case OO_Star:
    return address(B.load(Object));
  case OO_Arrow:
    return Result{B.load(Object)};
  case OO_PlusPlus:
  case OO_MinusMinus:
    return Exprs.step(Object, C.Operator == OO_PlusPlus, !C.Arguments.empty());
  case OO_Plus:
  case OO_Minus:
    return Result{Exprs.operation(C.Operator == OO_Plus ? BO_Add : BO_Sub,
                                  B.load(Object),
                                  Exprs.value(*C.Arguments[0]))};
  default:
    return std::nullopt;
  }
}

Node StandardClasses::print(const Call &C) {
  ir::Nodes Steps;
  for (const Expr *Printed : C.Arguments)
    Steps.push_back(Exprs.value(*Printed));
  Steps.push_back(C.Object);
  return B.sequence(Steps);
}

Result StandardClasses::standardMethod(const Call &C) {
  if (C.Operator == OO_Equal && shapeOf(C.ObjectType) != Shape::Inert) {
    // What is assigned through std::tie is not followed.
    const QualType First = typeArgument(C.ObjectType, 0);
    if (First.isNull() || !First->isReferenceType())
      return address(Ctors.assign(C.Object, C.ObjectType, *C.Arguments[0]));
  }
  bool IsAddress = false;
  const Node Code = B.let(C.Object, [&](Node Object) -> Node {
    Call Bound = C;
    Bound.Object = Object;
    // An operator's call is named after its object, which names no method.
    if (C.Operator != OO_None && C.Operator != OO_Call)
      Bound.Name = "";
    std::optional<Result> Known;
    const Shape Kind = shapeOf(C.ObjectType);
    if (Kind == Shape::Sequence || Kind == Shape::Array || Kind == Shape::Map)
      Known = sequenceMethod(Bound, Object);
    else if (Kind == Shape::Pointer)
      Known = pointerMethod(Bound, Object);
    else if (Kind == Shape::Optional)
      Known = optionalMethod(Bound, Object);
    else if (Kind == Shape::View)
      Known = viewMethod(Bound, Object);
    else if (Kind == Shape::Thread)
      Known = {B.unknown()};
    else if (Kind == Shape::Scalar)
      Known = scalarMethod(Bound, Object);
    if (Known) {
      IsAddress = Known->IsAddress;
      return Known->Code;
    }
    if (C.Name == "write" && C.Arguments.size() == 2)
      return B.sequence({B.named(Op::Load, subjectOf(*C.Arguments[0]),
                                 Exprs.value(*C.Arguments[0])),
                         Exprs.value(*C.Arguments[1]), Object});
    // A container that is not followed takes over what is put into it.
    ir::Nodes Steps;
    const bool Stores = Kind != Shape::Scalar && C.Operator != OO_LessLess;
    if (!Stores)
      return C.Operator == OO_LessLess ? print(Bound) : Calls.library(Bound);
    for (const Expr *Given : C.Arguments)
      Steps.push_back(Given->isLValue() && !Given->getType().isConstQualified()
                          ? B.make(Op::Escape, Exprs.place(*Given))
                          : B.make(Op::Escape, Exprs.value(*Given)));
    Bound.Arguments.clear();
    Bound.Target = nullptr;
    const auto *Method = dyn_cast_if_present<CXXMethodDecl>(C.Target);
    const bool Inspects = Method && Method->isConst() &&
                          !C.Whole->isGLValue() &&
                          C.Whole->getType()->isArithmeticType();
    Steps.push_back(Inspects ? B.unknown() : Calls.library(Bound));
    return B.sequence(Steps);
  });
  return {Code, IsAddress};
}

} // namespace gpu_tidy::cxx
