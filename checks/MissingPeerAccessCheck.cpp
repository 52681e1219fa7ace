#include "checks/Check.h"
#include "checks/Wording.h"

using namespace llvm;

namespace gpu_tidy {

/// Any stream may allocate from a pool, and a copy of ordinary memory is
/// staged.
static bool needsAccess(const Access &A, const Site &At) {
  const Buffer &B = *A.Memory;
  const bool HasKnownHome = B.Is == Buffer::OnDevice && B.Home && B.Made;
  return HasKnownHome && B.Made != &At && !A.IsStaged &&
         (B.From || (B.NeedsPeerAccess && A.ByKernel));
}

/// The paths on which \p User may have been let in to \p B.
static Guard allowed(Gpu &G, const Buffer &B, const Device &User) {
  Guard When = G.Peers.Unknown;
  if (B.From) {
    for (const auto &[Granted, Since] : B.From->Grants)
      if (mayBeSame(*Granted, *User.Physical))
        When |= Since;
    return When;
  }
  for (const PeerAccess::Link &Link : G.Peers.links())
    if (mayBeSameLink(*Link.User, *Link.Owner, User, *B.Home))
      When |= Link.Enabled;
  return When;
}

namespace {

class AccessDetector final : public Detector {
public:
  using Detector::Detector;

  void accessed(Gpu &G, const Access &A, const Stream &On,
                const Site &At) override {
    if (A.IsPresumed || A.IsFree)
      return;
    if (!needsAccess(A, At))
      return;
    const Buffer &B = *A.Memory;
    Guard Refused =
        G.P.Current & G.Devices.differ(*On.Home->Physical, *B.Home->Physical);
    if (Refused)
      Refused -= allowed(G, B, *On.Home);
    if (!Refused)
      return;
    const std::string User = describe(On.Home->Name),
                      Owner = describe(B.Home->Name);
    Finding &F =
        suspect(G, Refused, At, *B.Made, A.Name,
                User + " uses " + describeMemory(A, At) + " of " + Owner +
                    (B.From ? " with no access granted"
                            : " with peer access not enabled"));
    F.note(B.Made->At->Where, "the memory comes from here")
        .note(inner(F, At), "it is used here")
        .remedy(
            B.From
                ? "grant " + User +
                      " access to the pool or mapping; enabling peer access "
                      "does not cover it, and grants do not survive an import"
                : "enable peer access to " + Owner + " while " + User +
                      " is current");
  }
};

} // namespace

template <> const Check &theCheck<MissingPeerAccess>() {
  static const DetectingCheck<AccessDetector> Instance(
      "gpu-missing-peer-access",
      {ChoosesDevice | GrantsAccess | Copies | Launches, usesSeveralDevices});
  return Instance;
}

} // namespace gpu_tidy
