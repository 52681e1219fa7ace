#include "checks/LeakCheck.h"

namespace gpu_tidy {

template <> const Check &theCheck<LeakedContext>() {
  static const LeakCheck Instance(
      "gpu-leaked-context",
      {{Resource::Context, "context", "not destroyed"},
       {Resource::PrimaryContext, "primary context", "not released"},
       {Resource::ContextPush, "pushed context", "not popped"}});
  return Instance;
}

} // namespace gpu_tidy
