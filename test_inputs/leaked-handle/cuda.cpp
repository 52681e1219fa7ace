// Streams, events and device memory.
// checks: gpu-leaked-handle
#include <cuda.h>
#include <cuda_runtime.h>

#include <memory>

bool coin();
void adopt(void *memory);

void eachKind() {
  cudaStream_t stream;
  cudaEvent_t event;
  float *plain, *managed, *ordered;
  cudaStreamCreate(&stream);             // expect: gpu-leaked-handle
  cudaEventCreate(&event);               // expect: gpu-leaked-handle
  cudaMalloc(&plain, 64);                // expect: gpu-leaked-handle
  cudaMallocManaged(&managed, 64);       // expect: gpu-leaked-handle
  cudaMallocAsync(&ordered, 64, stream);  // expect: gpu-leaked-handle
}

void allReleased() {
  cudaStream_t stream;
  cudaEvent_t event;
  cudaPitchedPtr volume;
  void *ordered, *owned, *given;
  cudaStreamCreate(&stream);
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  cudaMalloc3D(&volume, make_cudaExtent(4, 4, 4));
  cudaMallocAsync(&ordered, 64, stream);
  cudaMalloc(&owned, 64);
  cudaMalloc(&given, 64);
  const std::shared_ptr<void> owner(owned, cudaFree);
  adopt(given);
  cudaFreeAsync(ordered, stream);
  cudaFree(volume.ptr);
  cudaEventDestroy(event);
  cudaStreamDestroy(stream);
}

void contextTakesAllButPoolMemory() {
  CUcontext context;
  CUstream stream;
  CUdeviceptr plain, pooled;
  cuCtxCreate(&context, nullptr, 0, 0);
  cuStreamCreate(&stream, 0);
  cuMemAlloc(&plain, 64);
  cuMemAllocAsync(&pooled, 64, stream);  // expect: gpu-leaked-handle
  cuCtxDestroy(context);
}

void deviceIsReset() {
  void *plain, *pinned;
  cudaMallocHost(&pinned, 64);
  cudaMalloc(&plain, 64);
  cudaDeviceReset();
}

struct Scratch {
  explicit Scratch(cudaStream_t adopted);
  Scratch(int bytes, cudaStream_t on);
  ~Scratch();
};

void anUnseenObjectOwnsOnlyTheStreamThatItIsMadeFrom() {
  cudaStream_t given, lent;
  cudaStreamCreate(&given);
  cudaStreamCreate(&lent);  // expect: gpu-leaked-handle
  Scratch first(given), second(64, lent);
}
