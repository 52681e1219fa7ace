// The audit's worst common case: next to no work but launches, each followed by a check.

#include <gtest/gtest.h>

namespace {

__global__ void add_one(int* value) { ++*value; }

using launches = ::testing::TestWithParam<int>;

TEST_P(launches, many)
{
  constexpr int count = 5000;
  int* value;
  ASSERT_EQ(cudaMalloc(&value, sizeof(int)), cudaSuccess);
  ASSERT_EQ(cudaMemset(value, 0, sizeof(int)), cudaSuccess);
  for (int launch = 0; launch < count; ++launch) {
    add_one<<<1, 1>>>(value);
    ASSERT_EQ(cudaGetLastError(), cudaSuccess);
  }
  int result;
  ASSERT_EQ(cudaMemcpy(&result, value, sizeof(int), cudaMemcpyDeviceToHost), cudaSuccess);
  EXPECT_EQ(result, count);
  ASSERT_EQ(cudaFree(value), cudaSuccess);
}

INSTANTIATE_TEST_SUITE_P(hundred, launches, ::testing::Range(0, 100));

}  // namespace
