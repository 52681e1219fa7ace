#include "frontend/python/lower/Lowering.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace gpu_tidy::python {

using namespace ir;

Code Expressions::constant(Syntax S) {
  if (const std::optional<StringRef> Text = S.string())
    return Text->empty() ? B.integer(0) : B.string(modelFieldName(*Text));
  return S.isNone() ? B.none() : B.unknown();
}

Code Expressions::valueOf(const Meaning &M) {
  switch (M.Is) {
  case Meaning::Dynamic:
    return B.unknown();
  case Meaning::Variable:
    return B.load(Defs.addressOf(*M.Of));
  case Meaning::Function:
    if (M.Of->In->isLocal())
      return B.load(Defs.addressOf(*M.Of));
    if (M.Body->decorator("classmethod"))
      return Defs.closure(
          *M.Body, B.instance(Defs.classOf(*M.Body->Parent), B.unknown()));
    return M.Body->takesSelf() ? B.unknown() : Defs.decoratedClosure(*M.Body);
  case Meaning::Class:
    return B.function(Defs.thunk({M.Body, 0}, [this, Class = M.Body] {
      return Defs.construct(*Class, B.loadVariable(B.Positional),
                            B.loadVariable(B.Keywords));
    }));
  case Meaning::Imported:
    return Packages.importedValue(M.Path);
  }
  llvm_unreachable("unknown meaning");
}

Code Expressions::attribute(Syntax S) {
  if (const Meaning Fixed = resolve(S); Fixed.Is != Meaning::Dynamic)
    return valueOf(Fixed);
  return B.let(value(S["value"]), [&](Held Object) {
    return B.attribute(Object, S.text("attr"));
  });
}

Code Expressions::key(Held Container, Held Index) {
  const Code FromTheEnd =
      B.both(B.both(B.is(Index, NumberShape), B.isSequence(Container)),
             B.binary(BinaryOp::Less, Index, B.integer(0)));
  return B.branch(FromTheEnd,
                  B.binary(BinaryOp::Add, B.length(Container), Index), Index);
}

/// What a special method is given for a slice: None if that takes everything,
/// and a text if its bounds are written out.
static Code indexFor(Objects &B, Syntax Slice) {
  std::string Bounds;
  for (const Syntax Bound : {Slice["lower"], Slice["upper"], Slice["step"]}) {
    if (Bound && !Bound.integer())
      return B.unknown();
    Bounds += (Bound ? itostr(Bound.integer().value_or(0)) : "") + ":";
  }
  return Bounds == ":::" ? B.none() : B.string(Bounds);
}

Code Expressions::slice(Held Container, Code First, Code Last, Code Step) {
  Nodes Steps;
  const Held Start = B.hold(Steps, First);
  const Code Sliced = Calls.invoke(
      Container, "_slice", {Start, B.hold(Steps, Last), B.hold(Steps, Step)});
  // A slice of an array is a view of it.
  const Code View =
      B.branch(B.is(Container, PointerShape),
               B.binary(BinaryOp::Add, Container, Start), B.unknown());
  return B.after(Steps, B.branch(B.isSequence(Container), Sliced, View));
}

Code Expressions::subscript(Syntax S) {
  const Syntax Index = S["slice"];
  Nodes Steps;
  const Held Container = B.hold(Steps, value(S["value"]));
  if (!Index.is("Slice")) {
    const Held Which = B.hold(Steps, value(Index));
    return B.after(Steps,
                   Special.special(Container, "__getitem__", Which,
                                   B.item(Container, key(Container, Which))));
  }
  const Held First = B.hold(Steps, value(Index["lower"]));
  const Held Last = B.hold(Steps, value(Index["upper"]));
  const Code Sliced = slice(Container, First, Last, value(Index["step"]));
  if (!Here->File.Source.Described)
    Steps.push_back(Special.fetch({First, Last}));
  return B.after(Steps, Special.special(Container, "__getitem__",
                                        indexFor(B, Index), Sliced));
}

Code Expressions::setItem(Syntax Target, Held Value) {
  const Syntax Index = Target["slice"];
  Nodes Steps;
  const Held Container = B.hold(Steps, value(Target["value"]));
  const Held Which = B.hold(Steps, value(Index));
  return B.after(
      Steps, Special.special(
                 Container, "__setitem__",
                 {Index.is("Slice") ? indexFor(B, Index) : Which, Value},
                 B.store(B.element(Container, key(Container, Which)), Value)));
}

Code Expressions::condition(Syntax S) {
  if (S.is("UnaryOp") && S.text("op") == "Not")
    return value(S);
  if (S.is("Compare"))
    return B.let(value(S), [&](Held Holds) {
      return Special.special(Holds, "__bool__", {}, Holds);
    });
  if (!S.is("BoolOp"))
    return Special.truth(value(S));
  Code Rest = nullptr;
  const SyntaxList Operands = S.list("values");
  for (const Syntax Operand : reverse(Operands)) {
    const Code Holds = condition(Operand);
    Rest = !Rest                   ? Holds
           : S.text("op") == "And" ? B.both(Holds, Rest)
                                   : B.branch(Holds, B.integer(1), Rest);
  }
  return Rest;
}

Code Expressions::shortCircuit(ArrayRef<Syntax> Operands, bool IsAnd) {
  if (Operands.size() == 1)
    return value(Operands.front());
  return B.let(value(Operands.front()), [&](Held First) {
    const Code Rest = shortCircuit(Operands.drop_front(), IsAnd);
    return B.branch(Special.truth(First), IsAnd ? Rest : First,
                    IsAnd ? First : Rest);
  });
}

Code Expressions::compare(StringRef Operator, Held Left, Held Right) {
  const StringRef Opposite = StringSwitch<StringRef>(Operator)
                                 .Case("NotEq", "Eq")
                                 .Case("IsNot", "Is")
                                 .Case("NotIn", "In")
                                 .Case("GtE", "Lt")
                                 .Case("LtE", "Gt")
                                 .Default("");
  if (!Opposite.empty())
    return B.negate(compare(Opposite, Left, Right));
  if (Operator == "In")
    return Calls.invoke(Right, "__contains__", Left);
  if (Operator == "Gt")
    std::swap(Left, Right);
  if (Operator == "Lt" || Operator == "Gt")
    return B.binary(BinaryOp::Less, Left, Right);
  return B.branch(B.is(Right, ZeroShape), B.isNone(Left),
                  Operator == "Is" ? B.binary(BinaryOp::Equal, Left, Right)
                                   : B.equal(Left, Right));
}

/// As value(), where a comparison is of arrays and so reads them.
Code Expressions::elementwise(Syntax S) {
  if (!S.is("Compare"))
    return value(S);
  const auto Located = at(S);
  Nodes Steps;
  const Held Left = B.hold(Steps, value(S["left"]));
  const Held Right = B.hold(Steps, value(S.list("comparators").front()));
  return B.after(
      Steps, Special.operate(Left, Right,
                             B.ask("compare", {Left, Right}, ReadsArguments)));
}

Code Expressions::comparison(Syntax S) {
  // A status may be compared by its name.
  if (const std::optional<StringRef> Text =
          S.list("comparators").front().string();
      Text && S["left"].is("Attribute") && S["left"].text("attr") == "name" &&
      S.texts("ops").size() == 1)
    if (const std::optional<int64_t> Status = valueOfConstant(*Text))
      return B.let(value(S["left"]["value"]), [&](Held Named) {
        return B.branch(
            B.is(Named, StatusShape),
            compare(S.texts("ops").front(), Named, B.integer(*Status)),
            B.unknown());
      });
  Nodes Steps;
  Held Left = B.hold(Steps, value(S["left"]));
  Code All = nullptr;
  for (const auto &[Operator, Operand] :
       zip(S.texts("ops"), S.list("comparators"))) {
    const Held Right = B.hold(Steps, value(Operand));
    Code Holds = compare(Operator, Left, Right);
    if (!Operator.starts_with("Is") && !Operator.ends_with("In"))
      Holds = Special.operate(Left, Right, Holds);
    Left = Right;
    All = All ? B.both(Special.truth(All), Holds) : Holds;
  }
  return B.after(Steps, All);
}

Code Expressions::arithmetic(StringRef Operator, Code LeftCode, Code RightCode,
                             bool IsInPlace) {
  const auto Kind = StringSwitch<std::optional<BinaryOp>>(Operator)
                        .Case("Add", BinaryOp::Add)
                        .Case("Sub", BinaryOp::Subtract)
                        .Case("Mult", BinaryOp::Multiply)
                        .Case("FloorDiv", BinaryOp::Divide)
                        .Case("Mod", BinaryOp::Remainder)
                        .Case("BitAnd", BinaryOp::And)
                        .Case("BitOr", BinaryOp::Or)
                        .Case("BitXor", BinaryOp::Xor)
                        .Case("LShift", BinaryOp::ShiftLeft)
                        .Case("RShift", BinaryOp::ShiftRight)
                        .Default(std::nullopt);
  Nodes Steps;
  const Held Left = B.hold(Steps, LeftCode);
  const Held Right = B.hold(Steps, RightCode);
  const Code OnObjects = B.branch(B.is(Left, InstanceShape), B.integer(1),
                                  B.is(Right, InstanceShape));
  Code Overloaded = Special.operate(
      Left, Right, B.sequence({B.forget(Left), B.forget(Right)}));
  if (IsInPlace)
    Overloaded = Special.special(Left, "__update__", Right, Overloaded);
  return B.after(Steps, B.branch(OnObjects, Overloaded,
                                 Kind ? B.binary(*Kind, Left, Right)
                                      : B.ask(Operator, {Left, Right})));
}

Code Expressions::sequenceOf(StringRef Class, ArrayRef<Arguments::One> Items) {
  Nodes Steps;
  const Held Made = B.hold(
      Steps, B.instance(Defs.classOf(Names.modelClass(ContainersModel, Class)),
                        B.unknown()));
  const ArrayRef Plain =
      Items.take_until([](const Arguments::One &A) { return A.IsStarred; });
  for (const auto &[I, Item] : enumerate(Plain))
    Steps.push_back(B.store(B.index(Made, B.integer(I)), Item.Value));
  Steps.push_back(B.store(B.size(Made), B.integer(Plain.size())));
  const auto Append = [&](Held Item) { return B.store(B.append(Made), Item); };
  for (const Arguments::One &Item : Items.drop_front(Plain.size()))
    Steps.push_back(
        !Item.IsStarred
            ? Append(Item.Value)
            : B.branch(B.both(B.isSequence(Item.Value),
                              B.isKnown(B.length(Item.Value))),
                       B.iterate(Item.Value, Append),
                       B.store(B.size(Made), B.forget(Item.Value))));
  return B.after(Steps, Made);
}

Code Expressions::dictOf(ArrayRef<Arguments::One> Items) {
  Nodes Steps;
  Code Contents = nullptr;
  for (const Arguments::One &Item : Items) {
    if (!Item.IsStarred)
      continue;
    // Only one dict can be copied whole.
    Contents = Contents ? B.sequence({B.forget(Contents), B.forget(Item.Value)})
                        : B.load(Item.Value);
  }
  const Held Made = B.hold(
      Steps, B.instance(Defs.classOf(Names.modelClass(ContainersModel, "dict")),
                        Contents ? Contents : B.unset()));
  Steps.push_back(B.store(B.size(Made), B.unknown()));
  for (const Arguments::One &Item : Items)
    if (!Item.IsStarred)
      Steps.push_back(B.store(B.slot(Made, Item.Keyword), Item.Value));
  return B.after(Steps, Made);
}

Code Expressions::dictLiteral(Syntax S) {
  const SyntaxList Keys = S.list("keys");
  Arguments Values = Calls.evaluate(S.list("values"));
  SmallVector<Arguments::One> Spread;
  for (const auto &[Key, Item] : zip(Keys, Values.Given))
    if (!Key)
      Spread.push_back({Item.Value, "*", true});
  const Held Made = B.hold(Values.Steps, dictOf(Spread));
  for (const auto &[Key, Item] : zip(Keys, Values.Given))
    if (Key)
      Values.Steps.push_back(B.store(B.index(Made, value(Key)), Item.Value));
  return B.after(Values.Steps, Made);
}

/// A generator expression is taken to be used up at once.
Code Expressions::comprehension(Syntax S) {
  Scope &Outer = *Here;
  Scope &Own = Names.inner(S, Outer);
  Nodes Steps{Defs.makeLocals(Own)};
  const bool IsDict = S.is("DictComp");
  const Held Made = B.hold(Steps, IsDict ? dictOf({}) : sequenceOf("list", {}));
  const SaveAndRestore Inside(Here, &Own);
  Code Body = IsDict
                  ? B.store(B.index(Made, value(S["key"])), value(S["value"]))
                  : B.store(B.append(Made), value(S["elt"]));
  const SyntaxList Clauses = S.list("generators");
  for (const Syntax &Clause : reverse(Clauses)) {
    const SyntaxList Filters = Clause.list("ifs");
    for (const Syntax Filter : reverse(Filters))
      Body = B.branch(condition(Filter), Body);
    const SaveAndRestore Iterable(Here,
                                  &Clause == Clauses.begin() ? &Outer : &Own);
    Body = Stmts.forEach(Clause["iter"], [&](Held Item) {
      const SaveAndRestore Target(Here, &Own);
      return B.sequence({Stmts.assign(Clause["target"], Item), Body});
    });
  }
  Steps.push_back(Body);
  return B.after(Steps, Made);
}

/// The value of a `return` or a `yield`.
Code Expressions::resultOf(Syntax S) {
  const Code Result = value(S["value"]);
  if (!Here->outlivesTests())
    return Result;
  return B.let(Result, [&](Held V) { return B.sequence({B.keep(V), V}); });
}

Code Expressions::yield(Syntax S) {
  const Code Yielded = resultOf(S);
  if (!Out.Resume)
    return B.unseen("yield", Yielded);
  return B.sequence(
      {B.store(Out.Yielded, S.is("Yield") ? Yielded : B.forget(Yielded)),
       Out.Resume, B.none()});
}

Code Expressions::value(Syntax S) {
  if (!S)
    return B.none();
  const auto Located = at(S);
  if (const std::optional<int64_t> Number = S.integer())
    return B.integer(*Number);
  if (S.is("Constant"))
    return constant(S);
  if (S.is("Name"))
    return valueOf(resolve(S));
  if (S.is("Attribute"))
    return attribute(S);
  if (S.is("Call"))
    return Calls.call(S);
  if (S.is("Subscript"))
    return subscript(S);
  if (S.is("Compare"))
    return comparison(S);
  if (S.is("BoolOp"))
    return shortCircuit(S.list("values"), S.text("op") == "And");
  if (S.is("BinOp"))
    return arithmetic(S.text("op"), value(S["left"]), value(S["right"]));
  if (S.is("UnaryOp") && S.text("op") == "Not")
    return B.negate(condition(S["operand"]));
  if (S.is("UnaryOp"))
    return B.let(value(S["operand"]), [&](Held Operand) {
      return Special.special(Operand, "__operate__", B.none(), B.unknown());
    });
  if (S.is("IfExp"))
    return B.branch(condition(S["test"]), value(S["body"]), value(S["orelse"]));
  if (S.is("Tuple", "List", "Set")) {
    const Arguments Items = Calls.evaluate(S.list("elts"));
    return B.after(Items.Steps,
                   sequenceOf(S.is("Tuple") ? "tuple" : "list", Items.Given));
  }
  if (S.is("Dict"))
    return dictLiteral(S);
  if (S.is("ListComp", "SetComp", "DictComp", "GeneratorExp"))
    return comprehension(S);
  if (S.is("Lambda"))
    return Defs.closure(Names.inner(S, *Here));
  if (S.is("NamedExpr")) {
    const SaveAndRestore Target(TargetName, S["target"].lastName());
    return B.let(value(S["value"]), [&](Held Value) {
      return B.sequence({Stmts.assign(S["target"], Value), Value});
    });
  }
  if (S.is("Yield", "YieldFrom"))
    return yield(S);
  if (S.is("Await"))
    return value(S["value"]);

  // What is left gives no value that matters, but may hold calls.
  Nodes Steps;
  for (const Syntax Part : S.list("values"))
    Steps.push_back(value(Part));
  for (const Syntax Part : {S["value"], S["lower"], S["upper"]})
    if (Part)
      Steps.push_back(Special.fetch(B.hold(Steps, value(Part))));
  return B.after(Steps, B.unknown());
}

} // namespace gpu_tidy::python
