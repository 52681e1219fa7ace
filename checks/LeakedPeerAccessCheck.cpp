#include "checks/LeakCheck.h"

namespace gpu_tidy {

template <> const Check &theCheck<LeakedPeerAccess>() {
  static const LeakCheck Instance(
      "gpu-leaked-peer-access",
      {{Resource::PeerAccess, "peer access", "still enabled"},
       {Resource::PoolGrant, "default-pool access", "still granted"}});
  return Instance;
}

} // namespace gpu_tidy
