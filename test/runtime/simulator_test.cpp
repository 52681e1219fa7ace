#include "support.hpp"

#include <array>
#include <vector>

namespace gputest::tests {
namespace {

// What only the simulator can show: these tests race and overreach on purpose.

enum class on { legacy, per_thread, blocking, non_blocking };

class simulated : public leak_checked {
 protected:
  void SetUp() override
  {
    leak_checked::SetUp();
    ASSERT_TRUE(simulator::active());
  }
};

/// One context with a buffer and a stream of each kind.
struct side {
  explicit side(device_id device) : owner{device} {}

  [[nodiscard]] stream_view queue(on kind) const
  {
    switch (kind) {
      case on::legacy:
        return {nullptr, owner};
      case on::per_thread:
        return {CU_STREAM_PER_THREAD, owner};
      case on::blocking:
        return blocking;
      default:
        return non_blocking;
    }
  }

  context owner;
  stream blocking{owner, stream_kind::blocking};
  stream non_blocking{owner};
  buffer memory{owner, test_size};
};

/// Whether a peer's copy races with a kernel, with `between` run after the kernel's launch.
template <typename Between>
bool races(on writer_kind, on reader_kind, Between const& between)
{
  side const writer{second_device};
  side const reader{first_device};
  increment(writer.memory, writer.queue(writer_kind));
  between(writer, reader);
  context_scope const scope{reader.owner};
  // unsynced-peer-read-ok: the race under test
  GPUTEST_CHECK(cuMemcpyAsync(reader.memory.handle(), writer.memory.handle(), test_size,
                              reader.queue(reader_kind).handle()));
  std::vector<simulator::race> const found = simulator::take_races();
  return found.size() == 1 && found.front().by_peer;
}

TEST_F(simulated, only_a_legacy_copy_waits_and_not_for_non_blocking_streams)
{
  auto const kinds = {on::legacy, on::per_thread, on::blocking, on::non_blocking};
  for (on const writer : kinds) {
    for (on const reader : kinds) {
      EXPECT_EQ(races(writer, reader, [](side const&, side const&) {}),
                reader != on::legacy || writer == on::non_blocking)
          << "writer " << static_cast<int>(writer) << ", reader " << static_cast<int>(reader);
    }
  }
}

TEST_F(simulated, a_legacy_copy_waits_for_pool_memory_only_if_it_names_the_context)
{
  context const sibling{first_device};
  stream const writer{sibling, stream_kind::blocking};
  memory_pool const pool{sibling};
  pool_buffer const source{pool, test_size, writer};
  buffer const target{device0(), test_size};
  // unsynced-peer-read-ok: the race under test
  GPUTEST_CHECK(cuMemcpy(target.handle(), source.handle(), test_size));
  EXPECT_EQ(simulator::take_races().size(), 1U);
  GPUTEST_CHECK(cuMemcpyPeer(target.handle(), device0().handle(), source.handle(), sibling.handle(),
                             test_size));
  EXPECT_TRUE(simulator::take_races().empty());
}

TEST_F(simulated, a_sync_of_the_writer_orders_and_one_of_the_reader_does_not)
{
  EXPECT_FALSE(races(on::legacy, on::blocking,
                     [](side const& writer, side const&) { synchronize(writer.owner); }));
  EXPECT_TRUE(races(on::legacy, on::blocking,
                    [](side const&, side const& reader) { synchronize(reader.owner); }));
}

TEST_F(simulated, an_event_orders_only_what_it_recorded)
{
  auto const wait_for = [](on recorded) {
    return [recorded](side const& writer, side const& reader) {
      event const marker{writer.owner};
      marker.record(writer.queue(recorded));
      marker.order_before(reader.blocking);
    };
  };
  EXPECT_FALSE(races(on::non_blocking, on::blocking, wait_for(on::non_blocking)));
  EXPECT_TRUE(races(on::non_blocking, on::blocking, wait_for(on::blocking)));
}

TEST_F(simulated, writes_to_other_bytes_are_no_race)
{
  side const only{first_device};
  increment({only.memory.handle(), 8, only.owner}, only.blocking);
  increment({only.memory.handle() + 8, 8, only.owner}, only.non_blocking);
  EXPECT_TRUE(simulator::take_races().empty());
  increment({only.memory.handle() + 7, 1, only.owner}, only.non_blocking);
  EXPECT_EQ(simulator::take_races().size(), 1U);
}

TEST_F(simulated, the_host_sees_a_copy_only_after_a_sync)
{
  side const only{first_device};
  upload(only.memory, {42});
  void* pinned = nullptr;
  GPUTEST_CHECK(cuMemAllocHost(&pinned, 1));
  auto const* const host = static_cast<std::uint8_t const*>(pinned);
  EXPECT_EQ(cuMemcpyDtoHAsync(pinned, only.memory.handle(), 1, only.non_blocking.handle()),
            CUDA_SUCCESS);
  EXPECT_EQ(host[0], simulator::in_flight_byte);  // unsynced-host-read-ok: the race under test
  only.non_blocking.synchronize();
  EXPECT_EQ(host[0], 42);
  GPUTEST_CHECK(cuMemFreeHost(pinned));
}

TEST_F(simulated, a_kernel_needs_peer_access_which_does_not_cover_pools)
{
  side const local{first_device};
  side const remote{second_device};
  memory_pool const pool{remote.owner};
  pool_buffer const pooled{pool, test_size, remote.blocking};
  synchronize(remote.owner);
  auto const touch = [&](buffer_view memory) {
    // missing-peer-access-ok: the refusal under test
    return status_of([&] { increment(memory, local.blocking); });
  };
  EXPECT_EQ(touch(remote.memory), CUDA_ERROR_ILLEGAL_ADDRESS);
  peer_access const guard{{local.owner, remote.owner}};
  EXPECT_EQ(touch(remote.memory), CUDA_SUCCESS);
  // missing-peer-access-ok: the refusal under test
  EXPECT_EQ(touch(pooled), CUDA_ERROR_ILLEGAL_ADDRESS);
}

GPUTEST_CHILD(reads_with_no_event)
{
  imported_buffer const memory{current_context(), parent.receive<buffer_export>()};
  parent.wait();
  static_cast<void>(download(memory));
}

TEST_F(simulated, a_race_with_another_process_is_seen)
{
  stream const queue{device0()};
  buffer const memory{device0(), test_size};
  child importer{reads_with_no_event};
  importer.send(export_buffer(memory));
  increment(memory, queue);
  importer.notify();
  EXPECT_TRUE(contains(reports_of([&] { importer.join(); }),
                       "nothing to order it after a write by device 0"));
}

TEST_F(simulated, the_census_counts_what_is_alive)
{
  simulator::census const before = simulator::take_census();
  side const local{first_device};
  side const remote{second_device};
  memory_pool const pool{local.owner};
  peer_access const guard{{local.owner, remote.owner}};
  simulator::census const after = simulator::take_census();
  EXPECT_EQ(after.contexts - before.contexts, 2U);
  EXPECT_EQ(after.pools - before.pools, 1U);
  EXPECT_EQ(after.peer_links - before.peer_links, 2U);
  EXPECT_EQ(after.handles - before.handles, 6U);
}

TEST_F(simulated, devices_have_names)
{
  std::array<char, 32> name{};
  ASSERT_EQ(cuDeviceGetName(name.data(), name.size(), 1), CUDA_SUCCESS);
  EXPECT_STREQ(name.data(), "gputest simulator 1");
  EXPECT_EQ(cuDeviceGetName(name.data(), name.size(), 99), CUDA_ERROR_INVALID_DEVICE);
}

TEST_F(simulated, functions_are_found_by_name_and_version)
{
  auto const find = [](char const* name, int version) {
    void* function{};
    CUdriverProcAddressQueryResult outcome{};
    EXPECT_EQ(cuGetProcAddress(name, &function, version, 0, &outcome), CUDA_SUCCESS);
    EXPECT_EQ(outcome == CU_GET_PROC_ADDRESS_SUCCESS, function != nullptr);
    return function;
  };
  EXPECT_EQ(find("cuMemAlloc", CUDA_VERSION), reinterpret_cast<void*>(cuMemAlloc));
  EXPECT_EQ(find("cuCtxSynchronize", 12000), reinterpret_cast<void*>(cuCtxSynchronize));
  EXPECT_EQ(find("cuCtxCreate", 12000), nullptr);  // A version that takes other arguments.
  EXPECT_EQ(find("cuDeviceTotalMem", CUDA_VERSION), nullptr);
  EXPECT_EQ(find("malloc", CUDA_VERSION), nullptr);
}

TEST_F(simulated, an_async_allocation_comes_from_the_current_pool)
{
  stream const queue{device0()};
  auto const allocate = [&] {
    CUdeviceptr address{};
    CUresult const status = cuMemAllocAsync(&address, 2 * default_pool_cap, queue.handle());
    return status == CUDA_SUCCESS ? cuMemFreeAsync(address, queue.handle()) : status;
  };
  memory_pool small{device0()};
  ASSERT_EQ(cuDeviceSetMemPool(0, small.handle()), CUDA_SUCCESS);
  EXPECT_EQ(allocate(), CUDA_ERROR_OUT_OF_MEMORY);
  small.reset();
  EXPECT_EQ(allocate(), CUDA_SUCCESS);
}

TEST_F(simulated, a_capture_stops_a_sync_and_takes_no_work)
{
  stream const queue{device0()};
  ASSERT_EQ(cuStreamBeginCapture(queue.handle(), CU_STREAM_CAPTURE_MODE_GLOBAL), CUDA_SUCCESS);
  EXPECT_EQ(cuCtxSynchronize(), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  EXPECT_EQ(status_of([&] { delay(queue, 1); }), CUDA_ERROR_NOT_SUPPORTED);
}

TEST_F(simulated, a_function_that_it_lacks_is_an_error)
{
  std::size_t total = 0;
  EXPECT_EQ(cuDeviceTotalMem(&total, 0), CUDA_ERROR_STUB_LIBRARY);
}

}  // namespace
}  // namespace gputest::tests
