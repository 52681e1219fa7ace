// The host reads what an asynchronous copy or a kernel may still be writing.
#include <cuda.h>
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>

constexpr size_t kBytes = 256;
bool coin();
void unseenWait();
__global__ void fill(int *data) { data[threadIdx.x] = 1; }
__global__ void sum(int *total, int *terms) { atomicAdd(total, terms[threadIdx.x]); }

class Host : public testing::Test {
 protected:
  void SetUp() override {
    cudaMalloc(&device, kBytes);
    cudaMallocHost(&host, kBytes);
    cudaMallocManaged(&managed, kBytes);
    cudaStreamCreate(&stream);
    cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  }
  void download() { cudaMemcpyAsync(host, device, kBytes, cudaMemcpyDeviceToHost, stream); }

  int *device, *host, *managed;
  cudaStream_t stream, other;
};

TEST_F(Host, Dereference) {
  download();
  const int first = *host;  // expect: gpu-unsynced-host-read
}

TEST_F(Host, InALoop) {
  download();
  for (int i = 0; i < 64; ++i) EXPECT_EQ(host[i], 0);  // expect: gpu-unsynced-host-read
}

TEST_F(Host, Memcmp) {
  const int wanted[64] = {};
  download();
  EXPECT_EQ(std::memcmp(host, wanted, kBytes), 0);  // expect: gpu-unsynced-host-read
}

TEST_F(Host, Algorithm) {
  download();
  EXPECT_EQ(std::accumulate(host, host + 64, 0), 0);  // expect: gpu-unsynced-host-read
}

static void verify(const int *values) { EXPECT_EQ(values[0], 0); }
TEST_F(Host, InAHelper) {
  download();
  verify(host);  // expect: gpu-unsynced-host-read
}

TEST_F(Host, Scalar) {
  int result = 0;
  cudaMemcpyAsync(&result, device, sizeof result, cudaMemcpyDeviceToHost, stream);
  EXPECT_EQ(result, 1);  // expect: gpu-unsynced-host-read
}

TEST_F(Host, Vector) {
  std::vector<int> result(64);
  cudaMemcpyAsync(result.data(), device, kBytes, cudaMemcpyDeviceToHost, stream);
  EXPECT_EQ(result.size(), 64U);
  EXPECT_EQ(result[3], 1);  // expect: gpu-unsynced-host-read
}

TEST_F(Host, AnotherFieldOfTheTarget) {
  struct {
    int result, wanted;
  } values{0, 1};
  cudaMemcpyAsync(&values.result, device, sizeof(int), cudaMemcpyDeviceToHost, stream);
  EXPECT_EQ(values.wanted, 1);
  cudaStreamSynchronize(stream);
}

TEST_F(Host, AddressesAreNotReads) {
  download();
  EXPECT_NE(host, nullptr);
  const int *second = &host[1];
  EXPECT_EQ(sizeof host[0], 4U);
  cudaMemcpyAsync(device, second, 4, cudaMemcpyHostToDevice, stream);
}

TEST_F(Host, SourceOfAnUpload) {
  cudaMemcpyAsync(device, host, kBytes, cudaMemcpyHostToDevice, stream);
  verify(host);
}

TEST_F(Host, EveryWayToWait) {
  download();
  cudaStreamSynchronize(stream);
  verify(host);
  download();
  cudaDeviceSynchronize();
  verify(host);
  download();
  cudaEvent_t done;
  cudaEventCreate(&done);
  cudaEventRecord(done, stream);
  while (cudaEventQuery(done) != cudaSuccess) {
  }
  verify(host);
  download();
  unseenWait();
  verify(host);
  cudaMemcpy(host, device, kBytes, cudaMemcpyDeviceToHost);
  verify(host);
}

TEST_F(Host, WrongStream) {
  download();
  cudaStreamSynchronize(other);
  verify(host);  // expect: gpu-unsynced-host-read
}

TEST_F(Host, StreamWaitsButTheHostDoesNot) {
  download();
  cudaEvent_t done;
  cudaEventCreate(&done);
  cudaEventRecord(done, stream);
  cudaStreamWaitEvent(other, done);
  verify(host);  // expect: gpu-unsynced-host-read
}

TEST_F(Host, SyncMatchesTheCopy) {
  const bool async = coin();
  if (async)
    download();
  else
    cudaMemcpy(host, device, kBytes, cudaMemcpyDeviceToHost);
  if (async) cudaStreamSynchronize(stream);
  verify(host);
}

TEST_F(Host, RefusedCopy) {
  EXPECT_EQ(cudaMemcpyAsync(host, nullptr, kBytes, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
  verify(host);
}

TEST_F(Host, ManagedMemoryThatAKernelWrites) {
  sum<<<1, 32>>>(managed, device);
  EXPECT_EQ(managed[0], 1);  // expect: gpu-unsynced-host-read
}

TEST_F(Host, ManagedMemoryThatAKernelReads) {
  sum<<<1, 32>>>(device, managed);
  verify(managed);
}

TEST_F(Host, ManagedMemoryAfterASync) {
  fill<<<1, 32, 0, other>>>(managed);
  cudaDeviceSynchronize();
  verify(managed);
}

TEST_F(Host, GraphCopiesAtItsLaunch) {
  cudaGraph_t graph;
  cudaGraphExec_t instance;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  download();
  cudaStreamEndCapture(stream, &graph);
  verify(host);
  cudaGraphInstantiate(&instance, graph, 0);
  cudaGraphLaunch(instance, other);
  verify(host);  // expect: gpu-unsynced-host-read
}

void driverCopy(CUdeviceptr device, CUstream stream) {
  int result[4];
  cuMemcpyDtoHAsync(result, device, sizeof result, stream);
  verify(result);  // expect: gpu-unsynced-host-read
}
