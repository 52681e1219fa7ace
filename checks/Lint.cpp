#include "Lint.h"
#include "model/Analysis.h"

using namespace llvm;

namespace gpu_tidy {

LintResult lint(const ir::Module &Unit, SourceMap &Source, ArrayRef<Gap> Gaps,
                const Settings &Options) {
  Markers Comments(Source);
  Settings Analysed = Options;
  // A marker is in use if it silences any check, enabled or not, strict or not.
  const Check &Unused = unusedSuppressionCheck();
  const bool AuditsMarkers =
      Options.isEnabled(Unused) && Comments.anyInMainFile();
  if (AuditsMarkers) {
    Analysed.Enabled = allChecks();
    Analysed.Strict = {{"", true}};
  }
  const bool Strict = any_of(
      Analysed.Enabled, [&](const Check *C) { return Analysed.isStrict(*C); });
  Evidence Known{
      Options,
      Source,
      analyse(
          Unit, [&](Features Has) { return Analysed.matters(Has); }, Strict),
      Gaps,
      {}};

  std::vector<Finding> All;
  if (AuditsMarkers) {
    for (const Check *C : allChecks())
      C->report({Analysed, Source, Known.Found, Gaps, {}}, All);
    for (const Finding &F : std::exchange(All, {}))
      Comments.silence(F);
    Known.UnusedMarkers = Comments.unused();
  }
  for (const Check *C : Options.Enabled)
    C->report(Known, All);

  LintResult Result;
  for (Finding &F : All) {
    if (!Source.linesOf(F.Where))
      continue;
    F.Function = Source.functionAt(F.Where);
    (Comments.silence(F) ? Result.Suppressed : Result.Findings)
        .push_back(std::move(F));
  }
  return Result;
}

} // namespace gpu_tidy
