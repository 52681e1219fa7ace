#include "frontend/python/lower/Scopes.h"
#include "frontend/python/Names.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace gpu_tidy::python {

SyntaxList Scope::parameters() const {
  SyntaxList Positional = Node["args"].list("posonlyargs");
  Positional.append(Node["args"].list("args"));
  return Positional;
}

Syntax Scope::decorator(StringRef Text) const {
  for (const Syntax D : Node.list("decorator_list"))
    if ((D.is("Call") ? D["func"] : D).lastName() == Text)
      return D;
  return {};
}

SyntaxList Scope::marks() const {
  SyntaxList Marks = Node.list("decorator_list");
  if (const Name *Common = find("pytestmark")) {
    for (const Name::Definition &D : Common->Definitions) {
      Marks.push_back(D.Detail);
      Marks.append(D.Detail.list("elts"));
    }
  }
  return Marks;
}

bool Scope::outlivesTests() const {
  return decorator("cache") || decorator("lru_cache") ||
         decorator("fixture").argument("scope").string() == "session";
}

static bool isComprehension(Syntax S) {
  return S.is("ListComp", "SetComp", "DictComp", "GeneratorExp");
}

Name &Scopes::declare(Scope &In, StringRef Text) {
  Name *&Slot = In.Names[Text];
  if (!Slot)
    Slot = &AllNames.emplace_back(Name{Text, &In, {}});
  return *Slot;
}

/// Notes what \p Node binds, and returns whether its children may bind more.
bool Scopes::collect(Syntax Node, Scope &Into) {
  const auto Define = [&](StringRef Text, Syntax By = {}, Syntax Detail = {}) {
    if (!Text.empty())
      declare(Into, Text).Definitions.push_back({By, Detail});
  };
  const auto Descend = [&](Syntax Part) {
    Part.walk([&](Syntax Child) { return collect(Child, Into); });
  };
  if (Node.isFunction() || Node.is("ClassDef", "Lambda")) {
    Define(Node.text("name"), Node);
    return false;
  }
  if (Node.is("Assign", "AnnAssign")) {
    SyntaxList Targets = Node.list("targets");
    if (Node["value"])
      Targets.push_back(Node["target"]);
    for (const Syntax Target : Targets)
      if (Target.is("Name"))
        Define(Target.text("id"), Node, Node["value"]);
      else
        Descend(Target);
    Descend(Node["value"]);
    return false;
  }
  if (Node.is("comprehension")) {
    // Its target is the comprehension's own, but a walrus in it is not.
    for (const Syntax Filter : Node.list("ifs"))
      Descend(Filter);
    return false;
  }
  if (Node.is("Import", "ImportFrom")) {
    for (const Syntax Alias : Node.list("names"))
      if (Alias.text("name") == "*")
        Into.StarImports.push_back(Node);
      else if (const StringRef As = Alias.text("asname"); !As.empty())
        Define(As, Node, Alias);
      else
        Define(Alias.text("name").split('.').first, Node, Alias);
    return false;
  }
  if (Node.is("Name") && Node.text("ctx") == "Store")
    Define(Node.text("id"));
  else if (Node.is("ExceptHandler", "MatchAs", "MatchStar"))
    Define(Node.text("name"));
  else if (Node.is("Yield", "YieldFrom"))
    Into.IsGenerator = true;
  else if (Node.is("Global") && Into.Parent)
    Into.Globals.insert_range(Node.texts("names"));
  else if (Node.is("Nonlocal"))
    Into.Nonlocals.append(Node.texts("names"));
  return true;
}

Scope &Scopes::open(Syntax Node, Scope *Parent, const ParsedFile &File) {
  Scope &S = All.emplace_back(Node, Parent, File);
  const auto Collect = [&](Syntax Part) {
    Part.walk([&](Syntax Child) { return collect(Child, S); });
  };
  if (isComprehension(Node)) {
    for (const Syntax Clause : Node.list("generators"))
      Collect(Clause["target"]);
    return S;
  }
  Node["args"].walk([&](Syntax Part) {
    if (Part.is("arg"))
      declare(S, Part.text("arg")).Definitions.emplace_back();
    return Part.is("arguments");
  });
  Collect(Node["body"]);
  for (const Syntax Statement : Node.list("body"))
    Collect(Statement);
  for (const StringRef Text : S.Globals.keys())
    S.Names.erase(Text);
  for (const StringRef Text : S.Nonlocals)
    S.Names.erase(Text);
  if (!Parent && File.text().contains("global"))
    Node.walk([&](Syntax Part) {
      if (Part.is("Global"))
        for (const StringRef Text : Part.texts("names"))
          declare(S, Text).ChangesLater = true;
      return true;
    });
  return S;
}

Scope &Scopes::moduleOf(const ParsedFile &File) {
  Scope *&Slot = Modules[&File];
  if (!Slot)
    Slot = &open(File.tree(), nullptr, File);
  return *Slot;
}

Scope &Scopes::inner(Syntax Node, Scope &Parent) {
  Scope *&Slot = Parent.Inner[Node.identity()];
  if (!Slot)
    Slot = &open(Node, &Parent, Parent.File);
  return *Slot;
}

Scope &Scopes::copyOf(const Scope &Original) {
  return open(Original.Node, Original.Parent, Original.File);
}

Scope &Scopes::modelClass(StringRef File, StringRef Class) {
  return *resolve(*moduleOf(Sources.model(File)).find(Class)).Body;
}

bool Scopes::mayMock() const {
  const StringRef Text = Sources.main().text();
  return any_of(
      ArrayRef<StringRef>{"import mock", "unittest.mock", "mocker", "Mock("},
      [&](StringRef Use) { return Text.contains(Use); });
}

Name *Scopes::lookUp(StringRef Text, Scope &From) {
  for (Scope *S = &From; S; S = S->Parent) {
    if (S->Globals.contains(Text))
      return S->module().find(Text);
    // A class's names are not in scope inside its methods.
    const bool IsHidden = S->isClass() && S != &From;
    if (Name *Found = IsHidden ? nullptr : S->find(Text))
      return Found;
  }
  return nullptr;
}

static Meaning moduleIn(Syntax FromImport, const Scope &In) {
  return Meaning::imported(std::string(FromImport.number("level"), '.') +
                               FromImport.text("module"),
                           &In.File.Source);
}

Scope *Scopes::visibleModule(const Meaning &M) {
  const SourceFile *Source = M.From ? M.From->Imports.lookup(M.Path) : nullptr;
  if (!Source || !Sources.read(*Source).tree())
    return nullptr;
  return &moduleOf(Sources.read(*Source));
}

Meaning Scopes::resolveImport(const Name::Definition &D, const Scope &In) {
  const StringRef Path = D.Detail.text("name");
  if (D.Statement.is("ImportFrom"))
    return member(moduleIn(D.Statement, In), Path);
  // A model may have an object for what is really a module.
  if (const auto [Parent, Last] = Path.rsplit('.');
      !D.Detail.text("asname").empty() && !Last.empty() &&
      Sources.modelOf(Parent))
    if (Meaning Object = member(Meaning::imported(Parent), Last);
        Object.Is == Meaning::Variable)
      return Object;
  return Meaning::imported(
      D.Detail.text("asname").empty() ? Path.split('.').first : Path,
      &In.File.Source);
}

Meaning Scopes::resolve(Name &N) {
  Meaning Variable{Meaning::Variable, &N, nullptr, "", nullptr};
  if (N.IsBeingResolved)
    return Variable;
  const SaveAndRestore Resolving(N.IsBeingResolved, true);
  if (any_of(N.Definitions, [](const Name::Definition &D) {
        return D.Detail["func"].lastName().ends_with("Mock");
      }))
    return Variable;
  // Imports come with fallbacks, of which the first is the one meant.
  for (const Name::Definition &D : N.Definitions) {
    if (D.Statement.is("Import", "ImportFrom"))
      return resolveImport(D, *N.In);
    if (D.Detail["func"].lastName() == "importorskip" &&
        D.Detail.argument("", 0).string())
      return resolveCall(D.Detail, *N.In);
  }
  if (N.Definitions.size() != 1 || N.ChangesLater)
    return Variable;
  const auto [Statement, Value] = N.Definitions.front();
  if (Statement.isFunction() || Statement.is("ClassDef"))
    return {Statement.isFunction() ? Meaning::Function : Meaning::Class, &N,
            &inner(Statement, *N.In), "", nullptr};
  // In a class, `Process = Process` means the outer one.
  const bool Shadows = Value.is("Name") && Value.text("id") == N.Text;
  Meaning Alias = resolve(Value, Shadows ? N.In->module() : *N.In);
  return Alias.Is == Meaning::Dynamic || Alias.Is == Meaning::Variable
             ? Variable
             : Alias;
}

SmallVector<Scope *> Scopes::starredModules(Scope &Module) {
  SmallVector<Scope *> Found;
  for (const Syntax Import : Module.StarImports)
    if (Scope *Visible = visibleModule(moduleIn(Import, Module)))
      Found.push_back(Visible);
  return Found;
}

std::optional<Meaning> Scopes::exported(Scope &Module, StringRef Text) {
  if (Name *Own = Module.find(Text))
    return Own->IsBeingResolved ? std::nullopt : std::optional(resolve(*Own));
  if (!Open.insert(&Module).second)
    return std::nullopt;
  const scope_exit Close([&] { Open.erase(&Module); });
  for (Scope *Starred : starredModules(Module))
    if (std::optional<Meaning> Found = exported(*Starred, Text))
      return Found;
  for (const Syntax Import : Module.StarImports) {
    const Meaning Starred = moduleIn(Import, Module);
    const bool IsFromCore = isWithin(Starred.Path, "cuda.core");
    Meaning Found = member(Starred, Text);
    if (isCuda(Starred.Path) &&
        (IsFromCore ? Found.Is != Meaning::Imported || isPoolOptions(Text)
                    : Text.starts_with_insensitive("cu")))
      return Found;
  }
  return std::nullopt;
}

Meaning Scopes::member(const Meaning &Owner, StringRef Text) {
  if (Owner.Is == Meaning::Class) {
    for (const Scope *Class : ancestryOf(*Owner.Body).Classes)
      if (Name *Found = Class->find(Text))
        return resolve(*Found);
    return {};
  }
  if (Owner.Is != Meaning::Imported)
    return {};
  if (Scope *Module = visibleModule(Owner)) {
    if (std::optional<Meaning> Found = exported(*Module, Text))
      return std::move(*Found);
  } else if (const ParsedFile *Library = Sources.modelOf(Owner.Path)) {
    // What a model imports is its own business.
    if (Name *Found = moduleOf(*Library).find(Text);
        Found && none_of(Found->Definitions, [](const Name::Definition &D) {
          return D.Statement.is("Import", "ImportFrom");
        }))
      return resolve(*Found);
  }
  const StringRef Path = Owner.Path;
  return Meaning::imported(Path + (Path.ends_with(".") ? "" : ".") + Text,
                           Owner.From);
}

/// A pattern is a name, with '*' for its start or its end.
static bool fits(StringRef Pattern, StringRef Name) {
  if (Pattern.consume_front("*"))
    return Name.ends_with(Pattern) && !Name.starts_with("_");
  return Pattern.consume_back("*") ? Name.starts_with(Pattern)
                                   : Name == Pattern;
}

Scope *Scopes::standIn(Scope &In, StringRef Decorator, StringRef Called) {
  if (!In.File.Source.Described)
    return nullptr;
  const auto [Slot, IsNew] = Patterns.try_emplace({&In, Decorator});
  if (IsNew) {
    for (const Syntax S : In.Node.list("body")) {
      if (!S.isFunction())
        continue;
      Scope &Function = inner(S, In);
      SmallVector<StringRef> Listed;
      SplitString(
          Function.decorator(Decorator).argument("", 0).string().value_or(""),
          Listed);
      for (const StringRef Pattern : Listed)
        Slot->second.emplace_back(Pattern, &Function);
    }
  }
  for (const auto &[Pattern, Function] : Slot->second)
    if (fits(Pattern, Called))
      return Function;
  return nullptr;
}

Scope *Scopes::standIn(StringRef Path) {
  const auto [Module, Called] = Path.rsplit('.');
  const ParsedFile *Library = Sources.modelOf(Module);
  return Library && Library->Source.describesGpuLibrary() && !Called.empty()
             ? standIn(moduleOf(*Library), "named", Called)
             : nullptr;
}

Meaning Scopes::resolveUnbound(StringRef Text, Scope &From) {
  if (std::optional<Meaning> Found = exported(From.module(), Text))
    return std::move(*Found);
  if (isPoolName(Text))
    return member(Meaning::imported("cuda.core"), Text);
  // A name that is no built-in is unseen code, from a star import.
  return member(Meaning::imported("builtins"), Text);
}

Meaning Scopes::resolveCall(Syntax Call, Scope &From) {
  const Meaning Callee = resolve(Call["func"], From);
  const std::optional<StringRef> First = Call.argument("", 0).string();
  if (First && (Callee.Path == "pytest.importorskip" ||
                Callee.Path == "importlib.import_module"))
    return Meaning::imported(*First, &From.File.Source);
  const std::optional<StringRef> Second = Call.argument("", 1).string();
  if (Second && Callee.Path == "builtins.getattr")
    if (Meaning Found = member(resolve(Call.argument("", 0), From), *Second);
        isCuda(Found.Path))
      return Found;
  return {};
}

Meaning Scopes::resolve(Syntax Expression, Scope &From) {
  const StringRef Text = Expression.lastName();
  if (Expression.is("Name")) {
    Name *Found = lookUp(Text, From);
    return Found ? resolve(*Found) : resolveUnbound(Text, From);
  }
  if (Expression.is("Call"))
    return resolveCall(Expression, From);
  if (!Expression.is("Attribute"))
    return {};
  const Meaning Owner = resolve(Expression["value"], From);
  // A module may well arrive as a fixture, or with no import at all.
  const bool IsUntraced = Owner.Is == Meaning::Dynamic ||
                          Owner.Is == Meaning::Variable ||
                          isWithin(Owner.Path, "builtins");
  if (IsUntraced && isPoolName(Text) && !mayMock())
    return member(Meaning::imported("cuda.core"), Text);
  return member(Owner, Text);
}

Ancestry Scopes::ancestryOf(Scope &Class) {
  Ancestry Result{{&Class}};
  Scope &Root = modelClass(ContainersModel, "object");
  if (&Class == &Root || !Open.insert(&Class).second)
    return Result;
  const scope_exit Close([&] { Open.erase(&Class); });
  for (const Syntax Written : Class.Node.list("bases")) {
    const Meaning Base = resolve(
        Written.is("Subscript") ? Written["value"] : Written, *Class.Parent);
    if (Base.Is != Meaning::Class) {
      Result.HasUnseenBase |=
          !isWithinAny(Base.Path, {"abc", "typing.Generic", "typing.Protocol"});
      continue;
    }
    const Ancestry Inherited = ancestryOf(*Base.Body);
    Result.HasUnseenBase |= Inherited.HasUnseenBase;
    // A shared base comes after all the classes that derive from it.
    for (Scope *Ancestor : Inherited.Classes) {
      if (Ancestor != &Class) {
        erase(Result.Classes, Ancestor);
        Result.Classes.push_back(Ancestor);
      }
    }
  }
  erase(Result.Classes, &Root);
  if (!Result.HasUnseenBase)
    Result.Classes.push_back(&Root);
  return Result;
}

} // namespace gpu_tidy::python
