// The device that is current when a test ends.
// checks: gpu-unrestored-device
#include <cuda_runtime.h>
#include <gtest/gtest.h>

bool coin();

TEST(Device, LeftOnTheSecond) {
  cudaSetDevice(1);  // expect: gpu-unrestored-device
}

TEST(Device, BackToTheFirst) {
  cudaSetDevice(1);
  cudaSetDevice(0);
}

TEST(Device, BackToWhatItWas) {
  int before;
  cudaGetDevice(&before);
  cudaSetDevice(1);
  cudaSetDevice(before);
}

TEST(Device, SkipComesBeforeTheRestore) {
  cudaSetDevice(1);  // expect: gpu-unrestored-device
  if (coin()) GTEST_SKIP();
  cudaSetDevice(0);
}

TEST(Device, LastOfALoop) {
  int count;
  cudaGetDeviceCount(&count);
  for (int device = 0; device < count; ++device)
    cudaSetDevice(device);  // expect: gpu-unrestored-device
}

TEST(Device, Refused) { EXPECT_EQ(cudaSetDevice(99), cudaErrorInvalidDevice); }

class Restores : public testing::Test {
  void SetUp() override { cudaGetDevice(&before_); }
  void TearDown() override { cudaSetDevice(before_); }
  int before_;
};
TEST_F(Restores, InTearDown) { cudaSetDevice(1); }
