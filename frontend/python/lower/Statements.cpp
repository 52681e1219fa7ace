#include "frontend/python/lower/Lowering.h"

using namespace llvm;

namespace gpu_tidy::python {

using namespace ir;

/// Where a statement ends, or the header of one that has a body.
static uint32_t endOfHeader(Syntax S) {
  if (S.list("body").empty() && !S.is("Match"))
    return S.end();
  uint32_t End = std::max(
      {S.begin(), S["test"].end(), S["iter"].end(), S["subject"].end()});
  for (const Syntax Item : S.list("items"))
    End = std::max(
        {End, Item["context_expr"].end(), Item["optional_vars"].end()});
  return End;
}

Code Statements::block(ArrayRef<Syntax> Statements) {
  Nodes Steps;
  for (const Syntax S : Statements)
    Steps.push_back(statement(S));
  return B.sequence(Steps);
}

Code Statements::unpack(Syntax Target, Held Value) {
  Nodes Steps;
  const SyntaxList Parts = Target.list("elts");
  const auto Count = static_cast<int64_t>(Parts.size());
  bool FromTheEnd = false;
  for (int64_t I = 0; I != Count; ++I) {
    const bool IsRest = Parts[I].is("Starred");
    const Code Part =
        IsRest
            ? Exprs.slice(Value, B.integer(I),
                          I + 1 == Count ? B.none() : B.integer(I + 1 - Count),
                          B.none())
            : B.item(Value, FromTheEnd
                                ? B.binary(BinaryOp::Add, B.length(Value),
                                           B.integer(I - Count))
                                : B.integer(I));
    const Held Taken = B.hold(Steps, Part);
    Steps.push_back(assign(IsRest ? Parts[I]["value"] : Parts[I], Taken));
    FromTheEnd |= IsRest;
  }
  return B.sequence(Steps);
}

Code Statements::assign(Syntax Target, Held Value) {
  if (Target.is("Tuple", "List"))
    return unpack(Target, Value);
  if (Target.is("Name")) {
    // There is none for a walrus in a decorator or a default.
    const Name *Bound = Scopes::lookUp(Target.text("id"), *Here);
    return Bound ? B.store(Defs.addressOf(*Bound), Value) : B.forget(Value);
  }
  if (Target.is("Subscript"))
    return Exprs.setItem(Target, Value);
  if (const Meaning Fixed = resolve(Target); Fixed.Is == Meaning::Variable)
    return B.store(Defs.addressOf(*Fixed.Of), Value);
  return B.let(Exprs.value(Target["value"]), [&](Held Object) {
    return B.setAttribute(Object, Target.text("attr"), Value);
  });
}

/// A store names the handles that are acquired for it.
Held Statements::namedValue(Nodes &Steps, Syntax Target,
                            function_ref<Code()> Value) {
  // Of `err, ctx`, the last is the one that a message should name.
  const SyntaxList Parts = Target.list("elts");
  const Syntax Named = Parts.empty() ? Target : Parts.back();
  const SaveAndRestore Naming(
      TargetName, Here->File.Source.Described ? "" : Named.lastName());
  return B.hold(Steps, B.load(B.named(Op::Store, TargetName,
                                      {B.make(Op::New), Value()})));
}

Code Statements::assignment(Syntax S) {
  SyntaxList Targets = S.list("targets");
  if (Targets.empty())
    Targets.push_back(S["target"]);
  const SyntaxList Parts = Targets.front().list("elts"),
                   Given = S["value"].list("elts");
  const auto IsStarred = [](Syntax Part) { return Part.is("Starred"); };
  Nodes Steps;
  Held Value = nullptr;
  if (S["value"].is("Tuple") && Parts.size() == Given.size() &&
      none_of(Given, IsStarred)) {
    SmallVector<Arguments::One> Items;
    for (size_t I = 0; I != Parts.size(); ++I)
      Items.push_back(
          {namedValue(Steps, Parts[I], [&] { return Exprs.value(Given[I]); })});
    Value = B.hold(Steps, Exprs.sequenceOf("tuple", Items));
  } else {
    Value = namedValue(Steps, Targets.front(), [&] {
      const Code Assigned = Exprs.value(S["value"]);
      return S.is("AugAssign")
                 ? Exprs.arithmetic(S.text("op"), Exprs.value(S["target"]),
                                    Assigned, /*IsInPlace=*/true)
                 : Assigned;
    });
  }
  for (const Syntax Each : Targets)
    Steps.push_back(assign(Each, Value));
  if (const Code Replaces = Mocked.by(S))
    Steps.push_back(Replaces);
  return B.sequence(Steps);
}

Code Statements::forEach(Syntax Iterable, Builder::Continuation Body) {
  const Scope *Callee = resolve(Iterable["func"]).Body;
  const SyntaxList Bounds = Iterable.list("args");
  const int64_t Step = Bounds.size() == 3 ? Bounds[2].integer().value_or(0) : 1;
  if (!Callee || !Callee->File.Source.Described || Callee->name() != "range" ||
      Bounds.empty() || Step == 0)
    return B.iterate(Exprs.value(Iterable), Body);
  if (Bounds.size() == 1)
    return B.count(B.integer(0), Exprs.value(Bounds[0]), Step, Body);
  return B.count(Exprs.value(Bounds[0]), Exprs.value(Bounds[1]), Step, Body);
}

Code Statements::loop(Syntax S) {
  const LabelId Break = Unit.addId();
  const LabelId Continue = Unit.addId();
  const auto Body = [&] {
    const SaveAndRestore Breaks(Out.Break, Code{B.jump(Break)});
    const SaveAndRestore Continues(Out.Continue, Code{B.jump(Continue)});
    return B.sequence({block(S.list("body")), B.label(Continue)});
  };
  const Code Repeated =
      S.is("While") ? B.make(Op::Loop, {Exprs.condition(S["test"]), Body()})
                    : forEach(S["iter"], [&](Held Item) {
                        return B.sequence({assign(S["target"], Item), Body()});
                      });
  return B.sequence({Repeated, block(S.list("orelse")), B.label(Break)});
}

Code Statements::returnWith(Code Value) {
  return Out.Return ? B.sequence({B.store(Out.Result, Value), Out.Return})
                    : B.make(Op::Return, Value);
}

Code Statements::raise(Syntax S) {
  const Syntax Raised = S["exc"];
  if (!Raised && Out.Reraise)
    return Out.Reraise;
  const std::string Path =
      resolve(Raised.is("Call") ? Raised["func"] : Raised).Path;
  if (lastPart(Path) == "SkipTest" ||
      isWithinAny(Path, {"pytest.skip", "pytest.xfail"}))
    return B.skip();
  return B.raise();
}

static bool mentions(Syntax Whole, ArrayRef<StringRef> Any) {
  bool Found = false;
  Whole.walk([&](Syntax Part) {
    Found |= is_contained(Any, Part.lastName());
    return !Found;
  });
  return Found;
}

Code Statements::handlers(Syntax S) {
  // The values of Outcome. Handlers are numbered from the last of them.
  enum : uint8_t { Unwound, Completed, FirstHandler };
  const SyntaxList Handlers = S.list("handlers");
  // unittest's skip is an Exception, and pytest's is not.
  const auto CatchesSkips = [&](Syntax Handler) {
    return !Handler["type"] ||
           mentions(Handler["type"], {"BaseException", "SkipTest"}) ||
           (mentions(Handler["type"], {"Exception"}) &&
            mentions(S, {"skipTest", "SkipTest"}));
  };
  Nodes Steps;
  const Held Outcome = B.hold(Steps, B.temporary(B.integer(Unwound)));
  const auto Is = [&](int64_t Value) {
    return B.binary(BinaryOp::Equal, B.load(Outcome), B.integer(Value));
  };

  Nodes Attempt;
  {
    const SaveAndRestore Guarded(Out.HasHandler, true);
    Attempt.push_back(B.sequence(
        {block(S.list("body")), B.store(Outcome, B.integer(Completed))}));
  }
  Code Afterwards = block(S.list("orelse"));
  for (const auto &[I, Handler] : enumerate(Handlers)) {
    Attempt.push_back(B.store(Outcome, B.integer(FirstHandler + I)));
    Code Runs = Is(FirstHandler + I);
    if (CatchesSkips(Handler))
      Runs = B.branch(Is(Unwound), B.integer(1), Runs);
    const SaveAndRestore Again(
        Out.Reraise, Code{B.branch(Is(Unwound), B.skip(), B.raise())});
    Afterwards = B.branch(Runs, block(Handler.list("body")), Afterwards);
  }
  // pytest's outcomes pass every handler but those for BaseException.
  const Code Tried = B.make(Op::Try, Attempt);
  Steps.push_back(any_of(Handlers, CatchesSkips) ? B.make(Op::Contain, Tried)
                                                 : Tried);
  return B.after(Steps, Afterwards);
}

Code Statements::tryStatement(Syntax S) {
  const Code Body =
      S.list("handlers").empty() ? block(S.list("body")) : handlers(S);
  return B.finally(Body, block(S.list("finalbody")));
}

/// Patterns are not followed: any case may be the one that is taken.
Code Statements::match(Syntax S) {
  Code Cases = B.nothing();
  const SyntaxList Written = S.list("cases");
  for (const Syntax Case : reverse(Written)) {
    const bool IsDefault = Case["pattern"].is("MatchAs") &&
                           !Case["pattern"]["pattern"] && !Case["guard"];
    const Code Body = block(Case.list("body"));
    Cases = IsDefault ? Body : B.branch(B.unknown(), Body, Cases);
  }
  return B.sequence({B.forget(Exprs.value(S["subject"])), Cases});
}

/// The block runs at the generator's `yield`. A jump out of the block waits
/// until the generator has finished, as it does in Python.
Code Statements::withGenerator(Scope &Generator, Held Receiver, Syntax Item,
                               function_ref<Code()> Body) {
  const Arguments With = Calls.argumentsOf(Item["context_expr"]);
  Nodes Steps = With.Steps;
  Nodes Jumps;
  const Held Yielded = B.hold(Steps, B.make(Op::New));
  const Held Result = B.hold(Steps, B.make(Op::New));
  const Held Leaving = B.hold(Steps, B.temporary(B.integer(0)));
  const LabelId End = Unit.addId();
  const auto Postpone = [&](Code Jump) -> Code {
    if (!Jump)
      return nullptr;
    const Code Way = B.integer(Jumps.size() + 1);
    Jumps.push_back(
        B.branch(B.binary(BinaryOp::Equal, B.load(Leaving), Way), Jump));
    return B.sequence({B.store(Leaving, Way), B.jump(End)});
  };
  Exits Postponed = Out;
  Postponed.Break = Postpone(Out.Break);
  Postponed.Continue = Postpone(Out.Continue);
  Postponed.Return = Postpone(returnWith(B.load(Result)));
  Postponed.Result = Result;

  Nodes Block;
  {
    const SaveAndRestore Inside(Out, Postponed);
    if (const Syntax Target = Item["optional_vars"])
      Block.push_back(assign(Target, B.hold(Block, B.load(Yielded))));
    Block.append({Body(), B.label(End)});
  }
  Steps.push_back(Defs.inlineGenerator(Generator, Receiver, With, Yielded,
                                       B.sequence(Block)));
  Steps.append(Jumps);
  return B.sequence(Steps);
}

Code Statements::with(ArrayRef<Syntax> Items, ArrayRef<Syntax> Body) {
  if (Items.empty())
    return block(Body);
  const auto Inside = [&] { return with(Items.drop_front(), Body); };
  const Syntax Manager = Items.front()["context_expr"];
  const Syntax Callee = Manager["func"];
  const auto Located = at(Manager);
  Meaning Called = resolve(Callee);

  if (Called.Path == "pytest.raises" ||
      Callee.lastName().starts_with("assertRaises")) {
    // Only the last statement is meant to raise.
    const ArrayRef Before =
        Items.size() == 1 ? Body.drop_back() : Body.take_front(0);
    Nodes Steps{block(Before)};
    const Held WasInert = B.hold(Steps, B.load(Mocked.everything()));
    const Code Refused =
        with(Items.drop_front(), Body.drop_front(Before.size()));
    Steps.push_back(B.store(Mocked.everything(), B.integer(1)));
    return B.after(
        Steps,
        B.finally(B.make(Op::Contain, B.make(Op::Try, {Refused, B.nothing()})),
                  B.store(Mocked.everything(), WasInert)));
  }
  if (Callee.lastName() == "subTest" ||
      (Callee.lastName() == "test" && Callee["value"].lastName() == "subtests"))
    return B.make(Op::Contain, Inside());
  if (Called.Path == "contextlib.suppress")
    return B.make(Op::Try, {Inside(), B.nothing()});

  Nodes Steps;
  Held Receiver = nullptr;
  if (Scope *Class = Calls.classOfSelf(Callee["value"])) {
    Called = Names.member(Meaning::ofClass(*Class), Callee.lastName());
    Receiver = B.hold(Steps, Exprs.value(Callee["value"]));
  }
  if (Called.Is == Meaning::Function && Called.Body->IsGenerator &&
      !Defs.isBeingInlined(*Called.Body))
    return B.after(
        Steps, withGenerator(*Called.Body, Receiver, Items.front(), Inside));

  const Held Object = B.hold(Steps, Exprs.value(Manager));
  const bool DoesNothing =
      isHarmless(Called.Path) || isHarmlessMethod(Callee.lastName());
  const Held Entered = B.hold(
      Steps, DoesNothing ? B.unknown() : Calls.invoke(Object, "__enter__"));
  if (const Syntax Target = Items.front()["optional_vars"])
    Steps.push_back(assign(Target, Entered));
  const Code Exit = DoesNothing ? B.nothing()
                                : Calls.invoke(Object, "__exit__",
                                               {B.none(), B.none(), B.none()});
  return B.after(Steps, B.finally(Inside(), Exit));
}

Code Statements::statement(Syntax S) {
  const SaveAndRestore Located(B.Where, Location{&Here->File.Text, S.begin(),
                                                 S.begin(), endOfHeader(S)});
  if (S.is("Expr"))
    return Exprs.value(S["value"]);
  if (S.is("Assign", "AugAssign", "AnnAssign") && S["value"])
    return assignment(S);
  if (S.is("If"))
    return B.branch(Exprs.condition(S["test"]), block(S.list("body")),
                    block(S.list("orelse")));
  if (S.is("For", "AsyncFor", "While"))
    return loop(S);
  if (S.is("Break") && Out.Break)
    return Out.Break;
  if (S.is("Continue") && Out.Continue)
    return Out.Continue;
  if (S.is("Return"))
    return returnWith(Exprs.resultOf(S));
  if (S.is("Raise"))
    return raise(S);
  if (S.is("Assert"))
    return B.make(Op::Assert, Exprs.condition(S["test"]), Throws);
  if (S.is("Try", "TryStar"))
    return tryStatement(S);
  if (S.is("With", "AsyncWith"))
    return with(S.list("items"), S.list("body"));
  if (S.is("Match"))
    return match(S);
  if (S.isFunction() || S.is("ClassDef"))
    return Defs.definition(S);
  if (S.is("Import", "ImportFrom") && Out.HasHandler)
    return B.branch(B.unknown(), B.raise());
  return B.nothing();
}

} // namespace gpu_tidy::python
