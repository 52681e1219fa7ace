#include "Check.h"

using namespace llvm;

namespace gpu_tidy {
namespace {

class UnusedSuppressionCheck final : public Check {
public:
  UnusedSuppressionCheck()
      : Check("gpu-unused-suppression", HasMarker, /*OnByDefault=*/false) {}

  void report(const Evidence &Known,
              std::vector<Finding> &Into) const override {
    for (const UnusedMarker &M : Known.UnusedMarkers)
      warn(Into, M.Where, M.CheckName,
           "this comment suppresses no '" + M.CheckName + "' finding")
          .remedy("remove it, or move it to the statement that is reported");
  }
};

} // namespace

const Check &unusedSuppressionCheck() {
  static const UnusedSuppressionCheck Instance;
  return Instance;
}

} // namespace gpu_tidy
