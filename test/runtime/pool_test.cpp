#include "support.hpp"

#include <stdexcept>
#include <vector>

namespace gputest::tests {
namespace {

class pools : public leak_checked {
 protected:
  void SetUp() override
  {
    leak_checked::SetUp();
    GPUTEST_REQUIRE(first_device, memory_pools);
  }

  [[nodiscard]] CUresult allocate(pool_view pool, std::size_t size) const
  {
    stream const queue{device0()};
    return status_of([&] { pool_buffer const memory{pool, size, queue}; });
  }

  [[nodiscard]] CUresult hold_many(pool_cap cap) const
  {
    constexpr int count = 200;
    address_space_limit const limit{256};
    return status_of([&] {
      std::vector<memory_pool> held;
      held.reserve(count);
      // uncapped-pool-ok: one test shows the failure that caps prevent
      for (int index = 0; index < count; ++index) { held.push_back(memory_pool{device0(), cap}); }
    });
  }
};

TEST_F(pools, capped_ones_coexist_where_uncapped_ones_exhaust_address_space)
{
  EXPECT_EQ(hold_many(pool_cap{}), CUDA_SUCCESS);
  EXPECT_EQ(hold_many(pool_cap::uncapped()), CUDA_ERROR_OUT_OF_MEMORY);
}

TEST_F(pools, the_default_cap_applies_unless_another_is_named)
{
  memory_pool const by_default{device0()};
  memory_pool const larger{device0(), pool_cap{4 * default_pool_cap}};
  EXPECT_EQ(allocate(by_default, default_pool_cap / 2), CUDA_SUCCESS);
  EXPECT_EQ(allocate(by_default, 2 * default_pool_cap), CUDA_ERROR_OUT_OF_MEMORY);
  EXPECT_EQ(allocate(larger, 2 * default_pool_cap), CUDA_SUCCESS);
}

TEST_F(pools, a_cap_of_zero_is_rejected) { EXPECT_THROW(pool_cap{0}, std::invalid_argument); }

TEST_F(pools, a_view_wraps_a_pool_made_by_hand)
{
  CUmemPoolProps props{};
  props.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
  props.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  props.maxSize = default_pool_cap;
  CUmemoryPool raw{};
  ASSERT_EQ(cuMemPoolCreate(&raw, &props), CUDA_SUCCESS);
  EXPECT_NO_THROW(EXPECT_EQ(allocate(pool_view(raw, device0()), test_size), CUDA_SUCCESS));
  EXPECT_EQ(cuMemPoolDestroy(raw), CUDA_SUCCESS);
}

TEST_F(pools, their_memory_holds_data)
{
  memory_pool const pool{device0()};
  stream const queue{device0()};
  pool_buffer const memory{pool, test_size, queue};
  fill_pattern(memory, 3);
  increment(memory, queue);
  EXPECT_TRUE(holds_pattern(memory, 4));
}

TEST_F(pools, a_buffer_needs_a_created_stream)
{
  memory_pool const pool{device0()};
  EXPECT_THROW(pool_buffer(pool, test_size, stream_view(nullptr, device0())),
               std::invalid_argument);
}

TEST_F(pools, a_grant_lets_a_peer_in_until_it_is_revoked)
{
  GPUTEST_REQUIRE_PEERS(first_device, second_device);
  primary_context const peer{second_device};
  stream const local{device0()};
  stream const remote{peer};
  memory_pool const pool{device0()};
  pool_buffer const memory{pool, test_size, local};
  fill_pattern(memory, 5);
  EXPECT_FALSE(pool.accessible_from(second_device));

  pool.grant(second_device);
  EXPECT_TRUE(pool.accessible_from(second_device));
  increment(memory, remote);
  remote.synchronize();
  EXPECT_TRUE(holds_pattern(memory, 6));

  pool.revoke(second_device);
  EXPECT_FALSE(pool.accessible_from(second_device));
  EXPECT_TRUE(pool.accessible_from(first_device));
}

}  // namespace
}  // namespace gputest::tests
