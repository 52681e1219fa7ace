// Host memory that is gone before the work that uses it.
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <vector>

static void setFlag(void *flag) { *static_cast<bool *>(flag) = true; }

struct Work : testing::Test {
  void SetUp() override { cudaStreamCreate(&stream); }
  void TearDown() override { cudaStreamSynchronize(stream); }
  std::vector<int> fetch() {
    std::vector<int> values(4);
    cudaMemcpyAsync(values.data(), device, 16, cudaMemcpyDeviceToHost, stream);
    return values;
  }
  cudaStream_t stream;
  void *device;
};

TEST_F(Work, ABlockEnds) {
  {
    std::vector<int> values(4);
    cudaMemcpyAsync(values.data(), device, 16, cudaMemcpyDeviceToHost, stream);  // expect: gpu-unfinished-work
  }
  cudaStreamSynchronize(stream);
}

TEST_F(Work, ItIsFreed) {
  void *block = std::malloc(16);
  cudaMemcpyAsync(block, device, 16, cudaMemcpyDeviceToHost, stream);  // expect: gpu-unfinished-work
  std::free(block);
}

TEST_F(Work, ACallbackOutlivesItsData) {
  bool ran = false;
  cudaLaunchHostFunc(stream, setFlag, &ran);  // expect: gpu-unfinished-work
}

TEST_F(Work, AVectorThatIsReturnedLivesOn) {
  const std::vector<int> values = fetch();
  cudaStreamSynchronize(stream);
}

TEST_F(Work, APageableSourceIsStaged) {
  const int value = 1;
  cudaMemcpyAsync(device, &value, sizeof value, cudaMemcpyHostToDevice, stream);
}

TEST_F(Work, AnEarlyReadIsTheOneMistake) {
  int value;
  cudaMemcpyAsync(&value, device, sizeof value, cudaMemcpyDeviceToHost, stream);
  EXPECT_EQ(value, 1);  // expect: gpu-unsynced-host-read
}

TEST(Strict, WorkIsLeftQueued) {
  void *device;
  cudaMalloc(&device, 4);
  cudaMemsetAsync(device, 0, 4);  // expect-strict: gpu-unfinished-work
}
