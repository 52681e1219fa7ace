#include <cudf/detail/utilities/vector_factories.hpp>
#include <gtest/gtest.h>

extern const rmm::device_uvector<int> &onDevice;

TEST(Cudf, AVectorIsFilledLater) {
  const auto stream = cudf::get_default_stream();
  const auto early = cudf::detail::make_host_vector_async(onDevice, stream);
  EXPECT_EQ(early[0], 1); // expect: gpu-unsynced-host-read
  const auto late = cudf::detail::make_host_vector_async(onDevice, stream);
  stream.synchronize();
  EXPECT_EQ(late[0], 1);
}

TEST(Cudf, AskingItsSizeWaitsForNothing) {
  const auto early = cudf::detail::make_host_vector_async(onDevice, cudf::get_default_stream());
  ASSERT_EQ(early.size(), 4);
  EXPECT_EQ(early[0], 1); // expect: gpu-unsynced-host-read
}
