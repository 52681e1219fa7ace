// What Level Zero hands out, and which call takes each back.
// checks: gpu-leaked-handle
#include "support.h"

extern ze_ipc_mem_handle_t exportedMemory;
extern ze_ipc_event_pool_handle_t exportedPool;

TEST(Handles, AreKept) {
  auto immediate = immediateList();  // expect: gpu-leaked-handle
  auto regular = regularList();      // expect: gpu-leaked-handle
  auto queue = newQueue();           // expect: gpu-leaked-handle
  auto event = newEvent();           // expect: gpu-leaked-handle
  auto image = newImage();           // expect: gpu-leaked-handle
  int *data = deviceMemory();        // expect: gpu-leaked-handle
  int *host = hostMemory();          // expect: gpu-leaked-handle
  ze_fence_desc_t fenceDesc{};
  ze_fence_handle_t fence;
  zeFenceCreate(queue, &fenceDesc, &fence);  // expect: gpu-leaked-handle
  ze_event_pool_desc_t poolDesc{};
  ze_event_pool_handle_t events;
  zeEventPoolCreate(context, &poolDesc, 0, nullptr, &events);  // expect: gpu-leaked-handle
}

TEST(Handles, AreGivenBack) {
  zeCommandListDestroy(immediateList());
  zeCommandListDestroy(regularList());
  zeCommandQueueDestroy(newQueue());
  zeEventDestroy(newEvent());
  zeImageDestroy(newImage());
  zeMemFree(context, deviceMemory());
  zeMemFree(context, hostMemory());
}

TEST(Ipc, IsLeftOpen) {
  void *imported;
  zeMemOpenIpcHandle(context, device, exportedMemory, 0, &imported);  // expect: gpu-leaked-ipc-handle
  ze_event_pool_handle_t events;
  zeEventPoolOpenIpcHandle(context, exportedPool, &events);  // expect: gpu-leaked-ipc-handle
}

TEST(Ipc, PoolIsClosedWithItsEvents) {
  ze_event_pool_handle_t events;
  zeEventPoolOpenIpcHandle(context, exportedPool, &events);
  ze_event_desc_t desc{};
  ze_event_handle_t event;
  zeEventCreate(events, &desc, &event);
  zeEventPoolCloseIpcHandle(events);
}

TEST(Context, IsSkippedOnlyForWhatCanHappen) {
  ze_context_desc_t desc{};
  ze_context_handle_t first, second;
  ASSERT_EQ(zeContextCreate(driver, &desc, &first), ZE_RESULT_SUCCESS);
  if (zeContextGetStatus(first) == ZE_RESULT_ERROR_UNSUPPORTED_VERSION)
    GTEST_SKIP();
  zeContextDestroy(first);
  ASSERT_EQ(zeContextCreate(driver, &desc, &second), ZE_RESULT_SUCCESS);  // expect: gpu-leaked-context
  if (zeContextSystemBarrier(second, device) == ZE_RESULT_ERROR_UNSUPPORTED_FEATURE)
    GTEST_SKIP();
  zeContextDestroy(second);
}

ze_result_t trace(ze_result_t status, const char *name);

TEST(Context, StatusPassesThroughATracer) {
  ze_context_desc_t desc{};
  ze_context_handle_t own;
  const ze_result_t status = zeContextCreate(driver, &desc, &own);
  if (trace(status, "create") != ZE_RESULT_SUCCESS)
    return;
  zeContextDestroy(own);
}

static bool hasImages() {
  ze_device_image_properties_t properties{};
  zeDeviceGetImageProperties(device, &properties);
  return properties.maxImageDims2D != 0;
}

TEST(Image, SupportDoesNotChange) {
  ze_image_handle_t image = nullptr;
  if (hasImages())
    image = newImage();
  if (hasImages())
    zeImageDestroy(image);
}
