// Nothing defines the macros, types and functions of these headers.
#include <gtest/gtest.h>
#include <hip/hip_runtime.h>

#include "generated/version.h"
#include "vendor_kit/kit.h"

TEST(Unknown, MacroAroundAStatusIsACheck) {
  hipCtx_t kept, freed;
  KIT_OK(hipCtxCreate(&kept, 0, 0));  // expect: gpu-leaked-context
  kit::check(hipCtxCreate(&freed, 0, 0));
  KIT_OK(hipCtxDestroy(freed));
}

TEST(Unknown, FunctionMayTakeOverOrCap) {
  hipCtx_t context;
  hipCtxCreate(&context, 0, 0);
  kit::atExit(context);
  hipMemPoolProps props{};
  kit::configure(&props);
}

TEST(Unknown, TypesLoseNoCall) {
  kit::Log<kit::Level::Debug> log("pool");
  log << "creating" << kit::endl;
  hipMemPoolProps props{};  // expect: gpu-uncapped-pool
  hipMemPool_t pool;
  const kit::Status status = hipMemPoolCreate(&pool, &props);
  hipMemPoolDestroy(pool);
}

TEST(Unknown, CapIsAnUnknownConstant) {
  hipMemPoolProps props{};
  props.maxSize = KIT_POOL_BYTES;
  hipMemPool_t pool;
  hipMemPoolCreate(&pool, &props);
  hipMemPoolDestroy(pool);
}

TEST(Unknown, RangeOfALoop) {
  for (auto device : kit::devices()) {
    hipCtx_t context;
    hipCtxCreate(&context, 0, device);  // expect: gpu-leaked-context
  }
}

KIT_TEST(unknown, test_macro) {
  hipDeviceEnablePeerAccess(1, 0);  // expect: gpu-leaked-peer-access
}

class UnknownBase : public kit::GpuTest {};
TEST_F(UnknownBase, StillHasABody) {
  hipCtx_t context;
  hipCtxCreate(&context, 0, 0);  // expect: gpu-leaked-context
}

TEST(Unknown, TypoIsNotCorrected) {
  hipCtx_t context;
  hipCtxCreat(&context, 0, 0);
}

__global__ void fill(int *data) { *data = 1; }
TEST(Chevrons, InACxxFile) {
  int *managed;
  hipMallocManaged(&managed, 4);
  fill<<<1, 1>>>(managed);
  EXPECT_EQ(*managed, 1);  // expect: gpu-unsynced-host-read
}

#define OWN_TYPED_TEST_P(Suite, Name)                                          \
  namespace GTEST_SUITE_NAMESPACE_(Suite) {                                    \
  template <class T> struct Name : Suite<T> {                                  \
    void TestBody() override;                                                  \
  };                                                                           \
  static bool Name##Added =                                                    \
      GTEST_TYPED_TEST_SUITE_P_STATE_(Suite).AddTestName(__FILE__, __LINE__, #Suite, #Name); \
  }                                                                            \
  template <class T> void GTEST_SUITE_NAMESPACE_(Suite)::Name<T>::TestBody()

template <class T> struct OwnMacro : testing::Test {};
TYPED_TEST_SUITE_P(OwnMacro);
OWN_TYPED_TEST_P(OwnMacro, IsBuiltFromGoogleTestsParts) {
  hipDeviceEnablePeerAccess(1, 0); // expect: gpu-leaked-peer-access
}
