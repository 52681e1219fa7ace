// HIP's current device, which each thread has for itself.
// checks: gpu-unrestored-device
#include <hip/hip_runtime_api.h>
#include <pthread.h>

void left_on_the_second(void) {
  hipSetDevice(1);  // expect: gpu-unrestored-device
}

static void *work(void *unused) {
  hipSetDevice(1);
  return unused;
}

void set_on_another_thread(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, work, NULL);
  pthread_join(thread, NULL);
}
