#include "frontend/cxx/ParsedModels.h"
#include "frontend/cxx/StandIns.h"
#include "support/Files.h"
#include "clang/Frontend/ASTUnit.h"
#include "clang/Frontend/CompilerInstance.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {
namespace {

struct ParsedModel final : DiagnosticConsumer {
  explicit ParsedModel(const Model &Library);
  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override;

  std::unique_ptr<ASTUnit> Unit;
  std::string FirstError;
};

} // namespace

void ParsedModel::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                   const Diagnostic &Info) {
  if (Level < DiagnosticsEngine::Error || !FirstError.empty())
    return;
  SmallString<128> Text;
  Info.FormatDiagnostic(Text);
  if (Info.hasSourceManager())
    if (const PresumedLoc At =
            Info.getSourceManager().getPresumedLoc(Info.getLocation());
        At.isValid())
      FirstError =
          (displayPath(At.getFilename()) + ":" + Twine(At.getLine()) + ": ")
              .str();
  FirstError += Text;
}

ParsedModel::ParsedModel(const Model &Library) {
  const std::string Path = Library.IsUsers
                               ? Library.Path.str()
                               : (VirtualRoot + "/" + Library.Path).str(),
                    Builtins = (ResourceFolder + "/include").str(),
                    Intrinsics = (StandInFolder + "/gpu/model.h").str(),
                    Main = (StandInFolder + "/gpu/empty.h").str();
  const auto Options = std::make_shared<DiagnosticOptions>();
  const auto Diagnostics = CompilerInstance::createDiagnostics(
      *fileSystem(), *Options, this, /*ShouldOwnClient=*/false);
  const auto Invocation = std::make_shared<CompilerInvocation>();
  CompilerInvocation::CreateFromArgs(
      *Invocation,
      {"-xc++", "-std=c++17", "-fcxx-exceptions", "-nostdsysteminc",
       "-D__gpu_tidy_linking", "-isystem", Builtins.c_str(), "-isystem",
       StandInFolder.data(), "-include", Intrinsics.c_str(), "-include",
       Path.c_str(), Main.c_str()},
      *Diagnostics);
  Unit = ASTUnit::LoadFromCompilerInvocation(
      Invocation, std::make_shared<PCHContainerOperations>(), Options,
      Diagnostics,
      makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), fileSystem()));
}

static const ParsedModel &parse(const Model &Library) {
  // They last as long as the process, and are not worth taking apart.
  static auto &All = *new StringMap<ParsedModel>;
  return All.try_emplace(Library.Path, Library).first->second;
}

ASTContext &parsedModel(const Model &Library) {
  const ParsedModel &Parsed = parse(Library);
  if (!Parsed.Unit || !Parsed.FirstError.empty())
    reportFatalInternalError("a model does not parse: " +
                             Twine(Parsed.FirstError));
  return Parsed.Unit->getASTContext();
}

static void addScopes(const DeclContext &Scope, const Model &Into) {
  const SourceManager &Sources = Scope.getParentASTContext().getSourceManager();
  for (const Decl *D : Scope.decls()) {
    if (Sources.getFilename(Sources.getExpansionLoc(D->getLocation())) !=
        Into.Path)
      continue;
    if (const auto *Block = dyn_cast<LinkageSpecDecl>(D))
      addScopes(*Block, Into);
    const auto *Named = dyn_cast<NamedDecl>(D);
    if (!Named || !Named->getIdentifier() || Named->getName() == "std")
      continue;
    Into.Scopes.emplace_back(cantFail(GlobPattern::create(Named->getName())),
                             true);
    Into.Marks.push_back(
        (Named->getName() + (isa<NamespaceDecl>(D) ? "::" : "")).str());
  }
}

Error readUsersModels() {
  static DenseSet<const Model *> Done;
  for (const Model &Each : allModels(SourceLanguage::Cxx)) {
    if (!Each.IsUsers || Done.contains(&Each))
      continue;
    if (const StringRef Why = parse(Each).FirstError; !Why.empty())
      return createStringError("in a model, " + Why);
    addScopes(*parsedModel(Each).getTranslationUnitDecl(), Each);
    Done.insert(&Each);
  }
  return Error::success();
}

} // namespace gpu_tidy::cxx
