// Catch2's checks throw, and it reruns a test for each section and generated value.
#include <hip/hip_runtime.h>

#include <catch2/catch.hpp>
#include <cstdlib>

bool coin();

#define THROWING_CHECK(call)            \
  {                                     \
    const hipError_t status = (call);   \
    if (status != hipSuccess) {         \
      INFO(hipGetErrorString(status));  \
      REQUIRE(false);                   \
    }                                   \
  }
#define EXITING_CHECK(call) \
  if ((call) != hipSuccess) std::exit(1)
#define CHECK_STATUS(call, wanted)    \
  {                                   \
    const hipError_t status = (call); \
    REQUIRE(status == (wanted));      \
  }
#define PRINT_SKIP(why) printf("skipped: %s\n", why)

TEST_CASE("a thrown check") {
  hipCtx_t context;
  THROWING_CHECK(hipCtxCreate(&context, 0, 0));  // expect-strict: gpu-leaked-context
  THROWING_CHECK(hipDeviceSynchronize());
  THROWING_CHECK(hipCtxDestroy(context));
}

TEST_CASE("checks that exit or carry on") {
  hipCtx_t context;
  EXITING_CHECK(hipCtxCreate(&context, 0, 0));
  EXITING_CHECK(hipDeviceSynchronize());
  CHECK(coin());
  CHECK_FALSE(coin());
  PRINT_SKIP("this only prints");
  hipCtxDestroy(context);
}

static void requireInAHelper() { REQUIRE(coin()); }
TEST_CASE("a check throws through its callers") {
  hipCtx_t context;
  hipCtxCreate(&context, 0, 0);  // expect-strict: gpu-leaked-context
  requireInAHelper();
  hipCtxDestroy(context);
}

struct Guard {
  ~Guard() { hipCtxDestroy(context); }
  hipCtx_t context;
};
TEST_CASE("unwinding runs destructors") {
  Guard guard;
  THROWING_CHECK(hipCtxCreate(&guard.context, 0, 0));
  requireInAHelper();
  if (coin()) FAIL("no");
}

TEST_CASE("an early success") {
  hipCtx_t context;
  hipCtxCreate(&context, 0, 0);  // expect: gpu-leaked-context
  if (coin()) {
    SUCCEED("nothing to test here");
    return;
  }
  hipCtxDestroy(context);
}

TEST_CASE("refused calls") {
  hipCtx_t context;
  SECTION("by a macro") { CHECK_STATUS(hipCtxCreate(&context, 0, -1), hipErrorInvalidValue); }
  SECTION("by inequality") { REQUIRE(hipCtxCreate(&context, 0, -1) != hipSuccess); }
  SECTION("by negation") { REQUIRE_FALSE(hipDevicePrimaryCtxRetain(&context, -1) == hipSuccess); }
}

TEST_CASE("a nested section forgets") {
  hipCtx_t context;
  hipCtxCreate(&context, 0, 0);  // expect: gpu-leaked-context
  SECTION("outer") {
    SECTION("remembers") { hipCtxDestroy(context); }
    SECTION("forgets") {}
  }
  SECTION("sibling") { hipCtxDestroy(context); }
}

TEST_CASE("a lone section always runs") {
  hipCtx_t context;
  hipCtxCreate(&context, 0, 0);
  SECTION("only") { hipCtxDestroy(context); }
}

TEST_CASE("sibling sections never run together") {
  hipCtx_t context;
  SECTION("creates") {
    hipCtxCreate(&context, 0, 0);  // expect: gpu-leaked-context
  }
  SECTION("destroys") { hipCtxDestroy(context); }
}

TEST_CASE("each section creates, and the end destroys") {
  hipCtx_t context;
  SECTION("first") { hipCtxCreate(&context, 0, 0); }
  DYNAMIC_SECTION("number " << 2) { hipCtxCreate(&context, 0, 1); }
  hipCtxDestroy(context);
}

SCENARIO("behaviour-driven sections") {
  GIVEN("a context") {
    hipCtx_t context;
    hipCtxCreate(&context, 0, 0);  // expect: gpu-leaked-context
    WHEN("it is destroyed") { hipCtxDestroy(context); }
    WHEN("it is not") {
      THEN("it leaks") {}
    }
  }
}

TEST_CASE("a generated value is the same throughout a run") {
  const int device = GENERATE(0, 1);
  const bool pushes = GENERATE(true, false);
  hipCtx_t primary;
  hipDevicePrimaryCtxRetain(&primary, device);
  if (pushes) hipCtxPushCurrent(primary);
  if (pushes) hipCtxPopCurrent(&primary);
  hipDevicePrimaryCtxRelease(device);
}

TEST_CASE("one generated value leaks") {
  const int flags = GENERATE(0, 1, 2);
  hipCtx_t context;
  hipCtxCreate(&context, flags, 0);  // expect: gpu-leaked-context
  if (flags != 2) hipCtxDestroy(context);
}

TEST_CASE("popping overwrites the variable, and destroys nothing") {
  hipCtx_t context;
  hipCtxCreate(&context, 0, 0);  // expect: gpu-leaked-context
  hipCtxPopCurrent(&context);
}

TEMPLATE_TEST_CASE("a typed test", "", char, double) {
  hipCtx_t context;
  hipCtxCreate(&context, 0, 0);  // expect: gpu-leaked-context
  if (sizeof(TestType) > 1) return;
  hipCtxDestroy(context);
}

TEST_CASE_METHOD(Guard, "a fixture's destructor") { hipCtxCreate(&context, 0, 0); }

struct Holder {
  hipCtx_t context;
};
TEST_CASE_METHOD(Holder, "a fixture with no destructor") {
  hipCtxCreate(&context, 0, 0);  // expect: gpu-leaked-context
}
