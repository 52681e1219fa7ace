// Lists and queues are ordered only by events, and by the host.
#include "support.h"

ze_event_handle_t eventOfFixture();

TEST(Immediate, Races) {
  auto producer = immediateList(), consumer = immediateList();
  int *data = deviceMemory();
  zeCommandListAppendMemoryCopy(producer, data, hostMemory(), bytes, nullptr, 0, nullptr);
  zeCommandListAppendMemoryCopy(consumer, hostMemory(), data, bytes, nullptr, 0, nullptr);  // expect: gpu-stream-race
}

TEST(Immediate, WaitsForAnEvent) {
  auto producer = immediateList(), consumer = immediateList();
  auto filled = newEvent();
  int *data = deviceMemory();
  zeCommandListAppendMemoryCopy(producer, data, hostMemory(), bytes, nullptr, 0, nullptr);
  zeCommandListAppendSignalEvent(producer, filled);
  zeCommandListAppendWaitOnEvents(consumer, 1, &filled);
  zeCommandListAppendMemoryCopy(consumer, hostMemory(), data, bytes, nullptr, 0, nullptr);
}

TEST(Immediate, WaitsForAnEventThatIsNotTracked) {
  auto producer = immediateList(), consumer = immediateList();
  auto signalled = eventOfFixture(), awaited = eventOfFixture();
  int *data = deviceMemory();
  zeCommandListAppendMemoryCopy(producer, data, hostMemory(), bytes, signalled, 0, nullptr);
  zeCommandListAppendMemoryCopy(consumer, hostMemory(), data, bytes, nullptr, 1, &awaited);
  zeCommandListHostSynchronize(consumer, UINT64_MAX);
  zeMemFree(context, data);
}

TEST(Regular, WaitIsExecutedBeforeItsSignal) {
  auto producer = regularList(), consumer = regularList();
  auto early = newQueue(), late = newQueue();
  auto filled = newEvent();
  int *data = deviceMemory(), *other = deviceMemory();
  zeCommandListAppendMemoryCopy(consumer, hostMemory(), data, bytes, nullptr, 1, &filled);
  zeCommandListAppendMemoryCopy(producer, data, hostMemory(), bytes, filled, 0, nullptr);
  zeCommandListAppendMemoryCopy(producer, other, hostMemory(), bytes, nullptr, 0, nullptr);
  zeCommandQueueExecuteCommandLists(early, 1, &consumer, nullptr);
  zeCommandQueueExecuteCommandLists(late, 1, &producer, nullptr);
  zeCommandQueueSynchronize(early, UINT64_MAX);
  zeMemFree(context, data);
  zeMemFree(context, other);  // expect: gpu-stream-race
}

TEST(Regular, SharesAQueue) {
  ze_command_list_handle_t lists[] = {regularList(), regularList()};
  int *data = deviceMemory();
  zeCommandListAppendMemoryCopy(lists[1], hostMemory(), data, bytes, nullptr, 0, nullptr);
  zeCommandListAppendMemoryCopy(lists[0], data, hostMemory(), bytes, nullptr, 0, nullptr);
  zeCommandQueueExecuteCommandLists(newQueue(), 2, lists, nullptr);
}

TEST(Image, WholeCopiesOverlap) {
  auto image = newImage();
  zeCommandListAppendImageCopyFromMemory(immediateList(), image, hostMemory(), nullptr, nullptr, 0, nullptr);
  zeCommandListAppendImageCopy(immediateList(), newImage(), image, nullptr, 0, nullptr);  // expect: gpu-stream-race
}

TEST(Image, RegionsMayNot) {
  auto image = newImage();
  ze_image_region_t left{0, 0, 0, 2, 2, 1}, right{2, 0, 0, 2, 2, 1};
  zeCommandListAppendImageCopyFromMemory(immediateList(), image, hostMemory(), &left, nullptr, 0, nullptr);
  zeCommandListAppendImageCopyFromMemory(immediateList(), image, hostMemory(), &right, nullptr, 0, nullptr);
}

TEST(Free, WaitsForNothing) {
  auto list = immediateList();
  int *source = hostMemory(), *target = deviceMemory();
  zeCommandListAppendMemoryCopy(list, target, source, bytes, nullptr, 0, nullptr);
  zeMemFree(context, deviceMemory());
  zeMemFree(context, source);  // expect: gpu-stream-race
  zeMemFree(context, target);
}

TEST(Free, WithAPolicyWaits) {
  int *target = deviceMemory();
  zeCommandListAppendMemoryCopy(immediateList(), target, hostMemory(), bytes, nullptr, 0, nullptr);
  ze_memory_free_ext_desc_t desc{};
  desc.freePolicy = ZE_DRIVER_MEMORY_FREE_POLICY_EXT_FLAG_BLOCKING_FREE;
  zeMemFreeExt(context, &desc, target);
}

// Only an immediate list can be waited for.
void givenListsAreImmediate(ze_command_list_handle_t a, ze_command_list_handle_t b, int *data) {
  zeCommandListAppendMemoryCopy(a, data, hostMemory(), bytes, nullptr, 0, nullptr);
  zeCommandListAppendMemoryCopy(b, hostMemory(), data, bytes, nullptr, 0, nullptr);  // expect: gpu-stream-race
  zeCommandListHostSynchronize(b, UINT64_MAX);
}

void givenListsMayBeRegular(ze_command_list_handle_t a, ze_command_list_handle_t b, int *data) {
  zeCommandListAppendMemoryCopy(a, data, hostMemory(), bytes, nullptr, 0, nullptr);
  zeCommandListAppendMemoryCopy(b, hostMemory(), data, bytes, nullptr, 0, nullptr);
}
