#include "frontend/python/lower/Lowering.h"

using namespace llvm;

namespace gpu_tidy::python {

using namespace ir;

void Definitions::later(Scope &In, std::function<void()> Work) {
  Pending.emplace_back(&In, std::move(Work));
}

void Definitions::finishLowering() {
  for (; !Pending.empty(); Pending.pop_front()) {
    Here = Pending.front().first;
    B.Where = {};
    Pending.front().second();
  }
  for (const auto &[Defined, Made] : Classes)
    addNamedMethods(*Defined, *Made);
}

/// Gives a model's class the methods that are called and fit its patterns.
void Definitions::addNamedMethods(Scope &Defined, Class &Made) {
  if (!Defined.File.Source.describesGpuLibrary())
    return;
  for (Scope *Ancestor : Names.ancestryOf(Defined).Classes)
    for (const StringRef Called : CalledMethods)
      if (const Scope *Does = Names.standIn(*Ancestor, "named", Called))
        Made.Overriders.try_emplace(
            getterOf(Called),
            &accessor(*Ancestor->find(Does->name()), /*Sets=*/false));
}

Function &Definitions::addFunction(StringRef Name, bool Opaque) {
  Function &F = Unit.addFunction();
  F.Name = Unit.save(Name);
  F.Opaque = Opaque;
  F.Parameters = {{B.Positional}, {B.Keywords}};
  return F;
}

/// The function that stands for a class or an API call used as a value.
const Function &Definitions::thunk(Purpose Of, std::function<Code()> Body) {
  Function *&Slot = Thunks[Of];
  if (!Slot) {
    Slot = &addFunction("", /*Opaque=*/true);
    later(*Here, [this, F = Slot, Body = std::move(Body)] {
      F->Body = B.make(Op::Return, Body());
    });
  }
  return *Slot;
}

VariableId Definitions::variableFor(const void *Of) {
  const auto [Slot, IsNew] = Variables.try_emplace(Of);
  if (IsNew)
    Slot->second = Unit.addId();
  return Slot->second;
}

Code Definitions::addressOf(const Name &N) {
  if (N.In->isLocal())
    return B.variable(variableFor(&N));
  Global *&Slot = Globals[&N];
  if (!Slot) {
    Slot = &Unit.addGlobal();
    Slot->Name = N.Text;
    Slot->Where = N.In->File.at(0);
    Slot->OwnsContents = true;
    if (!N.ChangesLater)
      later(*N.In, [this, G = Slot, &N] { G->Initialiser = initialiserOf(N); });
  }
  return B.global(*Slot);
}

/// The names that a statement binds, whose values it stores into, or that it
/// passes to a function at the top level.
static DenseSet<StringRef> shapedBy(Syntax Statement) {
  DenseSet<StringRef> Shaped;
  const auto AddRoot = [&](Syntax S) {
    while (S.is("Attribute", "Subscript"))
      S = S["value"];
    Shaped.insert(S.text("id"));
  };
  const Syntax Call = Statement.is("Expr") ? Statement["value"] : Syntax();
  if (Call["func"].is("Name"))
    for_each(Call.list("args"), AddRoot);
  else
    AddRoot(Call["func"]);
  Statement.walk([&](Syntax S) {
    const bool Defines = S.isFunction() || S.is("ClassDef");
    if (Defines)
      Shaped.insert(S.text("name"));
    else if (S.text("ctx") == "Store")
      AddRoot(S);
    return !Defines;
  });
  return Shaped;
}

/// The statements of its module or class that a name depends on.
SyntaxList Definitions::shapersOf(const Name &N) {
  const auto [Slot, IsNew] = Shapers.try_emplace(N.In);
  if (IsNew)
    for (const Syntax Statement : N.In->Node.list("body"))
      for (const StringRef Shaped : shapedBy(Statement))
        Slot->second[Shaped].push_back(Statement);
  return Slot->second.lookup(N.Text);
}

/// A test runs only the statements that it depends on.
Code Definitions::initialiserOf(const Name &N) {
  const Code Runs = B.make(Op::Contain, Stmts.block(shapersOf(N)));
  return &N.In->module() == &Main
             ? B.branch(B.negate(B.load(Roots.runsAsScript())), Runs)
             : Runs;
}

Code Definitions::keepLocals(const Scope &F) {
  Nodes Steps;
  for (const Name *Local : make_second_range(F.Names))
    Steps.push_back(B.keep(B.load(addressOf(*Local))));
  return B.sequence(Steps);
}

Code Definitions::makeLocals(const Scope &S) {
  Nodes Steps;
  for (const Name *Local : make_second_range(S.Names))
    Steps.push_back(B.bind(variableFor(Local), B.make(Op::New)));
  return B.sequence(Steps);
}

/// Gives the parameters their values. Defaults are captured where a function
/// has captures, because a loop may have changed what they were made from.
Code Definitions::prologue(Scope &F, Held Positional, Held Keywords,
                           Code Receiver) {
  Nodes Steps{makeLocals(F), Mocked.byDecoratorsOf(F)};
  const auto Set = [&](Syntax Parameter, Code Value) {
    if (const Name *Local = F.find(Parameter.text("arg")))
      Steps.push_back(B.store(addressOf(*Local), Value));
  };
  const auto ByKeyword = [&](Syntax Parameter, Syntax Default) {
    const SaveAndRestore Outside(Here, F.Parent);
    const Code Otherwise = !Default ? B.unknown()
                           : F.Parent->isLocal() && !F.IsGenerator
                               ? B.loadVariable(variableFor(Default.identity()))
                               : Exprs.value(Default);
    return B.let(B.load(B.slot(Keywords, Parameter.text("arg"))), [&](Held V) {
      return B.branch(B.is(V, UnsetShape), Otherwise, V);
    });
  };

  const Syntax Signature = F.Node["args"];
  const SyntaxList All = F.parameters();
  SyntaxList Defaults = Signature.list("defaults");
  Defaults.insert(Defaults.begin(), All.size() - Defaults.size(), Syntax());
  const Held Count = B.hold(Steps, B.load(B.size(Positional)));
  int64_t Position = 0;
  for (const auto &[Parameter, Default] : zip(All, Defaults)) {
    if (&Parameter == All.begin() && F.takesSelf()) {
      Set(Parameter, Receiver ? Receiver : B.unknown());
      continue;
    }
    const Code Index = B.integer(Position++);
    const Code IsGiven = B.branch(
        B.isKnown(Count), B.binary(BinaryOp::Less, Index, Count), B.integer(1));
    Set(Parameter, B.branch(IsGiven, B.load(B.index(Positional, Index)),
                            ByKeyword(Parameter, Default)));
  }
  for (const auto &[Parameter, Default] :
       zip(Signature.list("kwonlyargs"), Signature.list("kw_defaults")))
    Set(Parameter, ByKeyword(Parameter, Default));
  if (const Syntax Rest = Signature["vararg"])
    Set(Rest, Position == 0 ? Positional
                            : Exprs.slice(Positional, B.integer(Position),
                                          B.none(), B.none()));
  Set(Signature["kwarg"], Keywords);
  if (F.outlivesTests())
    Steps.push_back(B.make(Op::Defer, keepLocals(F)));
  return B.sequence(Steps);
}

Function &Definitions::functionOf(Scope &F) {
  if (Function *Known = Functions.lookup(&F))
    return *Known;
  Function &Made = addFunction(F.name(), F.File.Source.Described);
  Functions[&F] = &Made;
  Made.End = F.File.at(F.Node.end() - 1);
  later(F, [this, &F, &Made] {
    Nodes Steps;
    const Held Positional = B.hold(Steps, B.loadVariable(B.Positional));
    const Held Keywords = B.hold(Steps, B.loadVariable(B.Keywords));
    if (const Code IsReplaced = Mocked.hides(F))
      Steps.push_back(B.branch(
          IsReplaced,
          B.make(Op::Return, B.unseen(F.name(), {Positional, Keywords}))));
    Steps.push_back(prologue(F, Positional, Keywords, B.loadVariable(B.Self)));
    Steps.push_back(F.Node.is("Lambda")
                        ? B.make(Op::Return, Exprs.value(F.Node["body"]))
                        : Stmts.block(F.Node.list("body")));
    Made.Body = B.make(Op::Scope, Steps);
  });
  return Made;
}

/// The variables of enclosing functions that \p F mentions.
Nodes Definitions::capturesOf(Scope &F) {
  Nodes Captures;
  if (!F.Parent->isLocal())
    return Captures;
  DenseSet<const Name *> Seen;
  F.Node.walk([&](Syntax S) {
    const Name *Used = S.is("Name") ? Scopes::lookUp(S.text("id"), F) : nullptr;
    if (Used && Used->In != &F && Used->In->isLocal() &&
        Seen.insert(Used).second)
      Captures.push_back(B.bind(variableFor(Used), addressOf(*Used)));
    return true;
  });
  return Captures;
}

static SyntaxList defaultsOf(Syntax Function) {
  SyntaxList Defaults = Function["args"].list("defaults");
  Defaults.append(Function["args"].list("kw_defaults"));
  erase_if(Defaults, [](Syntax S) { return !S; });
  return Defaults;
}

Code Definitions::closure(Scope &F, Code Receiver) {
  Referenced.insert(&F);
  Nodes Captures = capturesOf(F);
  if (F.Parent->isLocal())
    for (const Syntax Default : defaultsOf(F.Node))
      Captures.push_back(B.bind(variableFor(Default.identity()),
                                B.temporary(Exprs.value(Default))));
  const Code Made = B.bound(functionOf(F), Receiver, Captures);
  // A generator is followed only where it is inlined.
  if (F.IsGenerator && F.decorator("contextmanager") && F.Parent->isLocal())
    return B.unknown();
  return F.IsGenerator ? B.forget(Made) : Made;
}

/// Only the decorators that a GPU library's model defines are applied.
Code Definitions::decoratedClosure(Scope &F) {
  const SaveAndRestore Outside(Here, F.Parent);
  for (const Syntax Decorator : F.Node.list("decorator_list"))
    if (const Meaning Is =
            resolve(Decorator.is("Call") ? Decorator["func"] : Decorator);
        Is.Is == Meaning::Function &&
        Is.Body->File.Source.describesGpuLibrary())
      return B.let(closure(F), [&](Held Plain) {
        return Calls.callValue(Exprs.value(Decorator), "", nullptr,
                               {{}, {{Plain}}});
      });
  return closure(F);
}

Code Definitions::definition(Syntax S) {
  Scope &Defined = Names.inner(S, *Here);
  Nodes Steps;
  // Decorators are evaluated, and taken to leave the function as it is.
  for (const Syntax Decorator : S.list("decorator_list"))
    if (Decorator.is("Call"))
      Steps.append(Calls.argumentsOf(Decorator).Steps);
  if (Defined.isClass()) {
    // Methods have no captures, so what they might release is given up on.
    for (const Code Capture : capturesOf(Defined))
      Steps.push_back(B.forget(B.load(Capture->Operands.front())));
    const SaveAndRestore Inside(Here, &Defined);
    if (Defined.Parent->isLocal() && &Defined.module() == &Main)
      Roots.addRoots(Defined);
    return B.after(Steps, Stmts.block(S.list("body")));
  }
  Name &Bound = *Scopes::lookUp(Defined.name(), *Here);
  if (Here->isLocal() ||
      (!Here->isClass() && Names.resolve(Bound).Is == Meaning::Variable)) {
    const Held Made = B.hold(Steps, decoratedClosure(Defined));
    // A method that decorates, such as addfinalizer, registers the function.
    for (const Syntax Decorator : S.list("decorator_list"))
      if (Decorator.is("Attribute") &&
          resolve(Decorator).Is == Meaning::Dynamic)
        Steps.push_back(
            Calls.invoke(B.hold(Steps, Exprs.value(Decorator["value"])),
                         Decorator.text("attr"), Made));
    return B.after(Steps, B.store(addressOf(Bound), Made));
  }
  for (const Syntax Default : defaultsOf(S))
    Steps.push_back(Exprs.value(Default));
  return B.sequence(Steps);
}

/// Runs a generator in the current frame, with \p Resume at each `yield`.
Code Definitions::inlineGenerator(Scope &Generator, Held Receiver,
                                  const Arguments &With, Held Yielded,
                                  Code Resume) {
  Roots.cover(Generator);
  Nodes Steps;
  const auto [Positional, Keywords] = Calls.pack(Steps, With);
  const LabelId End = Unit.addId();
  Exits Own;
  Own.Return = B.jump(End);
  Own.Result = B.hold(Steps, B.make(Op::New));
  Own.Resume = Resume;
  Own.Yielded = Yielded;

  const SaveAndRestore Leaving(Out, Own);
  const SaveAndRestore Inside(Here, &Names.copyOf(Generator));
  Inlining.push_back(Generator.Node.identity());
  // It is not entered, so a global tells the run's trace of its file.
  Global &Used = Unit.addGlobal();
  Used.Where = Generator.File.at(0);
  Steps.push_back(B.global(Used));
  Steps.push_back(prologue(*Here, Positional, Keywords, Receiver));
  Steps.push_back(Stmts.block(Generator.Node.list("body")));
  Inlining.pop_back();
  Steps.push_back(B.label(End));
  return B.make(Op::Scope, Steps);
}

/// The method of this name that has this decorator, if there is one.
static Syntax decorated(Scopes &Names, const Name &Member, StringRef With) {
  for (const Name::Definition &D : Member.Definitions)
    if (D.Statement.isFunction() &&
        Names.inner(D.Statement, *Member.In).decorator(With))
      return D.Statement;
  return {};
}

/// The overrider that reads or, for a property, writes a member of a class.
const Function &Definitions::accessor(Name &Member, bool Sets) {
  Function *&Slot = Accessors[{&Member, Sets}];
  if (Slot)
    return *Slot;
  Slot = &addFunction(Member.Text, /*Opaque=*/true);
  Slot->Parameters = {{B.Self}, {B.Positional}};
  later(*Member.In, [this, &Member, Sets, F = Slot] {
    const Code Object = B.loadVariable(B.Self);
    Syntax Property = decorated(Names, Member, Sets ? "setter" : "property");
    if (!Property)
      Property = decorated(Names, Member, "cached_property");
    const Meaning Is = Names.resolve(Member);
    if (!Property && Is.Is == Meaning::Function &&
        Is.Body->decorator("property"))
      Property = Is.Body->Node;
    Code Result = nullptr;
    if (const Syntax Setting = ForModels.settingBehind(Member)) {
      const Code Title = Exprs.value(Setting.argument("", 0));
      Result = !Sets ? ForModels.getSetting(Title)
                     : B.branch(Mocked.hides(Member.Text), B.none(),
                                ForModels.setSetting(
                                    Title, B.loadVariable(B.Positional),
                                    Exprs.value(Setting.argument("", 1))));
    } else if (Property) {
      Arguments With;
      if (Sets)
        With.Given.push_back({B.loadVariable(B.Positional)});
      Result = Calls.callVisible(
          closure(Names.inner(Property, *Member.In), Object), With, "");
    } else if (Is.Is == Meaning::Function && Is.Body->isMethod()) {
      Result = closure(*Is.Body, Object);
    } else {
      Result = B.let(B.load(B.slot(Object, Member.Text)), [&](Held Own) {
        return B.branch(B.is(Own, UnsetShape), Exprs.valueOf(Is), Own);
      });
    }
    F->Body = B.make(Op::Return, Result);
  });
  return *Slot;
}

bool Definitions::isAttributeAnywhere(StringRef Name) {
  for (const ParsedFile &File : drop_begin(Sources.files(), FilesSearched))
    forEachWord(File.text(), [&](StringRef Word) {
      if (Word.data() != File.text().data() && Word.data()[-1] == '.')
        Attributes.insert(Word);
    });
  FilesSearched = Sources.files().size();
  return Attributes.contains(Name);
}

const Class &Definitions::classOf(Scope &Defined) {
  Class *&Slot = Classes[&Defined];
  if (Slot)
    return *Slot;
  Class &Made = *(Slot = &Unit.addClass());
  Made.IsImmutable = Defined.File.Source.describesGpuLibrary();
  const Function &Mark = thunk({}, [this] { return B.nothing(); });
  StringMap<StringRef> LastOwner;
  for (const Scope *Ancestor : Names.ancestryOf(Defined).Classes) {
    Made.Overriders[ancestorMark(Ancestor->name())] = &Mark;
    for (const auto &[Text, Member] : Ancestor->Names) {
      // Or else each test of a class would seem to reach all the others.
      if (Text.starts_with("test") && !isAttributeAnywhere(Text))
        continue;
      // What is overridden is still there for super().
      const auto [Previous, IsFirst] = LastOwner.try_emplace(Text);
      Made.Overriders[getterOf(
          IsFirst ? Text.str() : (Text + " after " + Previous->second).str())] =
          &accessor(*Member, /*Sets=*/false);
      Previous->second = Ancestor->name();
      if (IsFirst && (decorated(Names, *Member, "setter") ||
                      ForModels.settingBehind(*Member)))
        Made.Overriders[setterOf(Text)] = &accessor(*Member, /*Sets=*/true);
    }
  }
  return Made;
}

Code Definitions::construct(Scope &Class, Held Positional, Held Keywords) {
  Nodes Steps;
  const bool IsOpen = Names.ancestryOf(Class).HasUnseenBase ||
                      !Class.Node.list("decorator_list").empty();
  const Held Object = B.hold(
      Steps, B.instance(classOf(Class), IsOpen ? B.unknown() : B.unset()));
  const Held Initialise = B.hold(Steps, B.attribute(Object, "__init__"));
  Steps.push_back(
      B.branch(B.is(Initialise, FunctionShape),
               B.call(Class.name(), Initialise,
                      {B.argument(Positional), B.argument(Keywords)}, OwnName),
               B.unseen(Class.name(), {Positional, Keywords})));
  // The garbage collector will see to whatever it holds.
  Steps.push_back(
      B.branch(B.hasOverrider(Object, getterOf("__del__")), B.keep(Object)));
  return B.after(Steps, Object);
}

Code Definitions::construct(Scope &Class, const Arguments &With) {
  Nodes Steps;
  const auto [Positional, Keywords] = Calls.pack(Steps, With);
  const bool IsDictOfKeywords =
      &Class == &Names.modelClass(ContainersModel, "dict") &&
      none_of(With.Given, [](const auto &A) { return A.Keyword.empty(); });
  return B.after(Steps, IsDictOfKeywords
                            ? Keywords
                            : construct(Class, Positional, Keywords));
}

} // namespace gpu_tidy::python
