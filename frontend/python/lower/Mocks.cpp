#include "frontend/python/lower/Lowering.h"

using namespace llvm;

namespace gpu_tidy::python {

using namespace ir;

Code Mocks::flagFor(StringRef Name) {
  Global *&Flag = Flags[Name];
  if (!Flag) {
    Flag = &Unit.addGlobal();
    Flag->Initialiser =
        B.store(B.global(*Flag), B.integer(Replaced.lookup(Name)));
  }
  return B.global(*Flag);
}

Code Mocks::hides(const Api &Row) {
  const Code All = B.load(everything());
  return Replaced.contains(Row.Name)
             ? B.branch(All, B.integer(1), B.load(flagFor(Row.Name)))
             : All;
}

Code Mocks::hides(const Scope &Function) {
  const StringRef Class = Function.isMethod() ? Function.Parent->name() : "";
  for (const StringRef Name : {Function.name(), Class})
    if (!Name.empty() && Replaced.contains(Name))
      return B.load(flagFor(Name));
  return nullptr;
}

Code Mocks::hides(StringRef Name) {
  return Replaced.contains(Name) ? B.load(flagFor(Name)) : B.integer(0);
}

/// A module of the API or of a GPU library, or a class that the model of
/// cuda.core starts from.
static bool isWholeApi(Program &Sources, StringRef Name) {
  const ParsedFile *Library = Sources.modelOf(Name);
  return (Library && Library->Source.describesGpuLibrary()) ||
         isPoolName(Name) ||
         is_contained({"bindings", "core", "cuda", "cudart", "Device", "driver",
                       "runtime"},
                      Name);
}

static bool isOfGpuLibrary(const Meaning &M) {
  return isCuda(M.Path) ||
         (M.Body && M.Body->File.Source.describesGpuLibrary());
}

std::optional<StringRef> Mocks::replacedBy(Syntax S) {
  const Syntax Callee = S["func"];
  std::optional<StringRef> Path;
  if (Callee.lastName() == "patch" || Callee["value"].lastName() == "patch" ||
      (Callee.is("Attribute") &&
       is_contained({"setattr", "setitem"}, Callee.lastName()))) {
    const Syntax Second = S.argument("", 1);
    Path = S.argument("", 0).string();
    if (!Path || *Path == "sys.modules")
      Path = Second.is("Dict") && !Second.list("keys").empty()
                 ? Second.list("keys").front().string()
                 : Second.string();
  }
  for (const Syntax Target : S.list("targets")) {
    if (Target["value"].lastName() == "modules")
      Path = Target["slice"].string();
    else if (Target.is("Attribute") && isOfGpuLibrary(resolve(Target)))
      Path = Target.text("attr");
  }
  if (!Path || Path->empty())
    return std::nullopt;
  const Api *Row = findApi(lastPart(*Path));
  if (Row)
    return Row->Name;
  return isWholeApi(Sources, lastPart(*Path)) ? "" : lastPart(*Path);
}

Code Mocks::by(Syntax S) {
  const std::optional<StringRef> Name = replacedBy(S);
  return Name ? B.store(flagFor(*Name), B.integer(1)) : nullptr;
}

Code Mocks::byDecoratorsOf(const Scope &Decorated) {
  const SaveAndRestore Outside(Here, Decorated.Parent);
  Nodes Steps;
  for (const Syntax Decorator : Decorated.Node.list("decorator_list"))
    if (const Code Replaces = by(Decorator))
      Steps.push_back(Replaces);
  return B.sequence(Steps);
}

void Mocks::findMocks() {
  assert(Flags.empty() && "the flags start as the module leaves them");
  const auto Search = [&](Scope &Module, bool IsAtTop) {
    const SaveAndRestore Inside(Here, &Module);
    Module.Node.walk([&](Syntax S) {
      if (const std::optional<StringRef> Name = replacedBy(S))
        Replaced[*Name] |= IsAtTop;
      return !IsAtTop || (!S.isFunction() && !S.is("ClassDef", "Lambda"));
    });
  };
  Search(Main, /*IsAtTop=*/true);
  std::vector<const SourceFile *> Files = Main.File.Source.Conftests;
  Files.push_back(&Main.File.Source);
  for (const SourceFile *File : Main.File.Source.Conftests)
    if (Sources.read(*File).text().contains("sys.modules"))
      Search(Names.moduleOf(Sources.read(*File)), /*IsAtTop=*/true);
  for (const SourceFile *File : Files)
    if (const ParsedFile &Read = Sources.read(*File);
        File == &Main.File.Source || Read.text().contains("patch"))
      Search(Names.moduleOf(Read), /*IsAtTop=*/false);
}

} // namespace gpu_tidy::python
