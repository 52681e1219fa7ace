// HIP's kernels need peer access as CUDA's do, and its context calls do not give it.
#include <hip/hip_runtime.h>

__global__ void touch(int *data) { ++*data; }

void enabledOnlyForTheSecondLaunch() {
  int *data;
  hipSetDevice(1);
  hipMalloc(&data, 64);
  hipSetDevice(0);
  hipLaunchKernelGGL(touch, 1, 1, 0, nullptr, data);  // expect: gpu-missing-peer-access
  hipDeviceEnablePeerAccess(1, 0);
  hipLaunchKernelGGL(touch, 1, 1, 0, nullptr, data);
  hipDeviceDisablePeerAccess(1);
}

void contextCallDoesNothing(hipCtx_t peer) {
  int *data;
  hipSetDevice(1);
  hipMalloc(&data, 64);
  hipSetDevice(0);
  hipCtxEnablePeerAccess(peer, 0);
  touch<<<1, 1>>>(data);  // expect: gpu-missing-peer-access
}

void pinnedMemoryNeedsNone() {
  int *data;
  hipSetDevice(1);
  hipHostMalloc(&data, 64);
  hipSetDevice(0);
  touch<<<1, 1>>>(data);
}
