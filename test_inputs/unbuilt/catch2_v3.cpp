// What is newer than Debian's Catch2 and HIP: SKIP, pool caps and hipGetProcAddress.
#include <hip/hip_runtime.h>

#include <catch2/catch_test_macros.hpp>

bool coin();

static void skipUnlessSupported() {
  if (coin()) SKIP("not supported");
}

TEST_CASE("a skip throws through its callers") {
  hipCtx_t context;
  hipCtxCreate(&context, 0, 0);  // expect: gpu-leaked-context
  skipUnlessSupported();
  hipCtxDestroy(context);
}

TEST_CASE("one section caps") {
  hipMemPoolProps props{};  // expect: gpu-uncapped-pool
  SECTION("capped") { props.maxSize = 1 << 20; }
  SECTION("default") {}
  hipMemPool_t pool;
  REQUIRE(hipMemPoolCreate(&pool, &props) == hipSuccess);
  hipMemPoolDestroy(pool);
}

TEST_CASE("a copy that is looked up by name") {
  void *address, *source, *target;
  hipGetProcAddress("hipMemcpyDtoD", &address, 600, 0, nullptr);
  const auto copy = reinterpret_cast<hipError_t (*)(void *, void *, size_t)>(address);
  hipSetDevice(0);
  hipMalloc(&source, 64);
  hipMemset(source, 0, 64);
  hipSetDevice(1);
  hipMalloc(&target, 64);
  copy(target, source, 64);  // expect: gpu-unsynced-peer-read
}

TEST_CASE("A message needs no semicolon, as in version 2") {
  INFO("about to leak")
  hipDeviceEnablePeerAccess(1, 0); // expect: gpu-leaked-peer-access
}
