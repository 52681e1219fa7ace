// GoogleTest's ways out of a test, and its fixtures.
#include <cuda.h>
#include <gtest/gtest.h>

bool coin();

#define REQUIRE_IMAGES \
  if (!coin()) return;
#define MUST(call) ASSERT_EQ(CUDA_SUCCESS, call)
#define CALL_BY_NAME(function, ...) MUST(function(__VA_ARGS__))

TEST(WayOut, BareWordHidesAReturn) {
  CUcontext context;
  MUST(cuCtxCreate(&context, nullptr, 0, 0));  // expect: gpu-leaked-context
  REQUIRE_IMAGES
  MUST(cuCtxDestroy(context));
}

TEST(WayOut, SkipComesFirst) {
  REQUIRE_IMAGES
  CUcontext context;
  CALL_BY_NAME(cuCtxCreate, &context, nullptr, 0, 0);
  CALL_BY_NAME(cuCtxDestroy, context);
}

TEST(WayOut, FatalAssertion) {
  CUcontext context;
  MUST(cuCtxCreate(&context, nullptr, 0, 0));  // expect-strict: gpu-leaked-context
  MUST(cuCtxSynchronize());
  cuCtxDestroy(context);
}

TEST(WayOut, Fail) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);  // expect-strict: gpu-leaked-context
  if (coin()) FAIL() << "no";
  cuCtxDestroy(context);
}

TEST(WayOut, ReturnAfterAFailure) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);  // expect-strict: gpu-leaked-context
  if (coin()) {
    ADD_FAILURE();
    return;
  }
  cuCtxDestroy(context);
}

TEST(WayOut, ExpectationsCarryOn) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);
  EXPECT_TRUE(coin());
  EXPECT_EQ(cuCtxSynchronize(), CUDA_SUCCESS) << "late";
  cuCtxDestroy(context);
}

static void assertsAndSkips() {
  ASSERT_TRUE(coin());
  if (coin()) GTEST_SKIP();
}
TEST(WayOut, HelperLeavesOnlyItself) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);
  assertsAndSkips();
  cuCtxDestroy(context);
}

TEST(WayOut, HelpersSkipIsPassedOn) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
  assertsAndSkips();
  if (IsSkipped()) return;
  cuCtxDestroy(context);
}

TEST(WayOut, HelpersFailureIsPassedOn) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);  // expect-strict: gpu-leaked-context
  ASSERT_NO_FATAL_FAILURE(assertsAndSkips());
  cuCtxDestroy(context);
}

TEST(Refused, InEverySpelling) {
  CUcontext context;
  ASSERT_EQ(CUDA_ERROR_INVALID_DEVICE, cuCtxCreate(&context, nullptr, 0, 99));
  EXPECT_NE(cuCtxCreate(&context, nullptr, 0, 99), CUDA_SUCCESS);
  EXPECT_FALSE(cuCtxCreate(&context, nullptr, 0, 99) == CUDA_SUCCESS);
  const CUresult status = cuDevicePrimaryCtxRetain(&context, 99);
  EXPECT_TRUE(status == CUDA_ERROR_INVALID_DEVICE || status == CUDA_ERROR_INVALID_VALUE);
}

TEST(Refused, DestroyReleasesNothing) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
  EXPECT_EQ(cuCtxDestroy(nullptr), CUDA_ERROR_INVALID_VALUE);
}

TEST(Death, TheChildsContextDiesWithIt) {
  CUcontext context;
  EXPECT_DEATH(cuCtxCreate(&context, nullptr, 0, 0), "");
}

class ByConstructor : public testing::Test {
 protected:
  ByConstructor() { cuCtxCreate(&context_, nullptr, 0, 0); }
  ~ByConstructor() override { cuCtxDestroy(context_); }
  CUcontext context_;
};
TEST_F(ByConstructor, Fails) { ASSERT_TRUE(coin()); }

class Hooks : public testing::Test {
 protected:
  void SetUp() override {
    MUST(cuCtxCreate(&context_, nullptr, 0, 0));
    if (coin()) GTEST_SKIP();
  }
  void TearDown() override {
    if (context_) cuCtxDestroy(context_);
  }
  CUcontext context_ = nullptr;
};
TEST_F(Hooks, TearDownRunsAfterASkipInSetUp) {}
TEST_F(Hooks, BodyHasItsOwn) {
  CUcontext second;
  cuCtxCreate(&second, nullptr, 0, 1);  // expect: gpu-leaked-context
}

class Parent : public testing::Test {
 protected:
  void SetUp() override {
    cuCtxCreate(&context_, nullptr, 0, 0);  // expect: gpu-leaked-context
  }
  void TearDown() override { cuCtxDestroy(context_); }
  CUcontext context_;
};
class ForgetsItsParent : public Parent {
  void TearDown() override { cuCtxSynchronize(); }
};
TEST_F(ForgetsItsParent, Runs) {}

class CallsItsParent : public Hooks {
  void TearDown() override {
    cuCtxSynchronize();
    Hooks::TearDown();
  }
};
TEST_F(CallsItsParent, Runs) {}

class AssertsInTearDown : public testing::Test {
 protected:
  void SetUp() override {
    cuCtxCreate(&context_, nullptr, 0, 0);  // expect-strict: gpu-leaked-context
  }
  void TearDown() override {
    MUST(cuCtxSynchronize());
    cuCtxDestroy(context_);
  }
  CUcontext context_;
};
TEST_F(AssertsInTearDown, Runs) {}

class Suite : public testing::Test {
 protected:
  static void SetUpTestSuite() { cuCtxCreate(&context_, nullptr, 0, 0); }
  static void TearDownTestSuite() { cuCtxDestroy(context_); }
  static inline CUcontext context_;
};
TEST_F(Suite, Shares) { EXPECT_NE(context_, nullptr); }

class SuiteWithoutTearDown : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    cuCtxCreate(&context_, nullptr, 0, 0);  // expect: gpu-leaked-context
  }
  static CUcontext context_;
};
CUcontext SuiteWithoutTearDown::context_;
TEST_F(SuiteWithoutTearDown, Shares) {}

class Global : public testing::Environment {
  void SetUp() override { cuDevicePrimaryCtxRetain(&context_, 0); }
  void TearDown() override { cuDevicePrimaryCtxRelease(0); }
  CUcontext context_;
};
static auto *const global = testing::AddGlobalTestEnvironment(new Global);

class ByDevice : public testing::TestWithParam<int> {};
TEST_P(ByDevice, ReleasesTheSameParameter) {
  CUcontext primary;
  cuDevicePrimaryCtxRetain(&primary, GetParam());
  cuDevicePrimaryCtxRelease(GetParam());
}
TEST_P(ByDevice, TestsTheParameterTwice) {
  CUcontext context;
  if (GetParam() > 0) cuCtxCreate(&context, nullptr, 0, 0);
  if (GetParam() > 0) cuCtxDestroy(context);
}
TEST_P(ByDevice, SkipsForSome) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, GetParam());  // expect: gpu-leaked-context
  if (GetParam() == 1) GTEST_SKIP();
  cuCtxDestroy(context);
}
INSTANTIATE_TEST_SUITE_P(All, ByDevice, testing::Values(0, 1));

template <class T>
class Typed : public Hooks {};
using Numbers = testing::Types<char, double>;
TYPED_TEST_SUITE(Typed, Numbers);
TYPED_TEST(Typed, InheritsItsTearDown) { EXPECT_NE(this->context_, nullptr); }
TYPED_TEST(Typed, LeaksForTheSecondType) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
  if constexpr (sizeof(TypeParam) == 1) cuCtxDestroy(context);
}

template <class T>
class Pattern : public testing::Test {};
TYPED_TEST_SUITE_P(Pattern);
TYPED_TEST_P(Pattern, Leaks) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
}
REGISTER_TYPED_TEST_SUITE_P(Pattern, Leaks);
INSTANTIATE_TYPED_TEST_SUITE_P(All, Pattern, Numbers);

void uncalledFunctionIsATest() {
  CUcontext primary;
  cuDevicePrimaryCtxRetain(&primary, 0);  // expect: gpu-leaked-context
}

int main(int argc, char **argv) {
  testing::InitGoogleTest(&argc, argv);
  CUcontext forTheWholeProcess;
  cuCtxCreate(&forTheWholeProcess, nullptr, 0, 0);
  return RUN_ALL_TESTS();
}
