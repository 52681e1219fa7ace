// Library code may leave state for its caller, but may not lose a handle.
// checks: gpu-unrestored-device
#include "library.h"

#include <cuda_runtime.h>

bool coin();

void leavesStateForItsCaller(CUcontext context) {
  CUcontext primary;
  cudaSetDevice(1);
  cudaDeviceEnablePeerAccess(0, 0);
  cuDevicePrimaryCtxRetain(&primary, 0);
  cuCtxPushCurrent(context);
}

void losesAContext() {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
}

CUcontext losesItOnOnePath() {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
  if (coin()) return nullptr;
  return context;
}

CUresult fillsAnOutParameter(CUcontext *context) { return cuCtxCreate(context, nullptr, 0, 0); }

CUcontext shared;
void keepsItInAGlobal() { cuCtxCreate(&shared, nullptr, 0, 0); }

class Session {
 public:
  void open() { cuCtxCreate(&context_, nullptr, 0, 0); }
  void close() { cuCtxDestroy(context_); }

 private:
  CUcontext context_;
};

int otherChecksApplyEverywhere(void *device) {
  cudaMemPoolProps props{};  // expect: gpu-uncapped-pool
  int result;
  cudaMemcpyAsync(&result, device, 4, cudaMemcpyDeviceToHost);
  return result;  // expect: gpu-unsynced-host-read
}

void usesAHeadersHelper() { leavesAContextCurrent(); }
