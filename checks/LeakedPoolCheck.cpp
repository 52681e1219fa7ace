#include "LeakCheck.h"

namespace gpu_tidy {

const Check &leakedPoolCheck() {
  static const LeakCheck Instance(
      "gpu-leaked-pool", {{Resource::Pool, "memory pool", "not destroyed"}});
  return Instance;
}

} // namespace gpu_tidy
