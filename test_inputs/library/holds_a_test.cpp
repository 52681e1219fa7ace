// One test macro makes every uncalled free function of its file a test.
#include <cuda_runtime.h>
#include <gtest/gtest.h>

TEST(Anything, AtAll) {}

void registeredElsewhere() {
  cudaDeviceEnablePeerAccess(1, 0);  // expect: gpu-leaked-peer-access
}
