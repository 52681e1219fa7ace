// When the host may read what a command list writes.
#include "support.h"

void configure(ze_command_list_handle_t);
ze_command_queue_mode_t modeOfRun();

TEST(Regular, RunsOnlyOnceExecuted) {
  auto list = regularList();
  auto queue = newQueue();
  int *host = hostMemory();
  zeCommandListAppendMemoryCopy(list, host, deviceMemory(), bytes, nullptr, 0, nullptr);
  zeCommandListClose(list);
  EXPECT_EQ(host[0], 0);
  zeCommandQueueSynchronize(queue, UINT64_MAX);
  zeCommandQueueExecuteCommandLists(queue, 1, &list, nullptr);
  EXPECT_EQ(host[1], 1);  // expect: gpu-unsynced-host-read
  zeCommandQueueSynchronize(queue, UINT64_MAX);
  EXPECT_EQ(host[2], 2);
}

TEST(Regular, IsEmptyAfterReset) {
  auto list = regularList();
  int *host = hostMemory();
  zeCommandListAppendMemoryCopy(list, host, deviceMemory(), bytes, nullptr, 0, nullptr);
  zeCommandListReset(list);
  zeCommandListClose(list);
  zeCommandQueueExecuteCommandLists(newQueue(), 1, &list, nullptr);
  EXPECT_EQ(host[0], 0);
}

TEST(Regular, MayBeChangedByUnseenCode) {
  auto list = regularList();
  int *host = hostMemory();
  zeCommandListAppendMemoryCopy(list, host, deviceMemory(), bytes, nullptr, 0, nullptr);
  configure(list);
  zeCommandQueueExecuteCommandLists(newQueue(), 1, &list, nullptr);
  EXPECT_EQ(host[0], 0);
}

TEST(Fence, CoversItsOwnExecution) {
  auto list = regularList();
  auto queue = newQueue();
  ze_fence_desc_t desc{};
  ze_fence_handle_t fence;
  zeFenceCreate(queue, &desc, &fence);
  int *host = hostMemory(), seven = 7;
  zeCommandListAppendMemoryFill(list, host, &seven, 4, bytes, nullptr, 0, nullptr);
  zeCommandListClose(list);
  zeCommandQueueExecuteCommandLists(queue, 1, &list, fence);
  zeFenceHostSynchronize(fence, 1000000);
  EXPECT_EQ(host[0], 7);
  zeCommandQueueExecuteCommandLists(queue, 1, &list, nullptr);
  zeFenceHostSynchronize(fence, UINT64_MAX);
  EXPECT_EQ(host[1], 7);  // expect: gpu-unsynced-host-read
}

TEST(Event, CoversTheCommandsUpToItsOwn) {
  auto list = immediateList();
  auto copied = newEvent();
  int *first = hostMemory(), *second = hostMemory(), *data = deviceMemory();
  zeCommandListAppendMemoryCopy(list, first, data, bytes, copied, 0, nullptr);
  zeCommandListAppendMemoryCopy(list, second, data, bytes, nullptr, 0, nullptr);
  zeEventHostSynchronize(copied, UINT64_MAX);
  EXPECT_EQ(first[0], 1);
  EXPECT_EQ(second[0], 1);  // expect: gpu-unsynced-host-read
}

TEST(Event, IsPolled) {
  auto copied = newEvent();
  int *host = hostMemory();
  zeCommandListAppendMemoryCopy(immediateList(), host, deviceMemory(), bytes, copied, 0, nullptr);
  if (zeEventQueryStatus(copied) == ZE_RESULT_SUCCESS)
    EXPECT_EQ(host[0], 1);
  zeEventHostSynchronize(copied, 0);
  EXPECT_EQ(host[1], 1);  // expect: gpu-unsynced-host-read
}

TEST(Event, HoldsWorkBackUntilTheHostSignals) {
  auto gate = newEvent();
  int *host = hostMemory();
  zeCommandListAppendMemoryCopy(immediateList(), host, deviceMemory(), bytes, nullptr, 1, &gate);
  EXPECT_EQ(host[0], 0);
  zeEventHostSignal(gate);
  EXPECT_EQ(host[1], 1);  // expect: gpu-unsynced-host-read
}

TEST(Event, HoldsWorkBackAgainAfterReset) {
  auto gate = newEvent();
  int *host = hostMemory();
  zeEventHostSignal(gate);
  zeEventHostReset(gate);
  zeCommandListAppendMemoryCopy(immediateList(), host, deviceMemory(), bytes, nullptr, 1, &gate);
  EXPECT_EQ(host[0], 0);
}

TEST(Mode, SynchronousWaitsAndSoMayAnUnknownOne) {
  int *first = hostMemory(), *second = hostMemory(), *data = deviceMemory();
  auto blocking = immediateList(ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS), unknown = immediateList(modeOfRun());
  zeCommandListAppendMemoryCopy(blocking, first, data, bytes, nullptr, 0, nullptr);
  zeCommandListAppendMemoryCopy(unknown, second, data, bytes, nullptr, 0, nullptr);
  EXPECT_EQ(first[0], second[0]);
}

TEST(Mode, VariesWhereTheTestAsks) {
  const auto mode = modeOfRun();
  const bool blocks = mode == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS;
  int *host = hostMemory();
  zeCommandListAppendMemoryCopy(immediateList(mode), host, deviceMemory(), bytes, nullptr, 0, nullptr);
  if (blocks)
    EXPECT_EQ(host[0], 1);
  EXPECT_EQ(host[1], 1);  // expect: gpu-unsynced-host-read
}

TEST(Kernel, WritesTheArgumentsSetWhenItWasAppended) {
  auto list = regularList();
  int *used = hostMemory(), *later = hostMemory();
  ze_group_count_t groups{1, 1, 1};
  zeKernelSetArgumentValue(kernel, 0, sizeof used, &used);
  zeCommandListAppendLaunchKernel(list, kernel, &groups, nullptr, 0, nullptr);
  zeKernelSetArgumentValue(kernel, 0, sizeof later, &later);
  zeCommandListClose(list);
  zeCommandQueueExecuteCommandLists(newQueue(), 1, &list, nullptr);
  EXPECT_EQ(later[0], 0);
  EXPECT_EQ(used[0], 1);  // expect: gpu-unsynced-host-read
  zeMemFree(context, used);
}

TEST(Source, IsNotStaged) {
  auto list = immediateList();
  {
    int values[16] = {};
    zeCommandListAppendMemoryCopy(list, deviceMemory(), values, bytes, nullptr, 0, nullptr);  // expect: gpu-unfinished-work
  }
  zeCommandListHostSynchronize(list, UINT64_MAX);
}
