// Created and imported pools must be destroyed; default and current ones are borrowed.
#include <cuda.h>
#include <cuda_runtime.h>
#include <gtest/gtest.h>
#include <ur_api.h>

bool coin();
void adopt(cudaMemPool_t pool);
const cudaMemPoolProps *runtimeProps();
const CUmemPoolProps *driverProps();

TEST(Runtime, TrimmedButNotDestroyed) {
  cudaMemPool_t pool;
  cudaMemPoolCreate(&pool, runtimeProps());  // expect: gpu-leaked-pool
  cudaMemPoolTrimTo(pool, 0);
}

TEST(Runtime, LeakedByAFailure) {
  cudaMemPool_t pool;
  ASSERT_EQ(cudaMemPoolCreate(&pool, runtimeProps()), cudaSuccess);  // expect-strict: gpu-leaked-pool
  ASSERT_TRUE(coin());
  cudaMemPoolDestroy(pool);
}

TEST(Runtime, MakingItCurrentHandsNothingOver) {
  cudaMemPool_t pool;
  cudaMemPoolCreate(&pool, runtimeProps());  // expect: gpu-leaked-pool
  cudaDeviceSetMemPool(0, pool);
}

TEST(Runtime, DestroyedAsTheCurrentPool) {
  cudaMemPool_t pool, current;
  cudaMemPoolCreate(&pool, runtimeProps());
  cudaDeviceSetMemPool(0, pool);
  cudaDeviceGetMemPool(&current, 0);
  cudaMemPoolDestroy(current);
}

TEST(Runtime, BorrowedOrHandedOn) {
  cudaMemPool_t pool;
  cudaDeviceGetMemPool(&pool, 0);
  cudaMemPoolCreate(&pool, runtimeProps());
  adopt(pool);
}

TEST(Runtime, DestroyedThroughTheDriver) {
  cudaMemPool_t pool;
  cudaMemPoolCreate(&pool, runtimeProps());
  cuMemPoolDestroy(pool);
}

TEST(Driver, ImportIsAnotherPool) {
  CUmemoryPool pool, imported;
  int descriptor;
  const auto type = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
  cuMemPoolCreate(&pool, driverProps());
  cuMemPoolExportToShareableHandle(&descriptor, pool, type, 0);
  cuMemPoolImportFromShareableHandle(&imported, &descriptor, type, 0);  // expect: gpu-leaked-pool
  cuMemPoolDestroy(pool);
}

TEST(Driver, OutlivesItsContext) {
  CUcontext context;
  CUmemoryPool pool;
  cuCtxCreate(&context, nullptr, 0, 0);
  cuMemPoolCreate(&pool, driverProps());  // expect: gpu-leaked-pool
  cuCtxDestroy(context);
}

void unifiedRuntimeCounts(ur_context_handle_t context) {
  ur_usm_pool_desc_t description{};
  ur_usm_pool_handle_t kept, freed;
  urUSMPoolCreate(context, &description, &kept);  // expect: gpu-leaked-pool
  urUSMPoolCreate(context, &description, &freed);
  urUSMPoolRetain(freed);
  urUSMPoolRelease(freed);
  urUSMPoolRelease(freed);
}
