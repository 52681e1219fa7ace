#include "frontend/python/lower/Lowering.h"

using namespace llvm;

namespace gpu_tidy::python {

using namespace ir;

Code Protocols::call(Held Object, StringLiteral Method, ArrayRef<Held> Values,
                     Code Otherwise) {
  const auto Invoke = [this, Method](Held Receiver, ArrayRef<Held> Given) {
    Arguments With;
    for (const Held Value : Given)
      With.Given.push_back({Value});
    return Calls.callVisible(B.attribute(Receiver, Method), With, "");
  };
  Code Called = nullptr;
  if (Values.size() > 1) {
    Called = Invoke(Object, Values);
  } else {
    // Most expressions have such a call, so they share its code.
    const size_t Count = Values.size();
    const Function &Shared =
        Defs.thunk({Method.data(), Count}, [this, Invoke, Count] {
          const Held Value = B.loadVariable(B.Keywords);
          return Invoke(B.loadVariable(B.Positional),
                        ArrayRef(Value).take_front(Count));
        });
    Called = B.call(
        "", B.function(Shared),
        {B.argument(Object), B.argument(Count != 0 ? Values[0] : B.none())});
  }
  return B.branch(B.hasOverrider(Object, getterOf(Method)), Called, Otherwise);
}

Code Protocols::special(Held Object, StringLiteral Method,
                        ArrayRef<Held> Values, Code Otherwise) {
  return Here->File.Source.Described ? Otherwise
                                     : call(Object, Method, Values, Otherwise);
}

Code Protocols::operate(Held Left, Held Right, Code Otherwise) {
  return special(Left, "__operate__", Right,
                 special(Right, "__operate__", Left, Otherwise));
}

Code Protocols::truth(Code Value) {
  if (Here->File.Source.Described)
    return B.truthy(Value);
  return B.let(Value,
               [&](Held V) { return call(V, "__bool__", {}, B.truthy(V)); });
}

Code Protocols::fetch(ArrayRef<Held> Values) {
  Nodes Steps;
  for (const Held Value : Values)
    Steps.push_back(call(Value, "__array__", {}, B.nothing()));
  return B.sequence(Steps);
}

Code Protocols::onUnknown(Held Object, StringRef Method) {
  Nodes Steps;
  if (!ModelsOfUnknowns) {
    ModelsOfUnknowns.emplace();
    for (const SourceFile *Model : Sources.models())
      if (Model->Described->Text.contains("@on_unknown"))
        ModelsOfUnknowns->push_back(&Names.moduleOf(Sources.read(*Model)));
  }
  for (Scope *Model : *ModelsOfUnknowns)
    if (Scope *Does = Names.standIn(*Model, "on_unknown", Method);
        Does && !Here->File.Source.Described)
      Steps.push_back(Calls.callVisible(Defs.closure(*Does), {}, ""));
  return Steps.empty()
             ? B.nothing()
             : B.branch(B.is(Object, UnknownShape), B.sequence(Steps));
}

} // namespace gpu_tidy::python
