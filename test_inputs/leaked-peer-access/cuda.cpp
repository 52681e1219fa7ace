// Peer access has a direction, is not counted, and ends with either device.
#include <cuda.h>
#include <cuda_runtime.h>
#include <gtest/gtest.h>

bool coin();
const cudaMemPoolProps *cappedProps();

TEST(Runtime, DisabledFromTheOtherSide) {
  cudaSetDevice(0);
  cudaDeviceEnablePeerAccess(1, 0);  // expect: gpu-leaked-peer-access
  cudaSetDevice(1);
  cudaDeviceDisablePeerAccess(0);
}

TEST(Runtime, LeakedByAFailure) {
  ASSERT_EQ(cudaDeviceEnablePeerAccess(1, 0), cudaSuccess);  // expect-strict: gpu-leaked-peer-access
  ASSERT_TRUE(coin());
  cudaDeviceDisablePeerAccess(1);
}

TEST(Runtime, OneDisableUndoesTwoEnables) {
  cudaDeviceEnablePeerAccess(1, 0);
  cudaDeviceEnablePeerAccess(1, 0);
  cudaDeviceDisablePeerAccess(1);
}

TEST(Runtime, Refused) {
  EXPECT_EQ(cudaDeviceEnablePeerAccess(1, 7), cudaErrorInvalidValue);
  cudaGetLastError();
}

TEST(Runtime, EndsWhenThePeerIsReset) {
  cudaSetDevice(0);
  cudaDeviceEnablePeerAccess(1, 0);
  cudaSetDevice(1);
  cudaDeviceReset();
}

TEST(Runtime, SameQuestionGetsTheSameAnswer) {
  int possible;
  cudaDeviceCanAccessPeer(&possible, 0, 1);
  if (possible) cudaDeviceEnablePeerAccess(1, 0);
  cudaDeviceCanAccessPeer(&possible, 0, 1);
  if (possible) cudaDeviceDisablePeerAccess(1);
}

template <class Action>
static void forEachPair(Action action) {
  int count;
  cudaGetDeviceCount(&count);
  for (int user = 0; user < count; ++user) {
    cudaSetDevice(user);
    for (int owner = 0; owner < count; ++owner)
      if (owner != user) action(owner);
  }
}

TEST(Loops, AllPairsOnAndOff) {
  forEachPair([](int owner) { cudaDeviceEnablePeerAccess(owner, 0); });
  forEachPair(cudaDeviceDisablePeerAccess);
}

TEST(Loops, NeverOff) {
  int count;
  cudaGetDeviceCount(&count);
  for (int owner = 1; owner < count; ++owner)
    cudaDeviceEnablePeerAccess(owner, 0);  // expect: gpu-leaked-peer-access
}

TEST(Driver, PrimaryContextsKeepIt) {
  CUcontext user, owner;
  cuCtxGetCurrent(&user);
  cudaSetDevice(1);
  cuCtxGetCurrent(&owner);
  cuCtxSetCurrent(user);
  cuCtxEnablePeerAccess(owner, 0);  // expect: gpu-leaked-peer-access
}

TEST(Driver, EndsWithTheContexts) {
  CUcontext user, owner;
  cuCtxCreate(&owner, nullptr, 0, 1);
  cuCtxCreate(&user, nullptr, 0, 0);
  cuCtxEnablePeerAccess(owner, 0);
  cuCtxDestroy(user);
  cuCtxDestroy(owner);
}

TEST(Grant, LeftOnADefaultPool) {
  cudaMemPool_t pool;
  cudaDeviceGetDefaultMemPool(&pool, 0);
  const cudaMemAccessDesc access{{cudaMemLocationTypeDevice, 1}, cudaMemAccessFlagsProtReadWrite};
  cudaMemPoolSetAccess(pool, &access, 1);  // expect: gpu-leaked-peer-access
}

TEST(Grant, Revoked) {
  cudaMemPool_t pool;
  cudaDeviceGetDefaultMemPool(&pool, 0);
  cudaMemAccessDesc access{{cudaMemLocationTypeDevice, 1}, cudaMemAccessFlagsProtReadWrite};
  cudaMemPoolSetAccess(pool, &access, 1);
  access.flags = cudaMemAccessFlagsProtNone;
  cudaMemPoolSetAccess(pool, &access, 1);
}

TEST(Grant, EndsWithACreatedPool) {
  cudaMemPool_t pool;
  cudaMemPoolCreate(&pool, cappedProps());
  const cudaMemAccessDesc access{{cudaMemLocationTypeDevice, 1}, cudaMemAccessFlagsProtReadWrite};
  cudaMemPoolSetAccess(pool, &access, 1);
  cudaMemPoolDestroy(pool);
}
