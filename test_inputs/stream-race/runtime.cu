// Uses of one buffer on two streams of a device, or on a stream and the host.
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <cstring>

__device__ int atomicAdd(int *, int);
__global__ void store(int *to) { *to = 7; }
__global__ void storeAt(int *to, int offset) { to[offset] = 7; }
__global__ void load(int *to, const int *from) { *to = *from; }
__global__ void tally(int *total) { atomicAdd(total, 1); }
void transform(int *values, cudaStream_t stream);
void transformAndWait(int *values, cudaStream_t stream);

constexpr int kCount = 1 << 20, kBytes = kCount * sizeof(int);

struct Race : testing::Test {
  void SetUp() override {
    cudaMalloc(&data, kBytes);
    cudaMalloc(&spare, kBytes);
    cudaMallocHost(&pinned, kBytes);
    cudaStreamCreateWithFlags(&left, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&right, cudaStreamNonBlocking);
    cudaEventCreate(&done);
  }
  void TearDown() override { cudaDeviceSynchronize(); }
  int *data, *spare, *pinned;
  cudaStream_t left, right;
  cudaEvent_t done;
};

TEST_F(Race, ReadAfterWriteIsReportedOnce) {
  store<<<1, 1, 0, left>>>(data);
  load<<<1, 1, 0, right>>>(spare, data);  // expect: gpu-stream-race
  load<<<1, 1, 0, right>>>(spare, data);
}

TEST_F(Race, WriteAfterRead) {
  load<<<1, 1, 0, left>>>(spare, data);
  cudaMemsetAsync(data, 0, kBytes, right);  // expect: gpu-stream-race
}

TEST_F(Race, AnEventOrdersThem) {
  store<<<1, 1, 0, left>>>(data);
  cudaEventRecord(done, left);
  cudaStreamWaitEvent(right, done);
  store<<<1, 1, 0, right>>>(data);
}

TEST_F(Race, AnEventFromBeforeDoesNot) {
  cudaEventRecord(done, left);
  store<<<1, 1, 0, left>>>(data);
  cudaStreamWaitEvent(right, done);
  store<<<1, 1, 0, right>>>(data);  // expect: gpu-stream-race
}

TEST_F(Race, EachChunkHasItsOwnStream) {
  const cudaStream_t streams[] = {left, right};
  for (int i = 0; i < 2; ++i) {
    const int offset = i * kCount / 2;
    cudaMemcpyAsync(data + offset, pinned + offset, kBytes / 2, cudaMemcpyHostToDevice, streams[i]);
    storeAt<<<1, 1, 0, streams[i]>>>(data, offset);
    cudaMemcpyAsync(pinned + offset, data + offset, kBytes / 2, cudaMemcpyDeviceToHost, streams[i]);
  }
}

TEST_F(Race, ChunksThatOverlap) {
  cudaMemcpyAsync(data, pinned, 8 * sizeof(int), cudaMemcpyHostToDevice, left);
  cudaMemcpyAsync(spare, data + 4, 8 * sizeof(int), cudaMemcpyDeviceToDevice, right);  // expect: gpu-stream-race
}

TEST_F(Race, AtomicKernelsShareMemory) {
  tally<<<1, 1, 0, left>>>(data);
  tally<<<1, 1, 0, right>>>(data);
}

TEST_F(Race, ASmallUploadLandsAtOnce) {
  const int seed = 1;
  cudaMemcpy(data, &seed, sizeof seed, cudaMemcpyHostToDevice);
  load<<<1, 1, 0, left>>>(spare, data);
}

TEST_F(Race, TheHostRefillsItsSource) {
  cudaMemcpyAsync(data, pinned, kBytes, cudaMemcpyHostToDevice, left);
  std::memset(pinned, 0, kBytes);  // expect: gpu-stream-race
}

TEST_F(Race, TheHostFillsTheOtherHalf) {
  cudaMemcpyAsync(data, pinned, kBytes / 2, cudaMemcpyHostToDevice, left);
  pinned[kCount / 2] = 1;
}

TEST_F(Race, APlainFreeDoesNotWaitForAPoolsMemory) {
  int *block;
  cudaMallocAsync(&block, kBytes, left);
  store<<<1, 1, 0, left>>>(block);
  cudaFree(block);  // expect: gpu-stream-race
}

TEST_F(Race, UnseenCodeQueuesWork) {
  transform(data, left);
  cudaMemcpy(pinned, data, kBytes, cudaMemcpyDeviceToHost);  // expect: gpu-stream-race
}

TEST_F(Race, UnlessItsNameSaysThatItWaits) {
  transformAndWait(data, left);
  cudaMemcpy(pinned, data, kBytes, cudaMemcpyDeviceToHost);
}

TEST_F(Race, NodesWithNoEdge) {
  cudaGraph_t graph;
  cudaGraphExec_t instance;
  cudaGraphNode_t up, middle, down, loose;
  cudaGraphCreate(&graph, 0);
  cudaGraphAddMemcpyNode1D(&up, graph, nullptr, 0, data, pinned, kBytes, cudaMemcpyDefault);
  cudaGraphAddEmptyNode(&middle, graph, &up, 1);
  cudaGraphAddMemcpyNode1D(&down, graph, &middle, 1, spare, data, kBytes, cudaMemcpyDefault);
  cudaGraphAddMemcpyNode1D(&loose, graph, &up, 1, pinned, spare, kBytes, cudaMemcpyDefault);  // expect: gpu-stream-race
  cudaGraphInstantiate(&instance, graph, 0);
  cudaGraphLaunch(instance, left);
}

TEST_F(Race, ACaptureThatForksTooEarly) {
  cudaGraph_t graph;
  cudaGraphExec_t instance;
  cudaStreamBeginCapture(left, cudaStreamCaptureModeGlobal);
  cudaEventRecord(done, left);
  cudaStreamWaitEvent(right, done);
  store<<<1, 1, 0, left>>>(data);
  load<<<1, 1, 0, right>>>(spare, data);  // expect: gpu-stream-race
  cudaEventRecord(done, right);
  cudaStreamWaitEvent(left, done);
  cudaMemsetAsync(spare, 0, kBytes, left);
  cudaStreamEndCapture(left, &graph);
  cudaGraphInstantiate(&instance, graph, 0);
  cudaGraphLaunch(instance, left);
}
