/// \file
/// What the checks for things that a test leaves behind have in common.

#ifndef GPU_TIDY_LEAKCHECK_H
#define GPU_TIDY_LEAKCHECK_H

#include "Check.h"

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
  void report(const Evidence &Known, std::vector<Finding> &Into) const override;

private:
  std::vector<Wording> Covered;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_LEAKCHECK_H
