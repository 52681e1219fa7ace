#include "frontend/python/lower/Lowering.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace gpu_tidy::python {

using namespace ir;

/// The model tells no more values apart.
static constexpr size_t MostParameterSets = 16;

ArrayRef<Tests::Fixture> Tests::fixturesFor(Scope *Class) {
  const auto [Slot, IsNew] = Fixtures.try_emplace(Class);
  std::vector<Fixture> &Found = Slot->second;
  if (!IsNew)
    return Found;
  SmallVector<Scope *> Providers;
  if (Class)
    Providers = Names.ancestryOf(*Class).Classes;
  const auto AddModule = [&](Scope &Module) {
    Providers.push_back(&Module);
    Providers.append(Names.starredModules(Module));
  };
  AddModule(Main);
  for (const SourceFile *Conftest : Main.File.Source.Conftests)
    AddModule(Names.moduleOf(Sources.read(*Conftest)));

  for (const Scope *Provider : Providers)
    for (const auto &[Text, Member] : Provider->Names)
      if (Scope *Body = Names.resolve(*Member).Body)
        if (const Syntax Mark = Body->decorator("fixture"))
          Found.push_back(
              {Mark.argument("name").string().value_or(Text), Body});
  return Found;
}

/// The calls to one kind of pytest mark that apply to a function, class or
/// module.
static SyntaxList marksOn(const Scope &Marked, StringRef Kind) {
  SyntaxList Marks = Marked.marks();
  erase_if(Marks, [&](Syntax S) { return S["func"].lastName() != Kind; });
  return Marks;
}

/// Any one of the listed sets of parameters.
Code Tests::choiceOf(Syntax Sets, bool IsSingle) {
  // The list may have a name of its own.
  if (const Meaning Is = resolve(Sets);
      Is.Is == Meaning::Variable && Is.Of->Definitions.size() == 1 &&
      Is.Of->In == &Here->module() &&
      Is.Of->Definitions.front().Detail.is("Tuple", "List") &&
      !Defs.isChanged(*Is.Of))
    Sets = Is.Of->Definitions.front().Detail;
  Nodes Choices;
  for (const Syntax Set : Sets.list("elts")) {
    if (resolve(Set["func"]).Path == "pytest.param") {
      const Arguments Values = Calls.evaluate(Set.list("args"));
      Choices.push_back(
          B.after(Values.Steps, IsSingle && !Values.Given.empty()
                                    ? Values.Given.front().Value
                                    : Exprs.sequenceOf("tuple", Values.Given)));
    } else {
      Choices.push_back(Exprs.value(Set));
    }
  }
  return Choices.empty() || Choices.size() > MostParameterSets
             ? B.forget(Exprs.value(Sets))
             : B.make(Op::Choice, Choices);
}

void Tests::parametrise(Harness &H, const Scope &Marked) {
  const SaveAndRestore Outside(Here, Marked.Parent ? Marked.Parent : &Main);
  for (const Syntax Mark : marksOn(Marked, "parametrize")) {
    if (Mark.argument("indirect"))
      continue;
    const Syntax Spelled = Mark.argument("argnames", 0);
    SmallVector<StringRef> Parameters;
    SplitString(Spelled.string().value_or(""), Parameters, ", ");
    const bool IsSingle = Parameters.size() == 1;
    for (const Syntax Each : Spelled.list("elts"))
      Parameters.push_back(Each.string().value_or(""));

    const Held Chosen =
        B.hold(H.Steps, choiceOf(Mark.argument("argvalues", 1), IsSingle));
    for (const auto &[I, Parameter] : enumerate(Parameters))
      H.Provided[Parameter] =
          B.hold(H.Steps,
                 B.temporary(IsSingle ? Chosen : B.item(Chosen, B.integer(I))));
  }
}

static bool isPytestFixture(StringRef Name) {
  return Name.starts_with("cap") || Name.starts_with("tmp") ||
         is_contained({"monkeypatch", "pytestconfig", "recwarn", "subtests"},
                      Name);
}

/// Whether an unseen fixture or decorator is named like one that tidies up.
static bool suggestsRestoring(StringRef Name) {
  return any_of(wordsOfName(Name), [](StringRef Word) {
    return holdsWord(
        "clean cleanup default defaults guard isolate preserve reset restore",
        Word);
  });
}

/// Yields the cell that will hold a test's or a fixture's argument.
Held Tests::request(Harness &H, StringRef Name, Held Finalisers) {
  if (const Held Known = H.Provided.lookup(Name))
    return Known;
  if (Name == "request") {
    const Held Request =
        B.hold(H.Steps,
               Defs.construct(Names.modelClass(CleanupsModel, "_Request"), {}));
    H.Steps.push_back(B.store(B.slot(Request, "_cleanups"), Finalisers));
    if (const Scope *Fixture =
            H.Requesters.empty() ? nullptr : H.Requesters.back()) {
      const SaveAndRestore Outside(Here, Fixture->Parent);
      H.Steps.push_back(
          B.store(B.slot(Request, "param"),
                  choiceOf(Fixture->decorator("fixture").argument("params"),
                           /*IsSingle=*/true)));
    }
    return B.hold(H.Steps, B.temporary(Request));
  }
  // A fixture that asks for its own name gets the one that it overrides.
  for (const Fixture &F : H.Available)
    if (F.Name == Name && !is_contained(H.Requesters, F.Body))
      return setUp(H, *F.Body);
  H.MayRestore |= suggestsRestoring(Name);
  const bool NamesDevice = Name.contains("dev") || Name.contains("cuda");
  const Code Value =
      isPytestFixture(Name)
          ? B.unknown()
          : B.unseen(Name, {}, NamesDevice ? MaySelectDevice : 0);
  return H.Provided[Name] = B.hold(H.Steps, B.temporary(Value));
}

Arguments Tests::argumentsFor(Harness &H, const Scope &F, Held Finalisers) {
  SyntaxList Parameters = F.parameters();
  Parameters.pop_back_n(F.Node["args"].list("defaults").size());
  Parameters.append(F.Node["args"].list("kwonlyargs"));
  Arguments With;
  for (const Syntax P :
       drop_begin(Parameters, F.takesSelf() && !Parameters.empty() ? 1 : 0))
    With.Given.push_back(
        {B.load(request(H, P.text("arg"), Finalisers)), P.text("arg")});
  return With;
}

Held Tests::addCleanups(Harness &H) {
  return B.hold(H.Steps, Defs.construct(
                             Names.modelClass(CleanupsModel, "ExitStack"), {}));
}

Held Tests::setUp(Harness &H, Scope &Body) {
  for (const Harness::SetUp &Done : H.Order)
    if (Done.Body == &Body)
      return Done.Value;
  const Held Finalisers = addCleanups(H);
  H.Requesters.push_back(&Body);
  Arguments With = argumentsFor(H, Body, Finalisers);
  H.Requesters.pop_back();
  H.Order.push_back(
      {&Body, B.hold(H.Steps, B.make(Op::New)), Finalisers, std::move(With)});
  return H.Order.back().Value;
}

Code Tests::aroundFixture(Harness &H, const Harness::SetUp &F, Code Inside) {
  cover(*F.Body);
  const bool ConfiguresRun =
      F.Body->File.Source.isConftest() || F.Body->outlivesTests();
  const auto Enter = [&](bool Configures) {
    return B.store(ForModels.configuresRun(), B.integer(Configures));
  };
  Inside = B.finally(B.sequence({B.call("", B.primitive(keepAliveIntrinsic()),
                                        B.argument(B.load(F.Value))),
                                 Enter(false), Inside}),
                     Enter(ConfiguresRun));
  // What happens to the test is not thrown into the generator.
  const Code Runs =
      F.Body->IsGenerator
          ? Defs.inlineGenerator(*F.Body, H.Object, F.Takes, F.Value,
                                 B.make(Op::Contain, Inside))
          : B.sequence({B.store(F.Value, Calls.callVisible(
                                             Defs.closure(*F.Body, H.Object),
                                             F.Takes, "")),
                        Inside});
  return B.finally(B.sequence({Enter(ConfiguresRun), Runs}),
                   Calls.invoke(F.Cleanups, "close"));
}

/// A teardown runs only if its set-up completed.
Code Tests::aroundHooks(Harness &H, bool OfSuite, Code Inside) {
  struct Hooks {
    StringRef SetUp, TearDown;
    bool OfSuite, OfClass;
  };
  static constexpr Hooks InnermostFirst[] = {
      {"setUp", "tearDown", false, true},
      {"asyncSetUp", "asyncTearDown", false, true},
      {"setup_method", "teardown_method", false, true},
      {"setup_function", "teardown_function", false, false},
      {"setUpClass", "tearDownClass", true, true},
      {"setup_class", "teardown_class", true, true},
      {"setUpModule", "tearDownModule", true, false},
      {"setup_module", "teardown_module", true, false}};
  for (const Hooks &Pair : InnermostFirst) {
    if (Pair.OfSuite != OfSuite || (Pair.OfClass && !H.Class) ||
        (!Pair.OfClass && !OfSuite && H.Class))
      continue;
    const auto Run = [&](StringRef Hook) -> Code {
      const Meaning Is = Pair.OfClass
                             ? Names.member(Meaning::ofClass(*H.Class), Hook)
                             : Names.exported(Main, Hook).value_or(Meaning());
      if (Is.Is != Meaning::Function || Is.Body->decorator("fixture"))
        return B.nothing();
      return Calls.callVisible(Defs.closure(*Is.Body, H.Object), {}, "");
    };
    Inside =
        B.sequence({Run(Pair.SetUp), B.finally(Inside, Run(Pair.TearDown))});
  }
  return Inside;
}

static bool isTestCase(const Ancestry &Bases) {
  return any_of(Bases.Classes, [](const Scope *Class) {
    return Class->File.Source.Described && Class->name() == "TestCase";
  });
}

/// A visible decorator may tidy up after its test.
Code Tests::decoratorsOf(Harness &H, const Scope &Test) {
  const SaveAndRestore Outside(Here, Test.Parent);
  Nodes Steps;
  for (const Syntax Decorator : Test.Node.list("decorator_list"))
    if (const Meaning Is =
            resolve(Decorator.is("Call") ? Decorator["func"] : Decorator);
        Is.Is == Meaning::Function || Is.Is == Meaning::Class)
      Steps.push_back(B.forget(Exprs.valueOf(Is)));
    else
      H.MayRestore |= suggestsRestoring(lastPart(Is.Path));
  return B.sequence(Steps);
}

/// What importing the main file runs.
Code Tests::importOfMain() {
  SyntaxList Statements = Main.Node.list("body");
  erase_if(Statements, [](Syntax S) {
    return S.is("If") && S["test"]["left"].text("id") == "__name__";
  });
  return B.sequence(
      {B.store(runsAsScript(), B.integer(1)), Stmts.block(Statements)});
}

/// \p Entry is a test, a fixture that no test of this file uses, or the module.
void Tests::addHarness(Scope &Entry, Scope *Class) {
  Harness H;
  H.Class = Class;
  H.Available = fixturesFor(Class);
  const bool IsImport = &Entry == &Main;
  if (IsImport)
    H.Steps.push_back(importOfMain());
  const Held Finalisers = addCleanups(H);
  if (Class) {
    const Ancestry Bases = Names.ancestryOf(*Class);
    H.Object = B.hold(
        H.Steps, B.instance(Defs.classOf(*Class),
                            Bases.HasUnseenBase ? B.unknown() : B.unset()));
    H.Steps.append({B.store(B.slot(H.Object, "_cleanups"), Finalisers),
                    Mocked.byDecoratorsOf(*Class)});
    // The teardown of a base, or of the class that mixes this one in, is
    // unseen.
    H.MayRestore = Bases.HasUnseenBase ||
                   !(isTestCase(Bases) || Class->name().starts_with("Test"));
    if (H.MayRestore)
      H.Steps.append({B.keep(H.Object), B.unseen("")});
  }
  H.Steps.push_back(Mocked.byDecoratorsOf(Entry));

  const std::array<const Scope *, 3> Marked = {&Entry, Class, &Main};
  for (const Scope *Each : Marked)
    if (Each)
      parametrise(H, *Each);
  for (const Fixture &F : reverse(H.Available))
    if (F.Body->decorator("fixture").argument("autouse").integer() == 1)
      request(H, F.Name, Finalisers);
  for (const Scope *Each : Marked)
    for (const Syntax Mark :
         Each ? marksOn(*Each, "usefixtures") : SyntaxList())
      for (const Syntax Used : Mark.list("args"))
        request(H, Used.string().value_or(""), Finalisers);

  Code Runs = nullptr;
  if (IsImport) {
    Runs = B.nothing();
  } else if (Entry.decorator("fixture")) {
    // Whichever test gets its value may be the one to release it.
    Runs = B.keep(B.load(setUp(H, Entry)));
  } else {
    cover(Entry);
    const Arguments With = argumentsFor(H, Entry, Finalisers);
    Runs = B.sequence(
        {decoratorsOf(H, Entry),
         Calls.callVisible(Defs.closure(Entry, H.Object), With, "")});
  }
  Runs = aroundHooks(H, /*OfSuite=*/false, Runs);
  Runs = B.finally(Runs, Calls.invoke(Finalisers, "close"));
  for (const Harness::SetUp &F : reverse(H.Order))
    Runs = aroundFixture(H, F, Runs);

  Function &Made = Unit.addFunction();
  Made.Name = Entry.name();
  Made.Kind =
      any_of(Marked,
             [&](const Scope *Each) { return Each && Workers.isolates(*Each); })
          ? EntryKind::Main
      : IsImport ? EntryKind::Import
                 : EntryKind::Test;
  Made.End = IsImport ? Location() : Entry.File.at(Entry.Node.end() - 1);
  Made.Body = B.after(H.Steps, aroundHooks(H, /*OfSuite=*/true, Runs));
  if (H.MayRestore)
    Made.Body = B.finally(Made.Body, ForModels.restoreSomehow());
  Unit.Roots.push_back(&Made);
}

/// The functions and classes that a module or class defines, on any branch.
SmallVector<Scope *> Tests::definedIn(Scope &Owner) {
  SmallVector<Scope *> Found;
  for (const Name *Member : make_second_range(Owner.Names))
    for (const Name::Definition &D : Member->Definitions)
      if (D.Statement.isFunction() || D.Statement.is("ClassDef"))
        Found.push_back(&Names.inner(D.Statement, Owner));
  return Found;
}

void Tests::addTests(Scope &In) {
  Scope *Class = In.isClass() ? &In : nullptr;
  StringSet<> Overridden;
  for (Scope *Owner :
       Class ? Names.ancestryOf(In).Classes : SmallVector<Scope *>{&In}) {
    for (Scope *Each : definedIn(*Owner)) {
      if (Each->isClass() && Owner == &In)
        addTests(*Each);
      else if (!Each->isClass() && Each->name().starts_with("test") &&
               !Each->decorator("fixture") &&
               !Overridden.contains(Each->name()))
        addHarness(*Each, Class);
    }
    Overridden.insert_range(make_first_range(Owner->Names));
  }
}

void Tests::addRoots(Scope &In) {
  for (Scope *Each : definedIn(In)) {
    if (Each->isClass())
      addRoots(*Each);
    else if (!Each->decorator("fixture"))
      Defs.functionOf(*Each);
    else if (!Covered.contains(Each->Node.identity()))
      Defs.later(Main, [this, Each, &In] {
        addHarness(*Each, In.isClass() ? &In : nullptr);
      });
  }
}

void Tests::run() {
  Mocked.findMocks();
  RunsAsScript.Initialiser = B.store(runsAsScript(), B.integer(0));

  addTests(Main);
  // A module of helpers is like a header: its callers are in other files.
  const StringRef Stem = sys::path::stem(Main.File.Source.Path);
  const bool HoldsTests = !Unit.Roots.empty() ||
                          (Options.IsTestPath && (Stem.starts_with("test_") ||
                                                  Stem.ends_with("_test")));
  if (!Unit.Roots.empty() && any_of(Sources.models(), [](const SourceFile *S) {
        return S->Described->Text.contains("setting(");
      }))
    addHarness(Main, nullptr);
  addRoots(Main);

  Function &Script = Unit.addFunction();
  Script.Name = "<module>";
  Script.Kind = EntryKind::Main;
  Script.Body = B.sequence({B.store(runsAsScript(), B.integer(1)),
                            Stmts.block(Main.Node.list("body"))});
  Unit.Roots.push_back(&Script);
  Defs.finishLowering();

  for (const auto &[Defined, F] : Defs.functions()) {
    if (&Defined->module() != &Main ||
        Covered.contains(Defined->Node.identity()))
      continue;
    if (Workers.runs(*Defined))
      F->Kind = EntryKind::Main;
    else if (HoldsTests && Defined->Parent == &Main && !Defined->IsGenerator &&
             !Defs.isReferenced(*Defined))
      F->Kind = EntryKind::Test;
    Unit.Roots.push_back(F);
  }
}

} // namespace gpu_tidy::python
