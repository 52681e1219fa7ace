/// \file
/// What the checks for things that a test leaves behind have in common.

#ifndef GPU_TIDY_CHECKS_LEAKCHECK_H
#define GPU_TIDY_CHECKS_LEAKCHECK_H

#include "checks/Check.h"

namespace gpu_tidy {

class LeakCheck final : public Check {
public:
  /// Words a leak as "<Noun> 'name' is <State> when the test ends".
  struct Wording {
    Resource Kind;
    llvm::StringRef Noun;
    llvm::StringRef State;
  };

  LeakCheck(llvm::StringRef Name, llvm::ArrayRef<Wording> Covered,
            bool OnByDefault = true);
  std::unique_ptr<Detector> makeDetector() const override;

private:
  std::vector<Wording> Covered;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_CHECKS_LEAKCHECK_H
