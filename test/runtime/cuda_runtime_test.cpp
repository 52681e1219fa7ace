#include "support.hpp"

#include <cuda_runtime_api.h>

namespace gputest::tests {
namespace {

TEST(cuda_runtime, a_check_names_its_failure_and_the_simulator_explains_it)
{
  std::string message;
  ::testing::internal::CaptureStderr();
  try {
    GPUTEST_CHECK(cudaDeviceSynchronize());
  } catch (error const& failure) {
    message = failure.what();
  }
  EXPECT_TRUE(contains(::testing::internal::GetCapturedStderr(), "has only the driver API"));
  EXPECT_TRUE(contains(message, "cudaDeviceSynchronize() failed with cudaErrorNotSupported"));
}

}  // namespace
}  // namespace gputest::tests
