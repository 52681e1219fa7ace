#include "frontend/cxx/parse/Compiler.h"
#include "frontend/cxx/StandIns.h"
#include "frontend/cxx/lower/Types.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "clang/Serialization/ASTWriter.h"
#include <set>

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

std::shared_ptr<CompilerInvocation> invocationFor(const Toolchain &T,
                                                  StringRef Input) {
  auto Invocation = std::make_shared<CompilerInvocation>(*T.Invocation);
  FrontendOptions &Frontend = Invocation->getFrontendOpts();
  Frontend.Inputs = {
      FrontendInputFile(Input, Frontend.Inputs.front().getKind())};
  Frontend.SkipFunctionBodies = true;
  Frontend.DisableFree = true;
  Invocation->getDiagnosticOpts().ShowCarets = false;
  Invocation->getLangOpts().RecoveryAST =
      Invocation->getLangOpts().RecoveryASTType = true;
  Invocation->getLangOpts().AccessControl = false;
  // The cache checks its entries itself, once a run and not once a file.
  PreprocessorOptions &Preprocessing = Invocation->getPreprocessorOpts();
  Preprocessing.DisablePCHOrModuleValidation =
      DisableValidationForModuleKind::PCH;
  Preprocessing.AllowPCHWithCompilerErrors = true;
  Preprocessing.DisablePragmaDebugCrash = true;
  return Invocation;
}

IntrusiveRefCntPtr<vfs::FileSystem>
withFiles(IntrusiveRefCntPtr<vfs::FileSystem> Base, const VirtualFiles &Files) {
  auto Memory = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  for (const auto &[Path, Contents] : Files)
    Memory->addFile(Path, 0, MemoryBuffer::getMemBuffer(Contents, Path, false));
  auto Overlay = makeIntrusiveRefCnt<vfs::OverlayFileSystem>(std::move(Base));
  Overlay->pushOverlay(std::move(Memory));
  return Overlay;
}

void compile(std::shared_ptr<CompilerInvocation> Invocation,
             IntrusiveRefCntPtr<vfs::FileSystem> Files,
             DiagnosticConsumer &Diagnostics, FrontendAction &Action) {
  auto Compiler = std::make_unique<CompilerInstance>(std::move(Invocation));
  Compiler->setVirtualFileSystem(std::move(Files));
  Compiler->createDiagnostics(&Diagnostics, /*ShouldOwnClient=*/false);
  Compiler->getDiagnostics().setFatalsAsError(true);
  Compiler->ExecuteAction(Action);
  BuryPointer(std::move(Compiler));
}

void skipMissingIncludes(Preprocessor &PP, std::vector<std::string> &Missing) {
  struct Skipper final : PPCallbacks {
    explicit Skipper(std::vector<std::string> &Missing) : Missing(Missing) {}
    bool FileNotFound(StringRef Name) override {
      if (!is_contained(Missing, Name))
        Missing.push_back(Name.str());
      return true;
    }
    std::vector<std::string> &Missing;
  };
  PP.addPPCallbacks(std::make_unique<Skipper>(Missing));
}

bool canSkipLibraryBody(const Decl &Function) {
  const Model *Library = modelOf(Function);
  // A framework's templates are what instantiate its typed tests.
  return !(Library && Library->IsFollowed) &&
         !(isFramework(Function) && Function.isTemplated());
}

namespace {

/// Notes each path that is asked for, whether or not it exists.
class RecordingFileSystem final : public vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  ErrorOr<vfs::Status> status(const Twine &Path) override {
    Paths.insert(Path.str());
    return ProxyFileSystem::status(Path);
  }
  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    Paths.insert(Path.str());
    return ProxyFileSystem::openFileForRead(Path);
  }

  std::set<std::string> Paths;
};

class PreludeWriter final : public PCHGenerator {
public:
  PreludeWriter(CompilerInstance &Compiler, std::shared_ptr<PCHBuffer> Into)
      : PCHGenerator(Compiler.getPreprocessor(), Compiler.getModuleCache(),
                     PrecompiledPath, "", std::move(Into),
                     Compiler.getCodeGenOpts(), {},
                     /*AllowASTWithErrors=*/true, /*IncludeTimestamps=*/false),
        Compiler(Compiler) {}

  void HandleTranslationUnit(ASTContext &Context) override {
    // Each file would load all of these: to look for errors in device code, to
    // warn of what is unused, and to find again that a template has no body.
    Sema &S = Compiler.getSema();
    S.DeclsToCheckForDeferredDiags.clear();
    S.UnusedFileScopedDecls.erase(
        S.UnusedFileScopedDecls.begin(nullptr, /*LocalOnly=*/true),
        S.UnusedFileScopedDecls.end());
    S.PendingInstantiations.clear();
    PCHGenerator::HandleTranslationUnit(Context);
  }

  bool shouldSkipFunctionBody(Decl *Function) override {
    return canSkipLibraryBody(*Function);
  }

private:
  CompilerInstance &Compiler;
};

class PrecompileAction final : public ASTFrontendAction {
public:
  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }

  std::shared_ptr<PCHBuffer> Written = std::make_shared<PCHBuffer>();
  std::vector<std::string> Missing;

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef /*File*/) override {
    skipMissingIncludes(Compiler.getPreprocessor(), Missing);
    return std::make_unique<PreludeWriter>(Compiler, Written);
  }
};

} // namespace

void precompilePrelude(const Toolchain &T, raw_ostream &OS) {
  const std::shared_ptr<CompilerInvocation> Invocation =
      invocationFor(T, PreludePath);
  Invocation->getLangOpts().CompilingPCH = true;
  // Otherwise each file would repeat the instantiations that are pending.
  Invocation->getLangOpts().PCHInstantiateTemplates = true;
  const auto Recorder = makeIntrusiveRefCnt<RecordingFileSystem>(fileSystem());
  IgnoringDiagConsumer Quiet;
  PrecompileAction Action;
  compile(Invocation, withFiles(Recorder, {{PreludePath.str(), T.Prelude}}),
          Quiet, Action);
  if (!Action.Written->IsComplete)
    return;
  std::vector<std::string> Inputs;
  copy_if(Recorder->Paths, std::back_inserter(Inputs),
          [](StringRef Path) { return !Path.starts_with(VirtualRoot); });
  CacheEntry::write(OS, Inputs,
                    {Action.Written->Data.data(), Action.Written->Data.size()});
}

} // namespace gpu_tidy::cxx
