// In HIP, the only copy that waits for the source's device is hipMemcpyPeer.
// checks: -gpu-missing-peer-access
#include <hip/hip_runtime.h>

constexpr size_t kBytes = 256;
__global__ void fill(int *data) { data[threadIdx.x] = 1; }

// Leaves device 0 current.
struct Pair {
  Pair() {
    hipSetDevice(1);
    hipMalloc(&target, kBytes);
    hipStreamCreate(&reader);
    hipSetDevice(0);
    hipMalloc(&source, kBytes);
    hipMalloc(&spare, kBytes);
    hipStreamCreate(&writer);
  }
  void read() { hipMemcpyDtoDAsync(target, source, kBytes, reader); }
  int *source, *spare, *target;
  hipStream_t writer, reader;
};

void peerCopyWaits() {
  Pair pair;
  fill<<<1, 32, 0, pair.writer>>>(pair.source);
  hipSetDevice(1);
  hipMemcpyPeer(pair.target, 1, pair.source, 0, kBytes);
}

void plainCopyDoesNot() {
  Pair pair;
  hipMemset(pair.source, 0, kBytes);
  hipSetDevice(1);
  hipMemcpy(pair.target, pair.source, kBytes, hipMemcpyDefault);  // expect: gpu-unsynced-peer-read
}

void launchMacro() {
  Pair pair;
  hipLaunchKernelGGL(fill, dim3(1), dim3(32), 0, pair.writer, pair.source);
  pair.read();  // expect: gpu-unsynced-peer-read
}

template <class... Parameters, class... Arguments>
static void launch(void (*kernel)(Parameters...), hipStream_t stream, Arguments... arguments) {
  kernel<<<1, 32, 0, stream>>>(arguments...);
}
void launchHelper() {
  Pair pair;
  launch(fill, pair.writer, pair.source);
  pair.read();  // expect: gpu-unsynced-peer-read
}

void copyWithStreamBlocks() {
  Pair pair;
  hipMemcpyWithStream(pair.source, pair.spare, kBytes, hipMemcpyDeviceToDevice, pair.writer);
  pair.read();
}

void freeSynchronisesTheDevice() {
  Pair pair;
  hipMemsetAsync(pair.source, 0, kBytes, pair.writer);
  hipFree(pair.spare);
  pair.read();
}

void eventWait() {
  Pair pair;
  hipEvent_t written;
  hipEventCreate(&written);
  hipMemsetAsync(pair.source, 0, kBytes, pair.writer);
  hipEventRecord(written, pair.writer);
  hipStreamWaitEvent(pair.reader, written, 0);
  pair.read();
}

void sourceSitsInADescriptor() {
  Pair pair;
  hipMemset(pair.source, 0, kBytes);
  hipMemcpy3DParms copy{};
  copy.srcPtr.ptr = pair.source;
  copy.dstPtr.ptr = pair.target;
  copy.extent = make_hipExtent(kBytes, 1, 1);
  hipMemcpy3DAsync(&copy, pair.reader);  // expect: gpu-unsynced-peer-read
}
