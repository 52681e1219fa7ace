#include "checks/Markers.h"

using namespace llvm;

namespace gpu_tidy {
namespace {

class UnusedSuppressionCheck final : public Check {
public:
  UnusedSuppressionCheck()
      : Check("gpu-unused-suppression", {HasMarker}, /*OnByDefault=*/false) {}

  void report(const Evidence &Known,
              std::vector<Finding> &Into) const override {
    for (const Markers::Marker &M : Known.Comments.inMainFile())
      if (!M.Used && M.For != this)
        warn(Into, M.Where, M.For->Name,
             "this comment suppresses no '" + M.For->Name + "' finding")
            .remedy("remove it, or move it to the statement that is reported");
  }
};

} // namespace

template <> const Check &theCheck<UnusedSuppression>() {
  static const UnusedSuppressionCheck Instance;
  return Instance;
}

} // namespace gpu_tidy
