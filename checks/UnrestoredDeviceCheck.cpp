#include "LeakCheck.h"

namespace gpu_tidy {

const Check &unrestoredDeviceCheck() {
  static const LeakCheck Instance(
      "gpu-unrestored-device", {{Resource::CurrentDevice, "", "still current"}},
      /*OnByDefault=*/false);
  return Instance;
}

} // namespace gpu_tidy
