#include "frontend/python/lower/Objects.h"
#include "frontend/python/Names.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace gpu_tidy::python {

using namespace ir;

/// Tests of array libraries compute their references in deep loops, which would
/// use up the budget and show nothing new.
static constexpr int64_t MostCallsInLoop = 200;

std::string getterOf(StringRef Attribute) { return ("get " + Attribute).str(); }
std::string setterOf(StringRef Attribute) { return ("set " + Attribute).str(); }
std::string ancestorMark(StringRef Class) { return ("is " + Class).str(); }

Held Objects::hold(Nodes &Steps, Code Value) {
  const VariableId Id = module().addId();
  Steps.push_back(bind(Id, Value));
  return variable(Id);
}

Code Objects::after(Nodes Steps, Code Result) {
  Steps.push_back(Result);
  return sequence(Steps);
}

Code Objects::forget(Code Value) {
  return sequence({make(Op::Escape, Value), unknown()});
}

Code Objects::ask(StringRef Question, ArrayRef<Code> About, unsigned Flags) {
  Nodes Operands;
  for (const Code Subject : About)
    Operands.push_back(argument(Subject));
  return named(Op::Library, Question, Operands, Repeatable | Flags);
}

Code Objects::unseen(StringRef Name, ArrayRef<Code> Values, unsigned Hints) {
  Nodes Operands;
  for (const Code Value : Values)
    Operands.push_back(Value->Kind == Op::Argument ? Value
                                                   : argument(Value, Writable));
  Node *Called = call(Name, unknown(), Operands, Repeatable | OwnName);
  Called->Int = Hints;
  return Called;
}

Code Objects::orElse(Code Value, unsigned Shapes, Code Otherwise) {
  return let(Value,
             [&](Held V) { return branch(is(V, Shapes), Otherwise, V); });
}

Code Objects::truthy(Code Value) {
  if (Value->Kind == Op::Int)
    return Value;
  return let(Value, [&](Held V) {
    return branch(is(V, InstanceShape),
                  orElse(load(size(V)), UnsetShape | ZeroShape, integer(1)), V);
  });
}

Code Objects::isNone(Code Value) {
  return let(Value, [&](Held V) {
    return branch(is(V, UnknownShape), negate(V), is(V, ZeroShape));
  });
}

Code Objects::equal(Held Left, Held Right) {
  const Code Same = binary(BinaryOp::Equal, Left, Right);
  const Code EitherIsObject =
      branch(is(Left, InstanceShape), negate(is(Right, ZeroShape)),
             both(is(Right, InstanceShape), negate(is(Left, ZeroShape))));
  const Code AreArrays = both(is(Left, PointerShape), is(Right, PointerShape));
  return branch(
      EitherIsObject, ask("==", {Left, Right}, ReadsArguments),
      sequence({branch(AreArrays, sequence({load(Left), load(Right)})), Same}));
}

Code Objects::instance(const Class &Type, Code Contents) {
  return let(temporary(Contents), [&](Held Object) {
    return sequence({setClass(Object, Type), Object});
  });
}

Code Objects::structure(Code Contents) {
  // Naming a member of `location` makes it part of the struct, as it is in C.
  return let(instance(StructClass, Contents), [&](Held Object) {
    return sequence({field(field(Object, "location"), "id"), Object});
  });
}

Code Objects::overrider(Held Object, StringRef Name) {
  return branch(is(Object, InstanceShape),
                named(Op::Method, Name, {Object, integer(0)}));
}

Code Objects::hasOverrider(Held Object, StringRef Name) {
  return is(overrider(Object, Name), FunctionShape);
}

Code Objects::isSequence(Held Value) {
  return hasOverrider(Value, ancestorMark("_Sequence"));
}

Code Objects::slot(Code Object, StringRef Name) {
  return field(Object, modelFieldName(Name));
}

// An unknown may also be memory that a copy writes, and to ask for one of its
// attributes is not to read that.
Code Objects::attributesOf(Held Object) {
  return branch(is(Object, InstanceShape), Object, ask("vars", Object));
}

Code Objects::findAttribute(Held Object, StringRef Name) {
  return let(overrider(Object, getterOf(Name)), [&](Held Getter) {
    return branch(is(Getter, FunctionShape), call("", Getter, argument(Object)),
                  load(slot(attributesOf(Object), Name)));
  });
}

Code Objects::attribute(Held Object, StringRef Name) {
  const Code Found =
      orElse(findAttribute(Object, Name), UnsetShape, ask(Name, Object));
  // These only unwrap a handle, an enumerator or an array.
  const unsigned Wrappers = StringSwitch<unsigned>(Name)
                                .Case("value", ~unsigned{InstanceShape})
                                .Case("device_id", UnknownShape)
                                .Cases({"ctypes", "data"}, PointerShape)
                                .Default(0);
  return Wrappers ? branch(is(Object, Wrappers), Object, Found) : Found;
}

Code Objects::setAttribute(Held Object, StringRef Name, Held Value) {
  return let(overrider(Object, setterOf(Name)), [&](Held Setter) {
    return branch(is(Setter, FunctionShape),
                  call("", Setter, {argument(Object), argument(Value)}),
                  store(slot(attributesOf(Object), Name), Value));
  });
}

Code Objects::element(Held Container, Code Key) {
  return let(Key, [&](Held Which) {
    return branch(both(is(Container, PointerShape), is(Which, NumberShape)),
                  binary(BinaryOp::Add, Container, Which),
                  index(Container, Which));
  });
}

Code Objects::item(Held Container, Code Key) {
  return orElse(load(element(Container, Key)), UnsetShape, unknown());
}

Code Objects::length(Held Container) {
  return orElse(load(size(Container)), UnsetShape | ZeroShape, unknown());
}

Code Objects::bound(const Function &F, Code Receiver, Nodes Captures) {
  if (Receiver)
    Captures.push_back(bind(Self, temporary(Receiver)));
  return function(F, Captures);
}

Code Objects::count(Code First, Code Last, int64_t Step, Continuation Body) {
  Nodes Steps;
  Nodes Iteration;
  const Held Counter = hold(Steps, temporary(First));
  const Held End = hold(Steps, Last);
  const Held Number = hold(Iteration, load(Counter));
  Iteration.push_back(
      store(Counter, binary(BinaryOp::Add, Number, integer(Step))));
  const Code Continues = Step > 0 ? binary(BinaryOp::Less, load(Counter), End)
                                  : binary(BinaryOp::Less, End, load(Counter));
  Node *Loop =
      make(Op::Loop, {Continues, after(Iteration, Body(Number))}, Counted);
  Loop->Int = MostCallsInLoop;
  return after(Steps, Loop);
}

Code Objects::iterate(Code Iterable, Continuation Body) {
  Nodes Steps;
  const Held Given = hold(Steps, Iterable);
  Steps.push_back(branch(is(Given, PointerShape), load(Given)));
  const Held Items = hold(
      Steps, branch(isSequence(Given), Given,
                    branch(is(Given, UnknownShape), Given, forget(Given))));
  return after(Steps, count(integer(0), load(size(Items)), 1, [&](Held I) {
                 return let(load(index(Items, I)), Body);
               }));
}

} // namespace gpu_tidy::python
