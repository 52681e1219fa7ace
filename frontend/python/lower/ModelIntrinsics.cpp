#include "frontend/python/ModelErrors.h"
#include "frontend/python/lower/Lowering.h"

using namespace llvm;

namespace gpu_tidy::python {

using namespace ir;

/// Makes a library's array. Its details are the cell of the current stream.
template <unsigned Kind> static const Api &arrayIntrinsic() {
  static const Api Row{
      {"array"},
      Family::Driver,
      Effect::Allocate,
      Resource::Memory,
      Intrinsic | Kind,
      {{"void**", Role::Out, "", ""}, {"void**", Role::Details, "", ""}}};
  return Row;
}

static const Api &configureIntrinsic() {
  static const Api Row = [] {
    Api Owing = setSettingIntrinsic();
    Owing.Kind = Resource::None;
    return Owing;
  }();
  return Row;
}

Global &ModelIntrinsics::addFlag() {
  Global &Flag = Unit.addGlobal();
  Flag.Initialiser = B.store(B.global(Flag), B.integer(0));
  return Flag;
}

Code ModelIntrinsics::primitive(const Api &Row, ArrayRef<Code> Values) {
  Nodes Operands;
  for (const Code Value : Values)
    Operands.push_back(B.argument(Value));
  return B.call("", B.primitive(Row), Operands);
}

Code ModelIntrinsics::unlessInert(const Api &Row, ArrayRef<Code> Values) {
  return B.branch(B.load(Mocked.everything()), B.none(),
                  primitive(Row, Values));
}

Code ModelIntrinsics::allocate(const Api &Row, Code CurrentStream) {
  Nodes Steps;
  const Held Cell = B.hold(Steps, B.make(Op::New));
  Steps.append({primitive(Row, {Cell, CurrentStream}),
                primitive(collectIntrinsic(), B.load(Cell)),
                B.forget(B.load(Cell))});
  return B.after(Steps, B.load(Cell));
}

Syntax ModelIntrinsics::settingBehind(const Name &Member) {
  if (!Member.In->File.Source.Described || Member.Definitions.size() != 1)
    return {};
  const Syntax Value = Member.Definitions.front().Detail;
  return Value.is("Call") && Names.resolve(Value["func"], *Member.In).Path ==
                                 "_model.setting"
             ? Value
             : Syntax();
}

Code ModelIntrinsics::getSetting(Code Name) {
  return B.let(B.make(Op::New), [&](Held Cell) {
    return B.sequence(
        {primitive(getSettingIntrinsic(), {Name, Cell}), B.load(Cell)});
  });
}

Code ModelIntrinsics::setSetting(Code Name, Code Value, Code Default) {
  return B.branch(B.load(configuresRun()),
                  primitive(configureIntrinsic(), {Name, Value, Default}),
                  unlessInert(setSettingIntrinsic(), {Name, Value, Default}));
}

Code ModelIntrinsics::mayRestoreLater() {
  // A function that is lost sight of is taken to undo what it can.
  return B.forget(B.function(Defs.thunk({this, 0}, [this] {
    return setSetting(B.string(""), B.none(), B.none());
  })));
}

/// The questions, none of which splits a path on an unknown.
Code ModelIntrinsics::ask(StringRef Name, const Arguments &With) {
  const auto Given = [&](size_t I) { return With.Given[I].Value; };
  if (Name == "is_known")
    return B.isKnown(Given(0));
  if (Name == "is_instance")
    return B.is(Given(0), InstanceShape);
  if (Name == "is_number")
    return B.is(Given(0), NumberShape);
  if (Name == "is_text")
    return B.is(Given(0), StringShape);
  if (Name == "is_a")
    return B.hasOverrider(Given(0),
                          ancestorMark(With.Given[1].Source.lastName()));
  if (Name == "is_unset")
    return B.is(B.load(B.index(Given(0), Given(1))), UnsetShape);
  if (Name != "is_same")
    return nullptr;
  return B.let(B.binary(BinaryOp::Subtract, Given(0), Given(1)),
               [&](Held Apart) {
                 return B.both(B.is(Apart, NumberShape), B.negate(Apart));
               });
}

Code ModelIntrinsics::act(StringRef Name, ArrayRef<Held> Values) {
  if (Name == "resize")
    return B.store(B.size(Values[0]), Values[1]);
  if (Name == "read")
    return B.load(Values[0]);
  if (Name == "fetch")
    return Special.fetch(Values);
  if (Name == "collected")
    return B.sequence({primitive(collectIntrinsic(), Values[0]), Values[0]});
  if (Name == "skip")
    return B.skip();
  if (Name == "unseen")
    return B.unseen("", Values);
  if (Name == "in_child")
    return B.make(Op::Process, Calls.callValue(Values[0], "", nullptr, {}));
  if (Name == "get_setting")
    return getSetting(Values[0]);
  if (Name == "set_setting")
    return setSetting(Values[0], Values[1], Values[2]);
  if (Name == "reads")
    return unlessInert(readsIntrinsic(), Values);
  if (Name == "writes")
    return unlessInert(writesIntrinsic(), Values);
  if (Name == "uses")
    return unlessInert(usesIntrinsic(), Values);
  if (Name == "device_array")
    return allocate(arrayIntrinsic<0>(),
                    Values.empty() ? B.none() : B.slot(Values[0], "handle"));
  if (Name == "pinned_array")
    return allocate(arrayIntrinsic<Pinned>(), B.none());
  if (Name == "managed_array")
    return allocate(arrayIntrinsic<Managed>(), B.none());
  Nodes Steps;
  for (const Held Value : Values)
    Steps.push_back(Name == "share" ? unlessInert(shareIntrinsic(), Value)
                                    : B.forget(Value));
  return B.after(Steps, B.unknown());
}

Code ModelIntrinsics::call(StringRef Name, const Arguments &With) {
  if (const std::optional<size_t> Needed = arityOfIntrinsic(Name);
      !Needed || With.Given.size() < *Needed)
    return nullptr;
  if (const Code Answer = ask(Name, With))
    return Answer;
  Nodes Values;
  for (const Arguments::One &A : With.Given)
    Values.push_back(A.Value);
  return act(Name, Values);
}

} // namespace gpu_tidy::python
