#include <gputest/gputest.hpp>

TEST(checks, a_runtime_failure_is_named_and_cleared)
{
  void* memory{};
  try {
    GPUTEST_CHECK(cudaMalloc(&memory, std::size_t{1} << 50));
    ADD_FAILURE() << "nothing was thrown";
  } catch (gputest::error const& failure) {
    EXPECT_PRED_FORMAT2(::testing::IsSubstring, "with cudaErrorMemoryAllocation", failure.what());
  }
  EXPECT_EQ(cudaPeekAtLastError(), cudaSuccess);
  GPUTEST_CHECK(cudaMalloc(&memory, 64));
  GPUTEST_CHECK_CLEANUP(cudaFree(memory));
}
