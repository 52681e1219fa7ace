// Unified Runtime orders by queues and wait lists alone.
#include <gtest/gtest.h>
#include <ur_api.h>

#include <vector>

ur_context_handle_t sharedContext();
ur_device_handle_t deviceAt(int index);

class Queues : public testing::Test {
 protected:
  void SetUp() override {
    context = sharedContext();
    for (int i = 0; i < 2; ++i) {
      devices.push_back(deviceAt(i));
      urQueueCreate(context, devices[i], nullptr, &queues[i]);
      urUSMDeviceAlloc(context, devices[i], nullptr, nullptr, 64, &memory[i]);
    }
  }
  void write(ur_event_handle_t *done = nullptr) {
    static const char pattern = 1;
    urEnqueueUSMFill(queues[0], memory[0], 1, &pattern, 64, 0, nullptr, done);
  }
  void read() { urEnqueueUSMMemcpy(queues[1], true, memory[1], memory[0], 64, 0, nullptr, nullptr); }

  ur_context_handle_t context;
  std::vector<ur_device_handle_t> devices;
  ur_queue_handle_t queues[2];
  void *memory[2];
  ur_event_handle_t event;
};

TEST_F(Queues, BlockingReadWaitsOnlyForItself) {
  write();
  read();  // expect: gpu-unsynced-peer-read
}

TEST_F(Queues, WriterIsFinished) {
  write();
  urQueueFinish(queues[0]);
  read();
}

TEST_F(Queues, WriterIsOnlyFlushed) {
  write();
  urQueueFlush(queues[0]);
  urQueueFinish(queues[1]);
  read();  // expect: gpu-unsynced-peer-read
}

TEST_F(Queues, WriteIsInTheWaitList) {
  write(&event);
  urEnqueueUSMMemcpy(queues[1], false, memory[1], memory[0], 64, 1, &event, nullptr);
}

TEST_F(Queues, WaitListIsAVector) {
  write(&event);
  const std::vector<ur_event_handle_t> waits{event};
  urEnqueueEventsWait(queues[1], waits.size(), waits.data(), nullptr);
  read();
}

TEST_F(Queues, HostWaitsForTheEvent) {
  write(&event);
  urEventWait(1, &event);
  read();
}

TEST_F(Queues, WriteBlocks) {
  const char host[64] = {};
  urEnqueueUSMMemcpy(queues[0], true, memory[0], host, 64, 0, nullptr, nullptr);
  read();
}

TEST_F(Queues, InOrderQueueHoldsBoth) {
  queues[0] = queues[1];
  write();
  read();
}

TEST_F(Queues, OutOfOrderQueueHoldsBoth) {
  ur_queue_properties_t properties{};
  properties.flags = UR_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  urQueueCreate(context, devices[1], &properties, &queues[1]);
  queues[0] = queues[1];
  write();
  read();  // expect: gpu-unsynced-peer-read
}
