// This macro makes stream 0 the per-thread stream, whose copies wait for no other device.
#define CUDA_API_PER_THREAD_DEFAULT_STREAM
#include <cuda_runtime.h>

static void *writtenOnTheFirstDevice() {
  void *source;
  cudaSetDevice(0);
  cudaMalloc(&source, 64);
  cudaMemsetAsync(source, 0, 64);
  cudaSetDevice(1);
  return source;
}

void streamZero(void *target) {
  void *source = writtenOnTheFirstDevice();
  cudaMemcpyAsync(target, source, 64, cudaMemcpyDefault, 0);  // expect: gpu-unsynced-peer-read
}

void legacyStreamByName(void *target) {
  void *source = writtenOnTheFirstDevice();
  cudaMemcpyAsync(target, source, 64, cudaMemcpyDefault, cudaStreamLegacy);
}
