#include <gtest/gtest.h>
#include <raft/util/cudart_utils.hpp>

extern const int *onDevice;
extern cudaStream_t stream;

namespace raft {
TEST(Raft, ACopyToTheHostIsAsynchronous) {
  int seen = 0;
  update_host(&seen, onDevice, 1, stream);
  resource::sync_stream(stream);
  EXPECT_EQ(seen, 1);
  raft::copy(&seen, onDevice, 1, stream);
  EXPECT_EQ(seen, 1); // expect: gpu-unsynced-host-read
}
} // namespace raft
