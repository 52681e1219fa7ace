// Two tests that pass, and that can each make another test fail.
#include <cuda_runtime.h>
#include <gtest/gtest.h>

TEST(Pool, Allocates) {
  cudaMemPoolProps props{};
  props.allocType = cudaMemAllocationTypePinned;
  props.location = {cudaMemLocationTypeDevice, 0};
  cudaMemPool_t pool;
  ASSERT_EQ(cudaMemPoolCreate(&pool, &props), cudaSuccess);
  EXPECT_EQ(cudaMemPoolDestroy(pool), cudaSuccess);
}

TEST(Peer, Enables) {
  cudaSetDevice(0);
  ASSERT_EQ(cudaDeviceEnablePeerAccess(1, 0), cudaSuccess);
  int managed = 0;
  cudaDeviceGetAttribute(&managed, cudaDevAttrManagedMemory, 1);
  if (!managed) GTEST_SKIP() << "device 1 has no managed memory";
  EXPECT_EQ(cudaDeviceDisablePeerAccess(1), cudaSuccess);
}
