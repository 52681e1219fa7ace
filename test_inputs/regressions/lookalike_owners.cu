// Code that sees a handle, and was once taken to own it.
#include <cuda.h>
#include <cuda_bf16.h>
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <functional>

TEST(Pointers, BoundQueryKeepsNothing) {
  CUcontext context;
  cuDevicePrimaryCtxRetain(&context, 0);  // expect: gpu-leaked-context
  unsigned version;
  auto ask = std::bind(cuCtxGetApiVersion, context, std::placeholders::_1);
  ask(&version);
}

TEST(Pointers, QueryLookedUpByNameKeepsNothing) {
  CUcontext context;
  cuDevicePrimaryCtxRetain(&context, 0);  // expect: gpu-leaked-context
  void *address;
  cuGetProcAddress("cuCtxGetApiVersion", &address, 12000, 0, nullptr);
  unsigned version;
  reinterpret_cast<CUresult (*)(CUcontext, unsigned *)>(address)(context, &version);
}

static cudaMemPool_t shared_pool;

static cudaMemPoolProps capped() {
  cudaMemPoolProps props{};
  props.maxSize = sizeof(__nv_bfloat16) << 20;
  return props;
}

TEST(Globals, OneTestDestroysItsPool) {
  const cudaMemPoolProps props = capped();
  cudaMemPoolCreate(&shared_pool, &props);
  cudaMemPoolDestroy(shared_pool);
}

TEST(Globals, ThatExcusesNoOther) {
  const cudaMemPoolProps props = capped();
  cudaMemPoolCreate(&shared_pool, &props);  // expect: gpu-leaked-pool
}
