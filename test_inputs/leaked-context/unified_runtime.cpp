// Unified Runtime counts references, and its tests inherit fixtures through templates.
#include <gtest/gtest.h>
#include <ur_api.h>

#define ASSERT_SUCCESS(call) ASSERT_EQ(UR_RESULT_SUCCESS, call)
#define RETURN_IF_STOPPED(...) \
  __VA_ARGS__;                 \
  if (this->HasFatalFailure() || this->IsSkipped()) return

ur_device_handle_t firstDevice();
bool coin();

template <class Parameter>
struct DeviceTest : testing::TestWithParam<Parameter> {
  void SetUp() override {
    device = firstDevice();
    if (!device) GTEST_SKIP();
  }
  ur_device_handle_t device = nullptr;
};

template <class Parameter>
struct ContextTest : DeviceTest<Parameter> {
  void SetUp() override {
    RETURN_IF_STOPPED(DeviceTest<Parameter>::SetUp());
    ASSERT_SUCCESS(urContextCreate(1, &this->device, nullptr, &context));
  }
  void TearDown() override {
    if (context) EXPECT_EQ(urContextRelease(context), UR_RESULT_SUCCESS);
  }
  ur_context_handle_t context = nullptr;
};

using References = ContextTest<int>;
TEST_P(References, RetainIsReleased) {
  ASSERT_SUCCESS(urContextRetain(context));
  ASSERT_SUCCESS(urContextRelease(context));
}
TEST_P(References, RetainIsKept) {
  ASSERT_SUCCESS(urContextRetain(context));  // expect: gpu-leaked-context
}
TEST_P(References, RefusedCreate) {
  ur_context_handle_t other = nullptr;
  ASSERT_EQ(UR_RESULT_ERROR_INVALID_VALUE, urContextCreate(0, nullptr, nullptr, &other));
}

struct OmitsTheContext : DeviceTest<int> {
  void SetUp() override {
    RETURN_IF_STOPPED(DeviceTest::SetUp());
    ASSERT_SUCCESS(urContextCreate(1, &device, nullptr, &context));  // expect: gpu-leaked-context
    ASSERT_SUCCESS(urQueueCreate(context, device, nullptr, &queue));
  }
  void TearDown() override {
    if (queue) urQueueRelease(queue);
  }
  ur_context_handle_t context = nullptr;
  ur_queue_handle_t queue = nullptr;
};
TEST_P(OmitsTheContext, Runs) {}

template <class Handle, ur_result_t (*Release)(Handle)>
struct Counted {
  ~Counted() {
    if (handle) Release(handle);
  }
  Handle *ptr() { return &handle; }
  Handle handle = nullptr;
};
TEST_P(References, ReleaserIsATemplateArgument) {
  Counted<ur_context_handle_t, urContextRelease> other;
  ASSERT_SUCCESS(urContextCreate(1, &device, nullptr, other.ptr()));
  if (coin()) GTEST_SKIP();
}
