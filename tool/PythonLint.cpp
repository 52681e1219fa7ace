#include "PythonLint.h"
#include "Lint.h"
#include "clang-tidy/NoLintDirectiveHandler.h"
#include "python/Lowering.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Tooling/Core/Diagnostic.h"
#include "llvm/Support/thread.h"

using namespace llvm;

namespace gpu_tidy {

/// clang-tidy looks for NOLINT in plain text, so its rules suit any language.
static bool hasNoLint(const Finding &F, const python::ParsedFile &In) {
  if (!In.text().contains("NOLINT"))
    return false;
  clang::SourceManagerForFile File(In.Source.Path, In.text());
  clang::SourceManager &Sources = File.get();
  const clang::DiagnosticStorage NoArguments{};
  const clang::Diagnostic At(
      &Sources.getDiagnostics(),
      Sources.getComposedLoc(Sources.getMainFileID(), F.Where.Point - In.Base),
      0, NoArguments, "");
  SmallVector<clang::tooling::Diagnostic, 0> Unmatched;
  return clang::tidy::NoLintDirectiveHandler().shouldSuppress(
      clang::DiagnosticsEngine::Warning, At, F.By->Name, Unmatched,
      /*AllowIO=*/true, /*EnableNoLintBlocks=*/true);
}

FileResult lintScript(const python::SourceFile &Main,
                      ArrayRef<python::SourceFile> Summaries,
                      const Settings &Options, const StringSet<> &Named,
                      bool DumpsIr) {
  FileResult Result;
  // Long expressions and deep call chains are followed by recursion.
  constexpr unsigned StackSize = 512 << 20;
  llvm::thread(std::optional(StackSize), [&] {
    python::Program Sources(Main, Summaries);
    ir::Module Unit;
    python::Lowering(Sources, Options, Unit).run();
    if (DumpsIr)
      Unit.dump(errs());

    const auto Place = [&](ir::Location Where, StringRef Text) {
      const python::ParsedFile &In = Sources.fileAt(Where.Point);
      return messageAt(In.Source.Path, In.text(), Where.Point - In.Base, Text);
    };
    const auto Add = [&](Finding &F, bool IsSuppressed) {
      std::erase_if(F.Notes,
                    [&](const Note &N) { return !Sources.linesOf(N.Where); });
      Result.Reports.push_back(
          toReport(F, IsSuppressed, Place, [&](ir::Location Where) {
            return Named.contains(Sources.fileAt(Where.Point).Source.Path);
          }));
    };
    LintResult Found = lint(Unit, Sources, {}, Options);
    for (Finding &F : Found.Findings)
      Add(F, hasNoLint(F, Sources.fileAt(F.Where.Point)));
    for (Finding &F : Found.Suppressed)
      Add(F, /*IsSuppressed=*/true);
  }).join();
  return Result;
}

} // namespace gpu_tidy
