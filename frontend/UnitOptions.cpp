#include "frontend/UnitOptions.h"
#include "support/Files.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace gpu_tidy {

void UnitOptions::setFile(StringRef AbsolutePath, StringRef Fallback) {
  IsHeader = isHeader(AbsolutePath);
  IsTestPath = isTestPath(AbsolutePath, Fallback);
}

bool UnitOptions::isTestPath(StringRef AbsolutePath, StringRef Fallback) const {
  const StringRef WorkTree = workTreeOf(AbsolutePath);
  const StringRef Relative =
      relativeTo(WorkTree.empty() ? Fallback : WorkTree, AbsolutePath)
          .value_or(sys::path::filename(AbsolutePath));
  return !TestPaths.empty() &&
         Regex(TestPaths, Regex::IgnoreCase).match(Relative);
}

bool UnitOptions::matters(Features Has) const {
  return any_of(Interests,
                [&](const Interest &I) { return I.canFire(Has, MayBeStrict); });
}

bool UnitOptions::caresAbout(Features Concerns, Features Has) const {
  return any_of(Interests, [&](const Interest &I) {
    return (I.Concerns & Concerns) != 0 && I.canFire(Has, MayBeStrict);
  });
}

Features UnitOptions::concerns() const {
  Features All = 0;
  for (const Interest &I : Interests)
    All |= I.Concerns;
  return All;
}

} // namespace gpu_tidy
