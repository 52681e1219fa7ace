#include "support.hpp"

namespace gputest::tests {
namespace {

using skips = leak_checked;

TEST_F(skips, too_few_devices)
{
  EXPECT_EQ(reports_of([] { GPUTEST_REQUIRE_DEVICES(1); }), "");
  EXPECT_EQ(reports_of([] { GPUTEST_REQUIRE_DEVICES(999); }),
            "skip: needs a CUDA driver with 999 or more devices\n");
}

TEST_F(skips, no_pool_support_is_exactly_where_a_pool_cannot_be_created)
{
  for (int ordinal = 0; ordinal < device_count(); ++ordinal) {
    primary_context const device{device_id{ordinal}};
    bool const creates = status_of([&] { memory_pool const pool{device}; }) == CUDA_SUCCESS;
    EXPECT_EQ(reports_of([&] { GPUTEST_REQUIRE(device.device(), memory_pools); }),
              creates ? "" : "skip: needs a device that supports memory_pools\n");
  }
}

TEST_F(skips, virtual_memory_is_reported_exactly_where_it_works)
{
  CUmemAllocationProp props{};
  props.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  props.location = detail::location_of(first_device);
  std::size_t granularity = 0;
  CUresult const status =
      cuMemGetAllocationGranularity(&granularity, &props, CU_MEM_ALLOC_GRANULARITY_MINIMUM);
  EXPECT_EQ(query_capabilities(first_device).virtual_memory, status == CUDA_SUCCESS);
}

#if CUDA_VERSION >= 13000
TEST_F(skips, managed_pools_are_reported_exactly_where_they_work)
{
  bool const reported = query_capabilities(first_device).managed_pools;
  CUmemPoolProps props{};
  props.allocType = CU_MEM_ALLOCATION_TYPE_MANAGED;
  props.location = detail::location_of(first_device);
  CUmemoryPool pool{};
  CUresult const status = cuMemPoolCreate(&pool, &props);
  EXPECT_EQ(reported, status == CUDA_SUCCESS);
  if (status == CUDA_SUCCESS) { EXPECT_EQ(cuMemPoolDestroy(pool), CUDA_SUCCESS); }
}
#endif

TEST_F(skips, a_missing_device_supports_nothing)
{
  capabilities const missing = query_capabilities(device_id{device_count()});
  EXPECT_FALSE(missing.memory_pools || missing.managed_pools || missing.ipc || missing.pool_ipc ||
               missing.virtual_memory);
  EXPECT_EQ(missing.peers, 0U);
}

TEST_F(skips, a_device_is_not_its_own_peer)
{
  EXPECT_EQ(reports_of([] { GPUTEST_REQUIRE_PEERS(first_device, first_device); }),
            "skip: needs two devices with peer access\n");
}

// In a process of its own, since the graph pool is reserved only once.
GPUTEST_CHILD(short_of_address_space)
{
  context_view const start = current_context();
  auto const before = live_objects();
  auto const graph_test = [](std::size_t gibibytes) {
    context const created{first_device};
    context_scope const scope{created};
    address_space_limit const limit{gibibytes};
    GPUTEST_REQUIRE_GRAPH_POOL(created);
  };
  EXPECT_EQ(reports_of([&] { graph_test(1); }), "skip: the graph pool is out of memory\n");
  EXPECT_EQ(current_context().handle(), start.handle());
  EXPECT_EQ(live_objects(), before);
  EXPECT_EQ(reports_of([&] { graph_test(4096); }), "");
}

TEST_F(skips, out_of_memory_on_the_graph_pool_leaves_no_context_behind)
{
  GPUTEST_REQUIRE(first_device, memory_pools);
  EXPECT_EQ(reports_of([] { child{short_of_address_space}.join(); }), "");
}

}  // namespace
}  // namespace gputest::tests
