#include "checks/LeakCheck.h"

namespace gpu_tidy {

template <> const Check &theCheck<LeakedIpcHandle>() {
  static const LeakCheck Instance(
      "gpu-leaked-ipc-handle",
      {{Resource::IpcMemory, "IPC memory", "not closed"},
       {Resource::IpcEvent, "IPC event", "not destroyed"},
       {Resource::IpcExport, "IPC handle", "not put back"},
       {Resource::ImportedPointer, "imported pointer", "not freed"}});
  return Instance;
}

} // namespace gpu_tidy
