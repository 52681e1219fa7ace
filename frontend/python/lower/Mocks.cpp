#include "frontend/python/lower/Lowering.h"

using namespace llvm;

namespace gpu_tidy::python {

using namespace ir;

Code Mocks::flagFor(const Api *Row) {
  Global *&Flag = Flags[Row];
  if (!Flag) {
    Flag = &Unit.addGlobal();
    Flag->Initialiser =
        B.store(B.global(*Flag), B.integer(ForWholeModule.contains(Row)));
  }
  return B.global(*Flag);
}

Code Mocks::hides(const Api &Row) {
  return B.branch(B.load(everything()), B.integer(1),
                  B.load(flagFor(findApi(Row.Name))));
}

static SyntaxList patchedBy(Syntax Call) {
  const Syntax Callee = Call["func"];
  const bool Patches =
      Callee.lastName() == "patch" || Callee["value"].lastName() == "patch" ||
      (Callee.is("Attribute") &&
       is_contained({"setattr", "setitem"}, Callee.lastName()));
  return Patches ? Call.list("args") : SyntaxList();
}

std::optional<const Api *> Mocks::replacedBy(Syntax S) {
  SyntaxList Replaced = patchedBy(S);
  for (const Syntax Target : S.list("targets"))
    if (Target["value"].lastName() == "modules" ||
        (Target.is("Attribute") && isCuda(resolve(Target).Path)))
      Replaced.push_back(Target);
  Replaced.truncate(std::min<size_t>(Replaced.size(), 2));
  for (const Syntax Part : Replaced)
    if (const Api *Row =
            findApi(lastPart(Part.string().value_or(Part.text("attr")))))
      return Row;

  bool Found = false;
  const auto IsHelper = [&](StringRef Path) {
    return Here->File.Source.Imports.contains(Path);
  };
  for (const Syntax Part : Replaced)
    Part.walk([&](Syntax Word) {
      if (const std::optional<StringRef> Text = Word.string()) {
        Found |= isWithin(*Text, "cuda") || IsHelper(Text->rsplit('.').first) ||
                 isPoolName(lastPart(*Text)) ||
                 is_contained({"driver", "runtime", "cudart", "cuda", "Device"},
                              lastPart(*Text));
      } else if (Word.is("Name", "Attribute") &&
                 Part.identity() == Replaced.front().identity()) {
        const Meaning Is = resolve(Word);
        // Of the test's own classes, only a method can hide a call.
        const bool HidesCode =
            Is.Is == Meaning::Class &&
            (Is.Body->File.Source.IsModel ||
             Names.member(Is, Replaced.back().string().value_or("")).Is ==
                 Meaning::Function);
        Found |= HidesCode || isCuda(Is.Path) || IsHelper(Is.Path);
      }
      return !Found;
    });
  return Found ? std::optional<const Api *>(nullptr) : std::nullopt;
}

Code Mocks::by(Syntax S) {
  const std::optional<const Api *> Row = replacedBy(S);
  return Row ? B.store(flagFor(*Row), B.integer(1)) : nullptr;
}

Code Mocks::byDecoratorsOf(const Scope &Decorated) {
  const SaveAndRestore Outside(Here, Decorated.Parent);
  Nodes Steps;
  for (const Syntax Decorator : Decorated.Node.list("decorator_list"))
    if (const Code Replaces = by(Decorator))
      Steps.push_back(Replaces);
  return B.sequence(Steps);
}

void Mocks::noteModuleMocks() {
  assert(Flags.empty() && "the flags start as the module leaves them");
  Main.Node.walk([&](Syntax S) {
    if (const std::optional<const Api *> Row = replacedBy(S))
      ForWholeModule.insert(*Row);
    return !S.isFunction() && !S.is("ClassDef", "Lambda");
  });
}

} // namespace gpu_tidy::python
