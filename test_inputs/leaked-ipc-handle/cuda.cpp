// Each kind of import has its own way back.
#include <cuda.h>
#include <cuda_runtime.h>

bool coin();

void exportsOweNothing(CUdeviceptr data, CUevent event) {
  CUipcMemHandle memory;
  CUipcEventHandle signal;
  cuIpcGetMemHandle(&memory, data);
  cuIpcGetEventHandle(&signal, event);
}

void earlyReturn(CUipcMemHandle handle) {
  CUdeviceptr data;
  if (cuIpcOpenMemHandle(&data, handle, 1)) return;  // expect: gpu-leaked-ipc-handle
  if (coin()) return;
  cuIpcCloseMemHandle(data);
}

void freeDoesNotClose(cudaIpcMemHandle_t handle) {
  void *data;
  cudaIpcOpenMemHandle(&data, handle, 1);  // expect: gpu-leaked-ipc-handle
  cudaFree(data);
}

void openedTwiceClosedOnce(cudaIpcMemHandle_t handle) {
  void *first, *second;
  cudaIpcOpenMemHandle(&first, handle, 1);
  cudaIpcOpenMemHandle(&second, handle, 1);  // expect: gpu-leaked-ipc-handle
  cudaIpcCloseMemHandle(first);
}

void closedThroughACast(cudaIpcMemHandle_t handle) {
  float *data;
  cudaIpcOpenMemHandle(reinterpret_cast<void **>(&data), handle, 1);
  cudaIpcCloseMemHandle(data);
}

void events(cudaIpcEventHandle_t handle) {
  cudaEvent_t kept, freed;
  cudaIpcOpenEventHandle(&kept, handle);  // expect: gpu-leaked-ipc-handle
  cudaIpcOpenEventHandle(&freed, handle);
  cudaEventDestroy(freed);
}

void importedPointers(CUmemoryPool pool, CUmemPoolPtrExportData *exported, CUstream stream) {
  CUdeviceptr closed, freed, freedLater;
  cuMemPoolImportPointer(&closed, pool, exported);  // expect: gpu-leaked-ipc-handle
  cuMemPoolImportPointer(&freed, pool, exported);
  cuMemPoolImportPointer(&freedLater, pool, exported);
  cuIpcCloseMemHandle(closed);
  cuMemFree(freed);
  cuMemFreeAsync(freedLater, stream);
}
