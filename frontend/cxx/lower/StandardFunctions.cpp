#include "frontend/cxx/lower/Lowering.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

using ir::Op;

/// A function pointer, a lambda or an object with a call operator.
Node StandardFunctions::callable(const Expr &E) {
  const CXXRecordDecl *Functor = recordOf(E.getType());
  const CXXMethodDecl *Operator = Functor && shapeOf(E.getType()) == Shape::Own
                                      ? callOperatorOf(*Functor)
                                      : nullptr;
  if (!Operator || Operator->isStatic())
    return Exprs.value(E);
  ir::Function &Adaptor = Unit.addFunction();
  ir::Nodes Passed;
  for (unsigned I = 0; I != Operator->getNumParams(); ++I) {
    Adaptor.Parameters.push_back({Unit.addId(), true, false});
    Passed.push_back(
        Calls.self(B.variable(Adaptor.Parameters.back().Variable)));
  }
  const Node Object = B.bind(ir::ThisVariable, B.temporary(Exprs.value(E)));
  const SaveAndRestore Nowhere(B.Where, ir::Location());
  Adaptor.Body =
      B.make(Op::Return,
             Calls.invoke(*Operator, B.variable(ir::ThisVariable), Passed));
  return B.function(Adaptor, Object);
}

/// An argument of std::thread or std::bind: a copy, unless it is wrapped.
Node StandardFunctions::forwarded(const Expr &E) {
  if (isClassNamed(E.getType(), "reference_wrapper"))
    return Calls.self(Exprs.value(E));
  return Calls.argument(E, /*ByValue=*/true);
}

Node StandardFunctions::callWith(ExprList CalleeAndArguments) {
  const Node Callee = callable(*CalleeAndArguments.front());
  ir::Nodes Given;
  for (const Expr *E : CalleeAndArguments.drop_front())
    Given.push_back(forwarded(*E));
  return B.call(subjectOf(*CalleeAndArguments.front()), Callee, Given);
}

Node StandardFunctions::bind(ExprList CalleeAndArguments) {
  ir::Function &Bound = Unit.addFunction();
  // What it does is done where it is called.
  Bound.Opaque = true;
  ir::Nodes Captures, Passed;
  const auto Capture = [&](Node Value) {
    const ir::VariableId Id = Unit.addId();
    Captures.push_back(B.bind(Id, Value));
    return B.variable(Id);
  };
  const Node Callee = Capture(callable(*CalleeAndArguments.front()));
  for (const Expr *E : CalleeAndArguments.drop_front()) {
    unsigned Position = 0;
    if (isClassNamed(E->getType(), "_Placeholder") &&
        !subjectOf(*E).drop_front().getAsInteger(10, Position)) {
      while (Bound.Parameters.size() < Position)
        Bound.Parameters.push_back({Unit.addId(), true, false});
      Passed.push_back(
          Calls.self(B.variable(Bound.Parameters[Position - 1].Variable)));
    } else {
      const Node Given = forwarded(*E);
      Passed.push_back(ir::Builder::tracked(
          B.named(Op::Argument, Given->Name, Capture(Given), Given->Flags),
          Given->Tracked));
    }
  }
  Bound.Body = B.make(Op::Return, B.call(subjectOf(*CalleeAndArguments.front()),
                                         Callee, Passed));
  return B.function(Bound, Captures);
}

std::optional<Result> StandardFunctions::invokingFunction(const Call &C) {
  const ExprList Given = C.Arguments;
  if (C.Name == "bind" && isStandard(*C.Target))
    return Result{bind(Given)};
  if (C.Name == "invoke")
    return Result{callWith(Given)};
  if (C.Name == "async")
    return Result{B.make(
        Op::Thread,
        callWith(Given.drop_front(Given[0]->getType()->isEnumeralType())))};
  if (C.Name == "call_once" && Given.size() >= 2)
    return Result{B.make(Op::Escape, callable(*Given[1]))};
  if (C.Name == "pthread_create" && Given.size() == 4)
    return Result{B.sequence(
        {B.make(Op::Thread, callWith(Given.drop_front(2))), B.integer(0)})};
  if (C.Name != "for_each" || Given.size() != 3)
    return std::nullopt;
  return Result{B.let(Exprs.value(*Given[0]), [&](Node First) {
    return B.let(Exprs.operation(BO_Sub, Exprs.value(*Given[1]), First),
                 [&](Node Count) {
                   return B.let(callable(*Given[2]), [&](Node Visit) {
                     return B.forEach(First, Count, [&](Node Element) {
                       return B.call(subjectOf(*Given[2]), Visit,
                                     Calls.self(Element));
                     });
                   });
                 });
  })};
}

std::optional<Result> StandardFunctions::memoryFunction(const Call &C) {
  const ExprList Given = C.Arguments;
  StringRef Name = C.Name;
  Name.consume_front("__builtin_");
  if (is_contained({"malloc", "calloc", "aligned_alloc", "alloca"}, Name))
    return Result{
        B.index(B.temporary(Ctors.blank(
                    Name == "calloc" ? Op::Zero : Op::Uninitialised, {})),
                B.integer(0))};
  if (Name == "free")
    return Result{Dtors.discard(Exprs.value(*Given[0]))};

  // Whole objects are followed through these; raw bytes are not.
  const Expr &Target = *Given[0]->IgnoreParenCasts();
  const QualType T = Target.getType();
  const QualType Pointee =
      T->isArrayType() ? elementType(T) : T->getPointeeType();
  const bool IsObject = !Pointee.isNull() &&
                        (Pointee->isRecordType() || Pointee->isPointerType());
  if (!IsObject || Given.size() < 2)
    return std::nullopt;
  const auto Whole = [&](const Expr &E) {
    return E.getType()->isArrayType() ? Exprs.place(E) : Exprs.value(E);
  };
  const Node Byte = Exprs.constant(*Given[1]);
  if (Name == "bzero" || (Name == "memset" && Byte && Byte->Int == 0)) {
    const SaveAndRestore Named(
        Current.Initialising,
        Subject{subjectOf(Target), C.Whole->getBeginLoc()});
    return Result{B.store(Whole(Target), Ctors.blank(Op::Zero, {}))};
  }
  if (Name == "memcpy" && isDescriptor(Pointee))
    return Result{
        B.store(Whole(Target), B.load(Whole(*Given[1]->IgnoreParenCasts())))};
  return std::nullopt;
}

std::optional<Result> StandardFunctions::utilityFunction(const Call &C) {
  const ExprList Given = C.Arguments;
  const Expr &First = *Given[0];
  const QualType T = First.getType();
  if (Given.size() == 1) {
    if (is_contained({"move", "forward", "move_if_noexcept", "as_const"},
                     C.Name))
      return Exprs.expression(First);
    if (C.Name.ends_with("_pointer_cast"))
      return Exprs.expression(First);
    if (is_contained({"addressof", "ref", "cref"}, C.Name))
      return Result{Exprs.place(First)};
    const bool IsRange = T->isArrayType() || shapeOf(T) == Shape::Array ||
                         isClassNamed(T, "vector");
    if (IsRange &&
        is_contained({"begin", "cbegin", "data", "end", "cend", "size"},
                     C.Name))
      return Result{B.let(Exprs.place(First), [&](Node Range) -> Node {
        if (C.Name == "size")
          return StdClasses.lengthOf(Range, T);
        return B.index(Range, C.Name.ends_with("end")
                                  ? StdClasses.lengthOf(Range, T)
                                  : B.integer(0));
      })};
    const TemplateArgumentList *Chosen =
        C.Target->getTemplateSpecializationArgs();
    if (C.Name == "get" && Chosen &&
        Chosen->get(0).getKind() == TemplateArgument::Integral &&
        shapeOf(T) != Shape::Inert)
      return address(StdClasses.tupleElement(
          Exprs.place(First), T,
          Chosen->get(0).getAsIntegral().getZExtValue()));
  }
  if (Given.size() != 2)
    return std::nullopt;

  if (C.Name == "__builtin_expect")
    return Exprs.expression(First);
  if (C.Name == "swap" || C.Name == "exchange")
    return Result{B.let(Exprs.place(First), [&](Node Left) {
      return B.let(Exprs.place(*Given[1]), [&](Node Right) {
        return B.let(B.temporary(B.move(Left)), [&](Node Old) {
          return B.sequence(
              {B.store(Left, B.move(Right)),
               C.Name == "swap" ? B.store(Right, B.load(Old)) : B.nothing(),
               B.load(Old)});
        });
      });
    })};
  if ((C.Name == "min" || C.Name == "max") && T->isIntegerType())
    return Result{B.let(Exprs.value(First), [&](Node Left) {
      return B.let(Exprs.value(*Given[1]), [&](Node Right) {
        return B.branch(
            Exprs.operation(C.Name == "min" ? BO_LT : BO_GT, Left, Right), Left,
            Right);
      });
    })};
  const auto IsScalar = [](const Expr *E) {
    return shapeOf(E->getType()) == Shape::Scalar ||
           shapeOf(E->getType()) == Shape::Pointer ||
           E->getType()->isScalarType() || E->getType()->isArrayType();
  };
  const bool Compares = is_contained(
      {OO_EqualEqual, OO_ExclaimEqual, OO_Less, OO_Minus}, C.Operator);
  if (Compares && all_of(Given, IsScalar)) {
    const auto Side = [&](const Expr &E) {
      return shapeOf(E.getType()) == Shape::Pointer
                 ? StdClasses.heldPointer(Exprs.place(E))
                 : Exprs.value(E);
    };
    const Node Left = Side(First);
    return Result{
        Exprs.operation(BinaryOperator::getOverloadedOpcode(C.Operator), Left,
                        Side(*Given[1]))};
  }
  return std::nullopt;
}

Result StandardFunctions::standardFunction(const Call &C) {
  const QualType T = C.Whole->getType();
  if (C.Name == "make_unique" || C.Name == "make_shared")
    if (shapeOf(T) == Shape::Pointer)
      return {StdClasses.makePointer(T, C.Arguments)};
  if (is_contained({"make_pair", "make_tuple", "make_optional"}, C.Name) &&
      recordOf(T))
    return {B.let(B.make(Op::New), [&](Node Made) {
      return B.sequence(
          {StdClasses.constructStandard(Made, T, C.Arguments), B.load(Made)});
    })};
  if (C.Name == "current_exception")
    return {B.integer(1)};
  if (C.Arguments.empty()) {
    const Node Folded = Exprs.constant(*C.Whole);
    return {Folded ? Folded : Calls.library(C)};
  }
  if (const auto Known = StdClasses.variantFunction(C))
    return *Known;
  if (const auto Known = utilityFunction(C))
    return *Known;
  if (const auto Known = memoryFunction(C))
    return *Known;
  if (const auto Known = invokingFunction(C))
    return *Known;

  // Iterators are passed by value whether or not they are written through.
  const bool OnlyReads =
      C.Operator == OO_EqualEqual || C.Operator == OO_ExclaimEqual ||
      is_contained({"memcmp",      "strcmp",        "equal",
                    "mismatch",    "accumulate",    "all_of",
                    "any_of",      "none_of",       "count",
                    "count_if",    "find",          "find_if",
                    "find_if_not", "max_element",   "min_element",
                    "is_sorted",   "strncmp",       "strlen",
                    "reduce",      "inner_product", "minmax_element"},
                   C.Name);
  const bool Prints = C.Operator == OO_LessLess || C.Name.ends_with("printf");
  const bool IsAlgorithm = isStandard(*C.Target) && C.Operator == OO_None;
  ir::Nodes Given;
  for (const Expr *E : C.Arguments) {
    const bool IsIterator =
        IsAlgorithm && shapeOf(E->getType()) == Shape::Scalar;
    const Node Plain = Calls.argument(*E, /*ByValue=*/IsIterator);
    unsigned Flags = Plain->Flags | (IsIterator ? ir::Writable : 0);
    if (OnlyReads || (Prints && E != C.Arguments.front()))
      Flags &= ~ir::Writable;
    const auto Here = at(E->getExprLoc());
    Given.push_back(ir::Builder::tracked(
        B.named(Op::Argument, Plain->Name, Plain->Operands, Flags),
        Plain->Tracked));
  }
  const bool Reads =
      OnlyReads || is_contained({"memcpy", "memmove", "fwrite"}, C.Name);
  ir::Node *Made = B.named(Op::Library, C.Name, Given,
                           (Reads ? ir::ReadsArguments : 0) |
                               (C.Name == "getenv" ? ir::Repeatable : 0));
  Made->Int = CallSites::hintsOfLibrary(C.Name);
  return {Made};
}

} // namespace gpu_tidy::cxx
