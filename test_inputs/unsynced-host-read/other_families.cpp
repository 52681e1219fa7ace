// HIP's and Unified Runtime's copies, of which some block.
#include <hip/hip_runtime_api.h>
#include <ur_api.h>

int hipAsyncCopy(void *device, hipStream_t stream) {
  int *result;
  hipHostMalloc(reinterpret_cast<void **>(&result), sizeof *result, 0);
  hipMemcpyDtoHAsync(result, device, sizeof *result, stream);
  return *result;  // expect: gpu-unsynced-host-read
}

int hipWaitsForPageableMemory(void *device, hipStream_t stream) {
  int result;
  hipMemcpyDtoHAsync(&result, device, sizeof result, stream);
  return result;
}

int hipCopyWithStreamBlocks(void *device, hipStream_t stream) {
  int result;
  hipMemcpyWithStream(&result, device, sizeof result, hipMemcpyDeviceToHost, stream);
  return result;
}

int urCopyThatDoesNotBlock(ur_queue_handle_t queue, void *device) {
  int result;
  urEnqueueUSMMemcpy(queue, false, &result, device, sizeof result, 0, nullptr, nullptr);
  return result;  // expect: gpu-unsynced-host-read
}

int urFinishesUnlessItBlocked(ur_queue_handle_t queue, void *device, bool blocking) {
  int result;
  urEnqueueUSMMemcpy(queue, blocking, &result, device, sizeof result, 0, nullptr, nullptr);
  if (!blocking) urQueueFinish(queue);
  return result;
}
