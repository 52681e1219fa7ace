// A project's test macro that defines hooks of its own, and turns exceptions into verdicts.
#include <cuda.h>
#include <gtest/gtest.h>

struct Unsupported {};
void exercise();

#define JUDGED(call) \
  try { call; } catch (const Unsupported &) { GTEST_SKIP(); } catch (...) { FAIL(); }

#define JUDGED_TEST(Suite, Name)                            \
  struct Name##Hooks : Suite {                              \
    void SetUp() override { JUDGED(Suite::SetUp()) }        \
    void TearDown() override { JUDGED(Suite::TearDown()) }  \
  };                                                        \
  struct Name : Name##Hooks {                               \
    void TestBody() { JUDGED(body()) }                      \
    void body();                                            \
  };                                                        \
  void Name::body()

struct Shared : testing::Test {
  void SetUp() override { cuCtxCreate(&context, nullptr, 0, 0); }
  void TearDown() override { cuCtxDestroy(context); }
  CUcontext context;
};

JUDGED_TEST(Shared, Destroys) {
  CUcontext own;
  cuCtxCreate(&own, nullptr, 0, 0);
  exercise();
  cuCtxDestroy(own);
}

JUDGED_TEST(Shared, Keeps) {
  CUcontext own;
  cuCtxCreate(&own, nullptr, 0, 0);  // expect: gpu-leaked-context
  exercise();
}
