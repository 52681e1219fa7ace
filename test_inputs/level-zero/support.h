#pragma once
#include <gtest/gtest.h>
#include <level_zero/ze_api.h>

// Debian's headers predate it.
ze_result_t zeCommandListHostSynchronize(ze_command_list_handle_t, uint64_t);

extern ze_driver_handle_t driver;
extern ze_device_handle_t device;
extern ze_context_handle_t context;
extern ze_event_pool_handle_t pool;
extern ze_kernel_handle_t kernel;

constexpr size_t bytes = 64;

inline ze_command_list_handle_t immediateList(ze_command_queue_mode_t mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS) {
  ze_command_queue_desc_t desc{};
  desc.mode = mode;
  ze_command_list_handle_t list;
  zeCommandListCreateImmediate(context, device, &desc, &list);
  return list;
}

inline ze_command_list_handle_t regularList() {
  ze_command_list_desc_t desc{};
  ze_command_list_handle_t list;
  zeCommandListCreate(context, device, &desc, &list);
  return list;
}

inline ze_command_queue_handle_t newQueue() {
  ze_command_queue_desc_t desc{};
  ze_command_queue_handle_t queue;
  zeCommandQueueCreate(context, device, &desc, &queue);
  return queue;
}

inline ze_event_handle_t newEvent() {
  ze_event_desc_t desc{};
  ze_event_handle_t event;
  zeEventCreate(pool, &desc, &event);
  return event;
}

inline ze_image_handle_t newImage() {
  ze_image_desc_t desc{};
  ze_image_handle_t image;
  zeImageCreate(context, device, &desc, &image);
  return image;
}

inline int *deviceMemory() {
  ze_device_mem_alloc_desc_t desc{};
  void *memory;
  zeMemAllocDevice(context, &desc, bytes, 4, device, &memory);
  return static_cast<int *>(memory);
}

inline int *hostMemory() {
  ze_host_mem_alloc_desc_t desc{};
  void *memory;
  zeMemAllocHost(context, &desc, bytes, 4, &memory);
  return static_cast<int *>(memory);
}
