// The examples of docs/gputest.md.

#include <gputest/gputest.hpp>

using namespace gputest;
using example = gputest::test;

TEST_F(example, pool)
{
  GPUTEST_REQUIRE(device_id{0}, memory_pools);
  memory_pool const pool{device0()};  // Capped at default_pool_cap.
  stream const queue{device0()};
  pool_buffer const data{pool, 4096, queue};
  fill_pattern(data, 1);
  EXPECT_TRUE(holds_pattern(data, 1));
}

GPUTEST_CHILD(checks_the_data)
{
  imported_pool const pool{current_context(), parent.receive_descriptor()};
  imported_pool_buffer const data{pool, parent.receive<pool_buffer_export>()};
  EXPECT_TRUE(holds_pattern(data, 2));
}

TEST_F(example, ipc)
{
  GPUTEST_REQUIRE(device_id{0}, pool_ipc);
  memory_pool const pool{device0(), sharing::ipc};
  stream const queue{device0()};
  pool_buffer const data{pool, 4096, queue};
  fill_pattern(data, 2);

  child const importer{checks_the_data};  // Joined first, while the data still exists.
  importer.send_descriptor(export_pool(pool));
  importer.send(export_buffer(data));
}

TEST_F(example, peer_to_peer)
{
  GPUTEST_REQUIRE_PEERS(device_id{0}, device_id{1});
  primary_context const device1{device_id{1}};
  peer_access const access{{device0(), device1}};
  stream const queue0{device0()};
  stream const queue1{device1};
  buffer const remote{device1, 4096};
  buffer const local{device0(), 4096};

  fill_pattern(remote, 3);
  increment(remote, queue1);    // Still pending on device 1,
  copy(local, remote, queue0);  // so this waits for device 1.
  EXPECT_TRUE(holds_pattern(local, 4));
}
