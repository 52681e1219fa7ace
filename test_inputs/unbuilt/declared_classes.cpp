// A class that the project only declares, as its header is missing.
#include <cuda_runtime.h>
#include <gtest/gtest.h>
#include <vendor/session.hpp>

#include <memory>

namespace vendor {
class session;
}

struct Declared : testing::Test {
  void download() { cudaMemcpyAsync(&seen, device, sizeof seen, cudaMemcpyDefault, stream); }
  vendor::session held;
  std::unique_ptr<vendor::session> owned;
  cudaStream_t stream;
  int *device, seen = 0;
};

TEST_F(Declared, AMemberWaits) {
  download();
  held.wait_for(stream);
  EXPECT_EQ(seen, 1);
}

TEST_F(Declared, APointeeWaits) {
  download();
  owned->wait_for(stream);
  EXPECT_EQ(seen, 1);
}

TEST_F(Declared, NothingWaits) {
  download();
  EXPECT_EQ(seen, 1); // expect: gpu-unsynced-host-read
}

template <class T> struct OwnFriend {
  template <class> friend struct OwnFriend;
  void run() { cudaDeviceSynchronize(); }
};

TEST(Friends, AClassIsItsOwnFriend) { OwnFriend<int>().run(); }
