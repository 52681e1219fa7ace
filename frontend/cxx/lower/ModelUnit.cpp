#include "frontend/cxx/lower/ModelUnit.h"
#include "frontend/cxx/StandIns.h"
#include "clang/Frontend/ASTUnit.h"
#include "clang/Frontend/CompilerInstance.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

static std::unique_ptr<ASTUnit> parse(const Model &Library) {
  const std::string Path = (VirtualRoot + "/" + Library.Path).str(),
                    Builtins = (ResourceFolder + "/include").str(),
                    Main = (StandInFolder + "/gpu/empty.h").str();
  const auto Quiet = std::make_shared<DiagnosticOptions>();
  const auto Diagnostics = CompilerInstance::createDiagnostics(
      *fileSystem(), *Quiet, new IgnoringDiagConsumer);
  const auto Invocation = std::make_shared<CompilerInvocation>();
  CompilerInvocation::CreateFromArgs(*Invocation,
                                     {"-xc++", "-std=c++17", "-fcxx-exceptions",
                                      "-nostdsysteminc", "-D__gpu_tidy_linking",
                                      "-isystem", Builtins.c_str(), "-include",
                                      Path.c_str(), Main.c_str()},
                                     *Diagnostics);
  std::unique_ptr<ASTUnit> Parsed = ASTUnit::LoadFromCompilerInvocation(
      Invocation, std::make_shared<PCHContainerOperations>(), Quiet,
      Diagnostics,
      makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), fileSystem()));
  if (!Parsed || Diagnostics->hasErrorOccurred())
    reportFatalInternalError("the model '" + Library.Path + "' does not parse");
  return Parsed;
}

ModelUnit::ModelUnit(const Model &Library, ir::Module &Code,
                     ir::Linker &Symbols)
    : Parsed(parse(Library)), Places(Parsed->getSourceManager()),
      Lowerer{Parsed->getASTContext(), Options, Places, Code, &Library} {
  offer(*Parsed->getASTContext().getTranslationUnitDecl(), Symbols);
}

ModelUnit::~ModelUnit() = default;

void ModelUnit::offer(const DeclContext &Scope, ir::Linker &Symbols) {
  for (const Decl *D : Scope.decls()) {
    if (const auto *Template = dyn_cast<RedeclarableTemplateDecl>(D))
      D = Template->getTemplatedDecl();
    if (isa<NamespaceDecl, CXXRecordDecl>(D))
      offer(*cast<DeclContext>(D), Symbols);
    const auto *F = dyn_cast<FunctionDecl>(D);
    if (!F || F->isImplicit() || !F->doesThisDeclarationHaveABody() ||
        !modelOf(*F))
      continue;
    ir::Symbol Defined{symbolNameOf(*F)};
    for (const ParmVarDecl *Parameter : F->parameters())
      Defined.Types.push_back(symbolNameOf(Parameter->getType()));
    Symbols.add(std::move(Defined), F->getMinRequiredArguments(),
                [this, F]() -> const ir::Function & {
                  const ir::Function &Lowered = Lowerer.Decls.function(*F);
                  Lowerer.Decls.defineAll();
                  return Lowered;
                });
  }
}

} // namespace gpu_tidy::cxx
