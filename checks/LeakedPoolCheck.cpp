#include "checks/LeakCheck.h"

namespace gpu_tidy {

template <> const Check &theCheck<LeakedPool>() {
  static const LeakCheck Instance(
      "gpu-leaked-pool", {{Resource::Pool, "memory pool", "not destroyed"}});
  return Instance;
}

} // namespace gpu_tidy
