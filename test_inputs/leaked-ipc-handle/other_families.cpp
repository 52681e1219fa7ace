// HIP mirrors CUDA. In Unified Runtime the exporter owes a call too.
#include <hip/hip_runtime_api.h>
#include <ur_api.h>

void hipOpens(hipIpcMemHandle_t handle) {
  void *kept, *closed;
  hipIpcOpenMemHandle(&kept, handle, 1);  // expect: gpu-leaked-ipc-handle
  hipIpcOpenMemHandle(&closed, handle, 1);
  hipIpcCloseMemHandle(closed);
}

void urForgetsToPut(ur_context_handle_t context, ur_device_handle_t device, void *memory) {
  void *handle, *opened;
  size_t size;
  urIPCGetMemHandleExp(context, memory, &handle, &size);  // expect: gpu-leaked-ipc-handle
  urIPCOpenMemHandleExp(context, device, handle, size, &opened);
  urIPCCloseMemHandleExp(context, opened);
}

void urForgetsToClose(ur_context_handle_t context, ur_device_handle_t device, void *memory) {
  void *handle, *opened;
  size_t size;
  urIPCGetMemHandleExp(context, memory, &handle, &size);
  urIPCOpenMemHandleExp(context, device, handle, size, &opened);  // expect: gpu-leaked-ipc-handle
  urIPCPutMemHandleExp(context, handle);
}
