#include "checks/LeakCheck.h"

namespace gpu_tidy {

template <> const Check &theCheck<UnrestoredDevice>() {
  static const LeakCheck Instance(
      "gpu-unrestored-device", {{Resource::CurrentDevice, "", "still current"}},
      /*OnByDefault=*/false);
  return Instance;
}

} // namespace gpu_tidy
