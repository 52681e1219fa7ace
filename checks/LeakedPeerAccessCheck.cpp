#include "LeakCheck.h"

namespace gpu_tidy {

const Check &leakedPeerAccessCheck() {
  static const LeakCheck Instance(
      "gpu-leaked-peer-access",
      {{Resource::PeerAccess, "peer access", "still enabled"},
       {Resource::PoolGrant, "default-pool access", "still granted"}});
  return Instance;
}

} // namespace gpu_tidy
