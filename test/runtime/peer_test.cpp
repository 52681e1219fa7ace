#include "support.hpp"

#include <bitset>
#include <utility>
#include <vector>

namespace gputest::tests {
namespace {

using peers = leak_checked;

TEST_F(peers, contexts_of_one_device_are_ignored)
{
  context const sibling{first_device};
  peer_access const guard{{device0(), sibling, device0()}};
  EXPECT_EQ(guard.enabled_count(), 0U);
}

TEST_F(peers, each_capable_pair_is_enabled_once)
{
  std::vector<primary_context> devices;
  std::vector<context_view> twice;
  std::size_t capable_pairs = 0;
  for (int ordinal = 0; ordinal < device_count(); ++ordinal) {
    devices.push_back(primary_context{device_id{ordinal}});
    twice.insert(twice.end(), 2, devices.back());
    capable_pairs += std::bitset<64>{query_capabilities(device_id{ordinal}).peers}.count();
  }
  peer_access const guard{twice};
  EXPECT_EQ(guard.enabled_count(), capable_pairs);
  EXPECT_EQ(current_context().handle(), device0().handle());
}

TEST_F(peers, a_guard_disables_only_what_it_enabled)
{
  GPUTEST_REQUIRE_PEERS(first_device, second_device);
  primary_context const peer{second_device};
  ASSERT_EQ(cuCtxEnablePeerAccess(peer.handle(), 0), CUDA_SUCCESS);
  EXPECT_NO_THROW(EXPECT_EQ(peer_access({device0(), peer}).enabled_count(), 1U));
  EXPECT_EQ(cuCtxDisablePeerAccess(peer.handle()), CUDA_SUCCESS);

  context_scope const scope{peer};
  EXPECT_EQ(cuCtxDisablePeerAccess(device0().handle()), CUDA_ERROR_PEER_ACCESS_NOT_ENABLED);
}

/// Passes one buffer along `route`: each stop increments it, after the stop before.
void expect_chained_increments(std::vector<context_view> const& route)
{
  peer_access const guard{route};
  buffer const counters{route.front(), test_size};
  fill_pattern(counters, 0);
  for (context_view const& stop : route) {
    stream const queue{stop};
    increment(counters, queue);
    queue.synchronize();
  }
  EXPECT_TRUE(holds_pattern(counters, static_cast<std::uint8_t>(route.size())));
}

TEST_F(peers, an_increment_is_chained_across_devices_with_duplicate_handles)
{
  GPUTEST_REQUIRE_PEERS(first_device, second_device);
  primary_context const peer{second_device};
  expect_chained_increments({device0(), peer, peer, device0(), peer});
}

// Kernels cannot reach across two contexts of one device, so here each stop takes a copy.
TEST_F(peers, an_increment_is_chained_across_contexts_with_duplicate_handles)
{
  context const sibling{first_device};
  std::vector<context_view> const route{sibling, sibling, device0(), sibling};
  buffer previous{device0(), test_size};
  fill_pattern(previous, 0);
  for (context_view const& stop : route) {
    stream const queue{stop};
    buffer next{stop, test_size};
    copy(next, previous, queue);
    queue.synchronize();
    delay(queue, slow_writer_ms);
    increment(next, queue);
    previous = std::move(next);
  }
  EXPECT_TRUE(holds_pattern(previous, 4));
}

}  // namespace
}  // namespace gputest::tests
