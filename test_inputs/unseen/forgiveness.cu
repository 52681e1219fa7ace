// Unseen code is forgiven only for what its arguments and its name let it do.
#include <cuda.h>
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <cassert>
#include <cstdio>
#include <stdexcept>

void note(const char *);
void inspect(cudaStream_t);
void inspect(const int *);
void waitForWorkers();
void asyncPrefetch();
void resetEverything();
void loadPresets(), finalizeResults();
void enablePeers();
bool isReady();
void start();
void mayRefuse();

struct Copy : testing::Test {
  void SetUp() override {
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
    cudaMalloc(&device, sizeof *device);
    cudaMallocHost(&host, sizeof *host);
    cudaMemcpyAsync(host, device, sizeof *host, cudaMemcpyDeviceToHost, stream);
  }
  void TearDown() override { cudaDeviceSynchronize(); }
  cudaStream_t stream, other;
  int *device, *host;
};

TEST_F(Copy, ALogLineWaitsForNothing) {
  note("copied");
  std::fclose(std::fopen("log", "w"));
  EXPECT_EQ(*host, 1);  // expect: gpu-unsynced-host-read
}

TEST_F(Copy, AWordIsMatchedWhole) {
  asyncPrefetch();
  EXPECT_EQ(*host, 1);  // expect: gpu-unsynced-host-read
}

TEST_F(Copy, AnotherStreamIsNotThisOne) {
  inspect(other);
  EXPECT_EQ(*host, 1);  // expect: gpu-unsynced-host-read
}

TEST_F(Copy, ALongLoopWaitsForNothing) {
  long sum = 0;
  for (int i = 0; i < 100000; ++i) sum += i;
  EXPECT_EQ(*host, sum);  // expect: gpu-unsynced-host-read
}

TEST_F(Copy, ItsStreamMayBeWaitedFor) {
  inspect(stream);
  EXPECT_EQ(*host, 1);
}

TEST_F(Copy, ItsTargetMayBeWaitedFor) {
  inspect(host);
  EXPECT_EQ(*host, 1);
}

TEST_F(Copy, ANameMaySayThatItWaits) {
  waitForWorkers();
  EXPECT_EQ(*host, 1);
}

TEST(Leak, APresetIsNoReset) {
  CUcontext context;
  cuDevicePrimaryCtxRetain(&context, 0);  // expect: gpu-leaked-context
  loadPresets();
  finalizeResults();
}

TEST(Leak, AResetMayReleaseAnything) {
  CUcontext context;
  cuDevicePrimaryCtxRetain(&context, 0);
  resetEverything();
}

TEST(Alive, AQueryMayChangeItsAnswer) {
  assert(!isReady());
  start();
  assert(isReady());
  CUcontext context;
  cuDevicePrimaryCtxRetain(&context, 0);  // expect: gpu-leaked-context
}

TEST(Alive, UnseenCodeMayThrow) {
  try {
    mayRefuse();
    FAIL();
  } catch (const std::exception &) {
  }
  CUcontext context;
  cuDevicePrimaryCtxRetain(&context, 0);  // expect: gpu-leaked-context
}

TEST(Alive, ATestThatSeemsNeverToPassIsStillChecked) {
  const int answer = 41;
  ASSERT_EQ(answer, 42);
  CUcontext context;
  cuDevicePrimaryCtxRetain(&context, 0);  // expect: gpu-leaked-context
}
