#include "frontend/cxx/lower/ModelUnit.h"
#include "frontend/cxx/ParsedModels.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

ModelUnit::ModelUnit(const Model &Library, ir::Module &Code,
                     ir::Linker &Symbols)
    : Symbols(Symbols), Places(parsedModel(Library).getSourceManager()),
      Lowerer{parsedModel(Library), Options, Places, Code, &Library} {
  Places.IsOfModel = true;
  offer(*Lowerer.Context.getTranslationUnitDecl());
}

std::function<const ir::Function &()>
ModelUnit::definer(std::function<const ir::Function &()> Declare) {
  return [this, Declare = std::move(Declare)]() -> const ir::Function & {
    const ir::Function &Lowered = Declare();
    Lowerer.Decls.defineAll();
    return Lowered;
  };
}

void ModelUnit::offer(const FunctionDecl &F, StringRef Name) {
  ir::Overload Defined;
  for (const ParmVarDecl *Parameter : F.parameters()) {
    Defined.IsVariadic = Parameter->isParameterPack();
    if (Defined.IsVariadic)
      break;
    Defined.Types.push_back(symbolNameOf(Parameter->getType()));
    if (!Parameter->hasDefaultArg())
      continue;
    const Node Default = Lowerer.Exprs.constant(*Parameter->getDefaultArg());
    Defined.Defaults.push_back(Default ? Default->Int : 0);
  }
  if (F.hasBody())
    Defined.Define =
        definer([this, &F]() -> auto & { return Lowerer.Decls.function(F); });
  Symbols.add(Name, std::move(Defined));
  for (const auto *Others : F.specific_attrs<AnnotateAttr>())
    for (const StringRef Glob : split(Others->getAnnotation(), ' '))
      if (auto Pattern = expectedToOptional(GlobPattern::create(Glob)))
        Symbols.addPattern(std::move(*Pattern), Name);
}

/// It offers what it inherits as its own, as its library may have other bases.
void ModelUnit::offer(const CXXRecordDecl &Class, StringRef Name) {
  ir::Overload Destructor;
  if (Lowerer.Dtors.needsDestroying(
          Lowerer.Context.getCanonicalTagType(&Class)))
    Destructor.Define = definer([this, &Class]() -> auto & {
      return Lowerer.Dtors.destructorOf(Class);
    });
  Symbols.add(memberName(Name, DestructorName), std::move(Destructor));

  const bool IsWrapper = isWrapper(Class);
  if (!IsWrapper && Name == symbolNameOf(Class))
    Classes.emplace_back(Name);
  StringSet<> Hidden;
  for (const CXXRecordDecl *Part : lineageOf(Class)) {
    SmallVector<std::string> Own;
    for (const Decl *Member : Part->decls()) {
      const auto *Method =
          dyn_cast_if_present<CXXMethodDecl>(Member->getAsFunction());
      if (!Method || !Method->isUserProvided() ||
          isa<CXXDestructorDecl>(Method))
        continue;
      const auto *Constructor = dyn_cast<CXXConstructorDecl>(Method);
      const std::string Symbol =
          !Constructor ? memberName(Name, memberNameOf(*Method))
          : Constructor->isMoveConstructor() ? memberName(Name, MoverName)
          : Constructor->isCopyConstructor() ? memberName(Name, CopierName)
                                             : Name.str();
      if (!Hidden.contains(Symbol))
        offer(*Method, Own.emplace_back(Symbol));
      if (IsWrapper && !Constructor && Offered.insert(Method).second)
        offer(*Method, memberName(AnyWrapperName, memberNameOf(*Method)));
    }
    Hidden.insert_range(Own);
  }
  if (!Hidden.contains(Name) && !IsWrapper)
    Symbols.add(Name, {.Define = definer([this, &Class]() -> auto & {
                         return Lowerer.Ctors.implicitConstructorOf(Class);
                       })});
}

void ModelUnit::offer(const DeclContext &Scope) {
  for (const Decl *D : Scope.decls()) {
    if (const auto *Template = dyn_cast<RedeclarableTemplateDecl>(D))
      D = Template->getTemplatedDecl();
    if (const auto *Block = dyn_cast<LinkageSpecDecl>(D))
      offer(*Block);
    const auto *Named = dyn_cast<NamedDecl>(D);
    if (!Named || D->isImplicit() || modelOf(*D) != Lowerer.Library)
      continue;
    if (const auto *F = dyn_cast<FunctionDecl>(D);
        F && !isa<CXXMethodDecl>(F) && F->isFirstDecl())
      offer(*F, symbolNameOf(*F));
    const auto *Class = dyn_cast<CXXRecordDecl>(D);
    if (Class && !Class->isThisDeclarationADefinition())
      continue;
    if (isa<NamespaceDecl>(D) || Class)
      offer(*cast<DeclContext>(D));
    if (const auto *Alias = dyn_cast<TypedefNameDecl>(D))
      Class = recordOf(Alias->getUnderlyingType());
    if (Class &&
        !Symbols.defines(memberName(symbolNameOf(*Named), DestructorName)))
      offer(*Class, symbolNameOf(*Named));
  }
}

} // namespace gpu_tidy::cxx
