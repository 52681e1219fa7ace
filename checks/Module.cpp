/// \file
/// The clang-tidy module: each check behind one adapter.

#include "checks/Check.h"
#include "checks/Lint.h"
#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "frontend/cxx/ClangUnit.h"
#include "frontend/cxx/ForgivenHelpers.h"
#include "frontend/cxx/ParsedModels.h"
#include "support/Stack.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/FileSystem.h"

using namespace clang;
using namespace clang::tidy;

namespace gpu_tidy {
namespace {

/// The one analysis that a unit's checks share.
struct SharedAnalysis {
  SharedAnalysis(Preprocessor &PP, Settings Given)
      : Options(std::move(Given)), Source(PP, Options) {}
  Settings Options;
  cxx::ClangUnit Source;
  std::optional<std::vector<Finding>> Findings;
};

class TidyAdapter final : public ClangTidyCheck {
public:
  TidyAdapter(const gpu_tidy::Check &Adapted, ClangTidyContext *Context,
              StringRef StartedIn)
      : ClangTidyCheck(Adapted.Name, Context), Adapted(Adapted),
        Context(*Context), StartedIn(StartedIn) {}

  void storeOptions(ClangTidyOptions::OptionMap &Stored) override;
  void registerPPCallbacks(const SourceManager &Sources, Preprocessor *PP,
                           Preprocessor * /*ModuleExpander*/) override;
  void registerMatchers(ast_matchers::MatchFinder *Finder) override {
    Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }
  void check(const ast_matchers::MatchFinder::MatchResult &Match) override;

private:
  Settings readSettings(const SourceManager &Sources) const;

  const gpu_tidy::Check &Adapted;
  const ClangTidyContext &Context;
  std::string StartedIn;
  std::shared_ptr<SharedAnalysis> Shared;
};

class GpuModule final : public ClangTidyModule {
public:
  void addCheckFactories(ClangTidyCheckFactories &Factories) override {
    // clang-tidy later moves to each compile command's folder.
    static const std::string StartedIn = [] {
      SmallString<128> Folder;
      std::ignore = llvm::sys::fs::current_path(Folder);
      return std::string(Folder);
    }();
    for (const gpu_tidy::Check *C : allChecks())
      Factories.registerCheckFactory(
          C->Name, [C](StringRef, ClangTidyContext *Context) {
            return std::make_unique<TidyAdapter>(*C, Context, StartedIn);
          });
  }
};

} // namespace

void TidyAdapter::storeOptions(ClangTidyOptions::OptionMap &Stored) {
  for (const auto &[Name, Default] : optionDefaults())
    Options.store(Stored, Name, Options.get(Name, Default));
}

Settings TidyAdapter::readSettings(const SourceManager &Sources) const {
  Settings Read;
  Read.select(Context.getOptions().Checks.value_or(""));
  for (const auto &Option : Context.getOptions().CheckOptions)
    if (llvm::Error Invalid =
            Read.set(Option.getKey(), Option.getValue().Value))
      configurationDiag("%0", DiagnosticIDs::Error)
          << toString(std::move(Invalid));
  SmallString<128> Path;
  std::ignore = llvm::sys::fs::real_path(
      Sources.getFileEntryRefForID(Sources.getMainFileID())->getName(), Path);
  Read.setFile(Path, StartedIn);
  llvm::Error Invalid = useModelsFor(Path, Read.ModelFolders);
  if (llvm::Error Either =
          Invalid ? std::move(Invalid) : cxx::readUsersModels())
    configurationDiag("%0", DiagnosticIDs::Error)
        << toString(std::move(Either));
  return Read;
}

void TidyAdapter::registerPPCallbacks(const SourceManager &Sources,
                                      Preprocessor *PP,
                                      Preprocessor * /*ModuleExpander*/) {
  // A unit's checks are all destroyed before the next unit's are made.
  static thread_local std::weak_ptr<SharedAnalysis> Current;
  Shared = Current.lock();
  if (!Shared)
    Current = Shared =
        std::make_shared<SharedAnalysis>(*PP, readSettings(Sources));
}

void TidyAdapter::check(const ast_matchers::MatchFinder::MatchResult &Match) {
  if (!Shared->Findings)
    runOnLargeStack([&] {
      Shared->Source.lower(*Match.Context);
      Shared->Findings = lint(Shared->Source, Shared->Options);
      if (!Shared->Findings->empty() &&
          cxx::forgiveHelpers(Shared->Source, Shared->Options, StartedIn))
        Shared->Findings = lint(Shared->Source, Shared->Options);
    });
  const cxx::Locator &Places = Shared->Source.Places;
  for (const Finding &F : *Shared->Findings) {
    if (F.By != &Adapted || F.IsSuppressed)
      continue;
    SmallVector<FixItHint> Hints;
    for (const Edit &E : F.Fix) {
      const SourceLocation At = Places.decode(E.Where);
      Hints.push_back(FixItHint::CreateReplacement(
          CharSourceRange::getCharRange(At, At.getLocWithOffset(E.Length)),
          E.Text));
    }
    diag(Places.decode(F.Where), "%0") << F.Text << ArrayRef(Hints);
    for (const Note &N : F.Notes)
      diag(Places.decode(N.Where), "%0", DiagnosticIDs::Note) << N.Text;
  }
}

static const ClangTidyModuleRegistry::Add<GpuModule>
    Registration("gpu-module",
                 "Finds GPU tests that break the tests after them.");

} // namespace gpu_tidy
