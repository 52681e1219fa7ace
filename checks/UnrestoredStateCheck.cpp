#include "checks/LeakCheck.h"

namespace gpu_tidy {

template <> const Check &theCheck<UnrestoredState>() {
  static const LeakCheck Instance(
      "gpu-unrestored-state",
      {{Resource::Capture, "the capture of stream", "still open"},
       {Resource::Registration, "host memory", "still registered"},
       {Resource::Setting, "", "left changed"}});
  return Instance;
}

} // namespace gpu_tidy
