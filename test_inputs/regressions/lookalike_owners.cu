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

bool has(int feature);

// Each line doubles the number of ways to get past them all.
struct Choosy : testing::Test {
  void SetUp() override {
    if (has(0) && has(1)) GTEST_SKIP();
    if (has(2) && has(3)) GTEST_SKIP();
    if (has(4) && has(5)) GTEST_SKIP();
    if (has(6) && has(7)) GTEST_SKIP();
    if (has(8) && has(9)) GTEST_SKIP();
    if (has(10) && has(11)) GTEST_SKIP();
    if (has(12) && has(13)) GTEST_SKIP();
    if (has(14) && has(15)) GTEST_SKIP();
    if (has(16) && has(17)) GTEST_SKIP();
    cuDevicePrimaryCtxRetain(&context, 0);  // expect: gpu-leaked-context
    needs_release = true;
  }
  void TearDown() override {
    if (needs_release) cuDevicePrimaryCtxRelease(0);
  }
  CUcontext context = nullptr;
  bool needs_release = false;
};

TEST_F(Choosy, FlagIsKnownAfterManySkips) {
  if (has(99)) needs_release = false;
}
