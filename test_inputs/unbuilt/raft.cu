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

TEST(Raft, AVectorOfUnknownLengthIsStillAVector) {
  raft::resources handle;
  auto seen = std::vector<int>(lengthOf(handle));
  raft::copy(&seen[0], cellsOf(handle), seen.size(), raft::resource::get_cuda_stream(handle));
  ASSERT_EQ(seen.size(), 4);
  EXPECT_EQ(seen[0], 1); // expect: gpu-unsynced-host-read
}
