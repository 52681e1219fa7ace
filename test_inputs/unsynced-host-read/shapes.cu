// The forms that host memory takes, and how much of it a write covers.
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <span>
#include <string>
#include <vector>

__managed__ int counter;
__global__ void count() { ++counter; }
__global__ void fill(int *out) { *out = 1; }
__device__ int atomicAdd_system(int *, int);
__global__ void signalHost(int *flag) { atomicAdd_system(flag, 1); }

struct Shapes : testing::Test {
  void TearDown() override { cudaDeviceSynchronize(); }
  cudaStream_t stream;
  void *device;
};

TEST_F(Shapes, String) {
  std::string text(4, ' ');
  cudaMemcpyAsync(text.data(), device, 4, cudaMemcpyDeviceToHost, stream);
  EXPECT_EQ(text, "done");  // expect: gpu-unsynced-host-read
  cudaStreamSynchronize(stream);
}

TEST_F(Shapes, Span) {
  std::vector<int> values(4);
  const std::span<int> view(values);
  cudaMemcpyAsync(values.data(), device, 16, cudaMemcpyDeviceToHost, stream);
  EXPECT_EQ(view[2], 1);  // expect: gpu-unsynced-host-read
  cudaStreamSynchronize(stream);
}

TEST_F(Shapes, Rows) {
  std::vector<std::vector<int>> rows(2, std::vector<int>(4));
  cudaMemcpyAsync(rows[1].data(), device, 16, cudaMemcpyDeviceToHost, stream);
  EXPECT_EQ(rows[0][0], 0);
  EXPECT_EQ(rows[1][0], 1);  // expect: gpu-unsynced-host-read
  cudaStreamSynchronize(stream);
}

TEST_F(Shapes, OnlyThePartThatIsCopied) {
  int values[8] = {};
  cudaMemcpyAsync(values, device, 4 * sizeof(int), cudaMemcpyDeviceToHost, stream);
  EXPECT_EQ(values[4], 0);
  EXPECT_EQ(values[3], 1);  // expect: gpu-unsynced-host-read
  cudaStreamSynchronize(stream);
}

TEST_F(Shapes, PinnedMemoryThatAKernelWrites) {
  int *pinned;
  cudaMallocHost(&pinned, sizeof *pinned);
  fill<<<1, 1>>>(pinned);
  EXPECT_EQ(*pinned, 1);  // expect: gpu-unsynced-host-read
}

TEST_F(Shapes, AKernelWithSystemAtomicsOrdersItself) {
  int *flag;
  cudaMallocManaged(&flag, sizeof *flag);
  signalHost<<<1, 1>>>(flag);
  EXPECT_LE(*flag, 1);
}

TEST_F(Shapes, ManagedVariable) {
  count<<<1, 1>>>();
  EXPECT_EQ(counter, 1);  // expect: gpu-unsynced-host-read
}

static std::vector<int> downloaded(const int *device, cudaStream_t stream) {
  std::vector<int> host(4);
  cudaMemcpyAsync(host.data(), device, 4 * sizeof(int), cudaMemcpyDeviceToHost, stream);
  return host;
}

TEST(Moved, AVectorTakesItsPendingWriteAlong) {
  int *device;
  cudaMalloc(&device, 4 * sizeof(int));
  const std::vector<int> early = downloaded(device, nullptr);
  EXPECT_EQ(early[0], 1); // expect: gpu-unsynced-host-read
  const std::vector<int> late = downloaded(device, nullptr);
  cudaStreamSynchronize(nullptr);
  EXPECT_EQ(late[0], 1);
}
