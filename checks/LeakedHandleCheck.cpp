#include "checks/LeakCheck.h"

namespace gpu_tidy {

template <> const Check &theCheck<LeakedHandle>() {
  static const LeakCheck Instance(
      "gpu-leaked-handle",
      {{Resource::Stream, "stream", "not destroyed"},
       {Resource::Event, "event", "not destroyed"},
       {Resource::LibraryHandle, "handle", "not destroyed"},
       {Resource::Memory, "device memory", "not freed"}},
      /*OnByDefault=*/false);
  return Instance;
}

} // namespace gpu_tidy
