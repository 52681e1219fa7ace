#include "support.hpp"

namespace gputest::tests {
namespace {

class ipc : public leak_checked {
 protected:
  void SetUp() override
  {
    leak_checked::SetUp();
    GPUTEST_REQUIRE(first_device, ipc);
    GPUTEST_REQUIRE(first_device, pool_ipc);
  }

  /// Runs `role` on an export of `pool` and of a buffer from it, which starts as the pattern of 1
  /// and must end as that of `final_seed`.
  void share(memory_pool const& pool, child_role const& role, std::uint8_t final_seed) const
  {
    stream const queue{device0()};
    pool_buffer const memory{pool, test_size, queue};
    fill_pattern(memory, 1);
    child importer{role};
    importer.send_descriptor(export_pool(pool));
    importer.send(export_buffer(memory));
    importer.join();
    EXPECT_TRUE(holds_pattern(memory, final_seed));
  }
};

/// The child's side of `ipc::share`.
struct shared_pool {
  explicit shared_pool(channel const& parent)
      : pool{current_context(), parent.receive_descriptor()},
        memory{pool, parent.receive<pool_buffer_export>()}
  {
  }

  imported_pool pool;
  imported_pool_buffer memory;
};

void expect_one_and_increment(buffer_view memory)
{
  stream const queue{memory.context()};
  EXPECT_TRUE(holds_pattern(memory, 1));
  increment(memory, queue);
}

GPUTEST_CHILD(increments_a_buffer)
{
  imported_buffer const memory{current_context(), parent.receive<buffer_export>()};
  expect_one_and_increment(memory);
}

TEST_F(ipc, a_buffer_is_shared_both_ways)
{
  stream const queue{device0()};
  buffer const memory{device0(), test_size};
  child importer{increments_a_buffer};
  fill_pattern(memory, 0);
  increment(memory, queue);
  importer.send(export_buffer(memory));
  importer.join();
  EXPECT_TRUE(holds_pattern(memory, 2));
}

GPUTEST_CHILD(increments_a_pool_buffer) { expect_one_and_increment(shared_pool{parent}.memory); }

TEST_F(ipc, a_pool_buffer_is_shared_both_ways)
{ share(memory_pool{device0(), sharing::ipc}, increments_a_pool_buffer, 2); }

TEST_F(ipc, a_pool_is_exportable_only_on_request)
{
  memory_pool const pool{device0()};
  EXPECT_EQ(status_of([&] { static_cast<void>(export_pool(pool)); }), CUDA_ERROR_INVALID_VALUE);
}

GPUTEST_CHILD(reads_after_an_event)
{
  context_view const local = current_context();
  stream const queue{local};
  imported_buffer const memory{local, parent.receive<buffer_export>()};
  imported_event const written{local, parent.receive<event_export>()};
  parent.notify();
  parent.wait();
  written.order_before(queue);
  queue.synchronize();
  EXPECT_TRUE(holds_pattern(memory, 2));
}

TEST_F(ipc, an_event_orders_a_later_write)
{
  stream const queue{device0()};
  buffer const memory{device0(), test_size};
  event const written{device0(), sharing::ipc};
  fill_pattern(memory, 1);
  child importer{reads_after_an_event};
  importer.send(export_buffer(memory));
  importer.send(export_event(written));
  importer.wait();
  delay(queue, slow_writer_ms);
  increment(memory, queue);
  written.record(queue);
  importer.notify();
  EXPECT_EQ(reports_of([&] { importer.join(); }), "");
}

GPUTEST_CHILD(reads_from_another_context)
{
  shared_pool const shared{parent};
  context const sibling{first_device};
  stream const queue{sibling};
  buffer const scratch{sibling, test_size};
  copy(scratch, shared.memory, queue);
  EXPECT_TRUE(holds_pattern(scratch, 1));
}

TEST_F(ipc, another_context_reads_an_import)
{ share(memory_pool{device0(), sharing::ipc}, reads_from_another_context, 1); }

GPUTEST_CHILD(finds_no_grant)
{
  shared_pool const shared{parent};
  EXPECT_TRUE(shared.pool.accessible_from(first_device));
  EXPECT_FALSE(shared.pool.accessible_from(second_device));
}

TEST_F(ipc, an_import_has_no_grant_if_the_parent_gave_none)
{
  GPUTEST_REQUIRE_PEERS(first_device, second_device);
  share(memory_pool{device0(), sharing::ipc}, finds_no_grant, 1);
}

TEST_F(ipc, a_grant_of_the_parent_does_not_survive_an_import)
{
  GPUTEST_REQUIRE_PEERS(first_device, second_device);
  memory_pool const pool{device0(), sharing::ipc};
  pool.grant(second_device);
  share(pool, finds_no_grant, 1);
  EXPECT_TRUE(pool.accessible_from(second_device));
}

GPUTEST_CHILD(grants_verifies_and_revokes)
{
  shared_pool const shared{parent};
  primary_context const peer{second_device};
  stream const queue{peer};
  buffer const scratch{peer, test_size};

  shared.pool.grant(second_device);
  copy(scratch, shared.memory, queue);
  EXPECT_TRUE(holds_pattern(scratch, 1));

  shared.pool.revoke(second_device);
  EXPECT_EQ(cuMemcpyAsync(scratch.handle(), shared.memory.handle(), test_size, queue.handle()),
            CUDA_ERROR_INVALID_VALUE);
}

TEST_F(ipc, import_grant_verify_revoke_refused)
{
  GPUTEST_REQUIRE_PEERS(first_device, second_device);
  memory_pool const pool{device0(), sharing::ipc};
  share(pool, grants_verifies_and_revokes, 1);
  EXPECT_FALSE(pool.accessible_from(second_device));
}

}  // namespace
}  // namespace gputest::tests
