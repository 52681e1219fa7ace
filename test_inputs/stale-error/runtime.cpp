// Failures that a test goes on from, with the thread's last error still set.
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <cstdio>

#define LOG_ERROR(call) \
  if ((call) != cudaSuccess) std::puts("failed")

constexpr size_t kTooMuch = size_t{1} << 50;
static char page[4096];

TEST(Stale, Skipped) {
  void *block;
  if (cudaMalloc(&block, kTooMuch) != cudaSuccess) GTEST_SKIP();  // expect: gpu-stale-error
  cudaFree(block);
}

TEST(Stale, Accepted) {
  const cudaError_t status = cudaHostUnregister(page);  // expect: gpu-stale-error
  EXPECT_TRUE(status == cudaSuccess || status == cudaErrorHostMemoryNotRegistered);
}

TEST(Stale, APeekClearsNothing) {
  if (cudaSetDevice(99) == cudaErrorInvalidDevice) cudaPeekAtLastError();  // expect: gpu-stale-error
}

TEST(Stale, ItFailsALaterCheck) {
  void *block;
  if (cudaMalloc(&block, kTooMuch) == cudaErrorMemoryAllocation) block = nullptr;  // expect: gpu-stale-error
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

TEST(Stale, Asserted) {
  ASSERT_EQ(cudaSetDevice(99), cudaErrorInvalidDevice);  // expect-strict: gpu-stale-error
}

TEST(Clean, Cleared) {
  if (cudaSetDevice(99) != cudaSuccess) cudaGetLastError();
}

TEST(Clean, InsistedOn) {
  if (cudaSetDevice(0) != cudaSuccess) FAIL();
}

TEST(Clean, ASharedMacroIsNotTheTestsOwnChoice) { LOG_ERROR(cudaSetDevice(0)); }
