// Captures, registrations and the default pool, left changed or put back.
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <cstdlib>

bool isSupported();
void enqueueOn(cudaStream_t);
static char page[4096];

struct State : testing::Test {
  void SetUp() override { cudaDeviceGetDefaultMemPool(&pool, 0); }
  cudaMemPool_t pool;
  cudaStream_t stream;
  cudaGraph_t graph;
};

TEST_F(State, LendingTheStreamEndsNoCapture) {
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);  // expect: gpu-unrestored-state
  enqueueOn(stream);
}

TEST_F(State, DestroyingTheStreamDoes) {
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
  cudaStreamDestroy(stream);
}

TEST_F(State, RegisteredOverASkip) {
  cudaHostRegister(page, sizeof page, 0);  // expect: gpu-unrestored-state
  if (!isSupported()) GTEST_SKIP();
  cudaHostUnregister(page);
}

TEST_F(State, TheLastSetterIsReported) {
  std::uint64_t bytes = 1;
  cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &bytes);
  bytes = 2;
  cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &bytes);  // expect: gpu-unrestored-state
}

TEST_F(State, TheDefaultIsAsGoodAsTheSavedValue) {
  int reuses = 0;
  cudaMemPoolSetAttribute(pool, cudaMemPoolReuseAllowOpportunistic, &reuses);
  reuses = 1;
  cudaMemPoolSetAttribute(pool, cudaMemPoolReuseAllowOpportunistic, &reuses);
}

TEST_F(State, AWatermarkIsNoSetting) {
  std::uint64_t zero = 0;
  cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &zero);
}

TEST_F(State, AnotherDevicesPoolIsLeftCurrent) {
  cudaMemPool_t saved, other;
  cudaDeviceGetMemPool(&saved, 0);
  cudaDeviceGetDefaultMemPool(&other, 1);
  cudaDeviceSetMemPool(0, other);  // expect: gpu-unrestored-state
  if (!isSupported()) return;
  cudaDeviceSetMemPool(0, saved);
}

static bool findsNoDevice() {
  bool found = false;
  if (cudaFree(nullptr) == cudaErrorNoDevice) found = true;
  if (cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal) == cudaErrorNoDevice)
    found = true;
  return found;
}

static bool findsNoneEitherWay(int visible, bool cannotHide) {
  bool found = false;
  if (visible > 0) {
    if (cannotHide) return false;
    found = findsNoDevice();
  } else if (visible == 0) {
    found = findsNoDevice();
  }
  return found;
}

TEST(NoDevice, NothingIsCaptured) { EXPECT_TRUE(findsNoneEitherWay(rand(), isSupported())); }
