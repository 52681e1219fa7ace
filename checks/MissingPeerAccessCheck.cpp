#include "Check.h"

using namespace llvm;

namespace gpu_tidy {
namespace {

class MissingPeerAccessCheck final : public Check {
public:
  MissingPeerAccessCheck()
      : Check("gpu-missing-peer-access",
              ChoosesDevice | GrantsAccess | Copies | Launches) {}

  bool canFire(Features Has) const override {
    return (Has & ChoosesDevice) != 0 && (Has & (Copies | Launches)) != 0;
  }

  void report(const Evidence &Known,
              std::vector<Finding> &Into) const override {
    for (const Hazard &H : Known.Found.Hazards) {
      if (H.Kind != Hazard::NoPeerAccess && H.Kind != Hazard::NoGrant)
        continue;
      const bool NeedsGrant = H.Kind == Hazard::NoGrant;
      warn(Into, H.Access->Where, H.Memory,
           H.User + " uses " + named("memory", H.Memory) + " of " + H.Owner +
               (NeedsGrant ? " with no access granted"
                           : " with peer access not enabled"))
          .through(H.Through)
          .note(H.Cause->Where, "the memory comes from here")
          .note(H.innerAccess(), "it is used here")
          .remedy(
              NeedsGrant
                  ? "grant " + H.User +
                        " access to the pool or mapping; enabling peer access "
                        "does not cover it, and grants do not survive an import"
                  : "enable peer access to " + H.Owner + " while " + H.User +
                        " is current");
    }
  }
};

} // namespace

const Check &missingPeerAccessCheck() {
  static const MissingPeerAccessCheck Instance;
  return Instance;
}

} // namespace gpu_tidy
