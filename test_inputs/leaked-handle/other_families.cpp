// HIP's handles, and Unified Runtime's, where a command hands out its event.
// checks: gpu-leaked-handle
#include <hip/hip_runtime_api.h>
#include <ur_api.h>

void hipFreesOneOfTwo() {
  void *kept, *freed;
  hipMalloc(&kept, 64);  // expect: gpu-leaked-handle
  hipMalloc(&freed, 64);
  hipFree(freed);
}

void urKeepsAnEvent(ur_context_handle_t context, ur_device_handle_t device) {
  ur_queue_handle_t queue;
  ur_event_handle_t kept, freed;
  urQueueCreate(context, device, nullptr, &queue);
  urEnqueueEventsWait(queue, 0, nullptr, &kept);  // expect: gpu-leaked-handle
  urEnqueueEventsWait(queue, 0, nullptr, &freed);
  urEnqueueEventsWait(queue, 0, nullptr, nullptr);
  urEventRelease(freed);
  urQueueRelease(queue);
}
