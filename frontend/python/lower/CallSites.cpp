#include "frontend/python/lower/Lowering.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gpu_tidy::python {

using namespace ir;

Arguments CallSites::evaluate(ArrayRef<Syntax> Positional,
                              ArrayRef<Syntax> Keywords) {
  Arguments With;
  const auto Add = [&](Syntax S, StringRef Keyword, bool IsStarred) {
    // Only a status check passes on the handle that it is given.
    const bool PassesOn =
        findBoundFunction(resolve(S["func"]).Path).has_value();
    const SaveAndRestore Target(TargetName, PassesOn ? TargetName : "");
    With.Given.push_back(
        {B.hold(With.Steps, Exprs.value(S)), Keyword, IsStarred, S});
  };
  for (const Syntax S : Positional)
    Add(S.is("Starred") ? S["value"] : S, "", S.is("Starred"));
  for (const Syntax S : Keywords) {
    const StringRef Keyword = S.text("arg");
    Add(S["value"], Keyword.empty() ? "*" : Keyword, Keyword.empty());
  }
  return With;
}

Arguments CallSites::argumentsOf(Syntax Call) {
  return evaluate(Call.list("args"), Call.list("keywords"));
}

std::pair<Held, Held> CallSites::pack(Nodes &Steps, const Arguments &With) {
  const ArrayRef Positional =
      ArrayRef(With.Given).take_while([](const Arguments::One &A) {
        return A.Keyword.empty();
      });
  const Held Sequence = B.hold(Steps, Exprs.sequenceOf("tuple", Positional));
  return {
      Sequence,
      B.hold(Steps,
             Exprs.dictOf(ArrayRef(With.Given).drop_front(Positional.size())))};
}

Code CallSites::callVisible(Code Callee, const Arguments &With,
                            StringRef Name) {
  Nodes Steps;
  const auto [Positional, Keywords] = pack(Steps, With);
  return B.after(Steps, B.call(Name, Callee,
                               {B.argument(Positional), B.argument(Keywords)},
                               OwnName));
}

Code CallSites::callUnseen(StringRef Name, Held Receiver,
                           const Arguments &With) {
  // What is given a call's status tuple, and at most some words, checks it.
  if (!With.Given.empty() && all_of(drop_begin(With.Given), [](const auto &A) {
        return A.Source.string().has_value();
      })) {
    const Arguments::One &First = With.Given.front();
    const std::optional<BoundFunction> Checked =
        findBoundFunction(resolve(First.Source["func"]).Path);
    if (Checked && !Checked->Raises)
      return callVisible(Exprs.valueOf(Names.member(
                             Meaning::imported("cuda.core"), "handle_return")),
                         {{}, {{First.Value}}}, Name);
  }

  // A module that arrives as a fixture is unseen, but these names tell enough.
  const bool CreatesPool =
      is_contained({"cuMemPoolCreate", "cudaMemPoolCreate", "mem_pool_create"},
                   lastPart(Name));
  Nodes Values;
  Code MayRaise = Out.HasHandler ? B.unknown() : nullptr;
  if (Receiver)
    Values.push_back(Receiver);
  for (const Arguments::One &A : With.Given) {
    // Options that are made for one call are not for it to complete.
    const bool IsFinal =
        (&A == With.Given.begin() && CreatesPool) ||
        isPoolOptions(lastPart(resolve(A.Source["func"]).Path));
    Values.push_back(
        IsFinal ? ir::Builder::tracked(B.argument(A.Value), &poolProperties())
                : A.Value);
    // A check of a status raises only if that call failed.
    if (MayRaise)
      MayRaise = B.branch(B.is(A.Value, StatusShape), A.Value, MayRaise);
  }
  const StringRef Own = lastPart(Name);
  const unsigned Hints =
      (Own == "use" || Own == "set_current" ? MaySelectDevice : 0) |
      (!Own.empty() && isUpper(Own.front()) ? Constructs : 0);
  const Code Called = B.branch(B.load(Mocked.everything()),
                               B.unseen(Name, Values, Hints | IsInert),
                               B.unseen(Name, Values, Hints));
  if (!MayRaise)
    return Called;
  return B.let(Called, [&](Held Result) {
    return B.sequence({B.branch(MayRaise, B.raise()), Result});
  });
}

Code CallSites::callValue(Code Callee, StringRef Name, Held Receiver,
                          const Arguments &With) {
  return B.let(Callee, [&](Held Target) {
    Code Otherwise = nullptr;
    if (Receiver && isHarmlessMethod(Name)) {
      Nodes Values{Receiver};
      for (const Arguments::One &A : With.Given)
        Values.push_back(A.Value);
      Otherwise =
          B.ask(Name, Values, isReadingMethod(Name) ? ReadsArguments : 0);
      if (Name.starts_with("assert"))
        Otherwise = B.sequence(
            {Special.fetch(ArrayRef(Values).drop_front()), Otherwise});
      else if (isViewMethod(Name))
        Otherwise = B.branch(B.is(Receiver, PointerShape), Receiver, Otherwise);
      else if (Name == "astype" || Name == "flatten")
        Otherwise =
            B.sequence({Otherwise, B.branch(B.is(Receiver, PointerShape),
                                            B.make(Op::New), B.unknown())});
    } else if (Receiver && Name == "from_address" && With.Given.size() == 1) {
      Otherwise = With.Given.front().Value;
    } else {
      Otherwise = callUnseen(Name, Receiver ? Receiver : Target, With);
      // These names mean something else on what is not an array or a string.
      if (Receiver && Name == "copy")
        Otherwise = B.branch(B.is(Receiver, PointerShape),
                             B.ask(Name, Receiver, ReadsArguments), Otherwise);
      else if (Receiver && Name == "join")
        Otherwise = B.branch(B.is(Receiver, StringShape | NumberShape),
                             B.unknown(), Otherwise);
    }
    return B.branch(B.is(Target, FunctionShape),
                    callVisible(Target, With, Name), Otherwise);
  });
}

Code CallSites::invoke(Held Object, StringRef Method, ArrayRef<Held> Values) {
  Arguments With;
  for (const Held Value : Values)
    With.Given.push_back({Value});
  const SaveAndRestore Implicit(Out.HasHandler, false);
  return callValue(B.attribute(Object, Method), Method, Object, With);
}

/// The class of the method whose first parameter \p S names, if it does.
Scope *CallSites::classOfSelf(Syntax S) {
  const Name *Named =
      S.is("Name") ? Scopes::lookUp(S.text("id"), *Here) : nullptr;
  if (!Named || !Named->In->takesSelf() ||
      Named->In->Names.front().second != Named)
    return nullptr;
  return Named->In->Parent;
}

Code CallSites::callMethod(Syntax Call) {
  const Syntax Owner = Call["func"]["value"];
  const StringRef Method = Call["func"].text("attr");
  std::string Attribute = Method.str();
  Nodes Steps;
  Held Receiver = nullptr;
  if (resolve(Owner["func"]).Path == "builtins.super" && Here->takesSelf() &&
      !Here->Names.empty()) {
    Receiver =
        B.hold(Steps, B.load(Defs.addressOf(*Here->Names.front().second)));
    if (Here->Parent->find(Method))
      Attribute += (" after " + Here->Parent->name()).str();
  } else {
    Receiver = B.hold(Steps, isReadingMethod(Method) ? Exprs.elementwise(Owner)
                                                     : Exprs.value(Owner));
  }
  Defs.noteMethodCall(Method);
  Code Callee = B.attribute(Receiver, Attribute);

  // A device from an unseen fixture gives itself away by these methods.
  const bool IsContext =
      Owner.lastName().contains("ctx") || Owner.lastName().contains("context");
  if ((Method == "set_current" || Method == "create_stream") && !IsContext &&
      Here->File.text().contains("cuda.core") && !Names.mayMock()) {
    Scope &Device = Names.modelClass(CoreModel, "Device");
    Callee = B.branch(
        B.is(Receiver, UnknownShape),
        Defs.closure(*Names.resolve(*Device.find(Method)).Body, Receiver),
        Callee);
  }
  const Held Target = B.hold(Steps, Callee);
  const Arguments With = argumentsOf(Call);
  Steps.append(With.Steps);
  Steps.push_back(Special.onUnknown(Receiver, Method));
  return B.after(Steps, callValue(Target, Method, Receiver, With));
}

Code CallSites::call(Syntax S) {
  if (const Code Replaces = Mocked.by(S))
    return B.sequence({Replaces, B.unknown()});
  const Syntax Callee = S["func"];
  const Meaning Is = resolve(Callee);
  if (Is.Is == Meaning::Imported)
    return Packages.callImported(S, Is.Path);
  if (Is.Is == Meaning::Dynamic && Callee.is("Attribute"))
    return callMethod(S);

  Arguments With = argumentsOf(S);
  if (Scope *Class = Is.Is == Meaning::Class ? Is.Body : classOfSelf(Callee))
    return B.after(With.Steps, Defs.construct(*Class, With));
  Code Target = nullptr;
  if (Is.Is == Meaning::Function && Is.Body->takesSelf() &&
      !Is.Body->decorator("classmethod") && !With.Given.empty()) {
    Target = Defs.closure(*Is.Body, With.Given.front().Value);
    With.Given.erase(With.Given.begin());
  } else if (Is.Is == Meaning::Function &&
             Is.Body->Node.list("decorator_list").empty()) {
    Target = Exprs.value(Callee);
  } else {
    Target = B.let(Exprs.value(Callee), [&](Held Object) {
      return B.branch(B.hasOverrider(Object, getterOf("__call__")),
                      B.attribute(Object, "__call__"), Object);
    });
  }
  return B.after(With.Steps,
                 callValue(Target, Callee.lastName(), nullptr, With));
}

} // namespace gpu_tidy::python
