#include "support.hpp"

#include <stdexcept>

namespace gputest::tests {
namespace {

/// A second context on device 0 is a peer as far as ordering goes, so one GPU is enough.
using copies = leak_checked;

/// Leaves the pattern of `seed` on its way into `memory`.
void write_slowly(buffer_view memory, stream_view writer, std::uint8_t seed)
{
  fill_pattern(memory, static_cast<std::uint8_t>(seed - 1));
  delay(writer, slow_writer_ms);
  increment(memory, writer);
}

void expect_copy_to_wait(context_view resident, context_view local)
{
  stream const writer{resident};
  stream const reader{local};
  buffer const source{resident, test_size};
  buffer const target{local, test_size};
  write_slowly(source, writer, 2);
  copy(target, source, reader);
  EXPECT_EQ(current_context().handle(), local.handle());
  EXPECT_TRUE(holds_pattern(target, 2));
}

TEST_F(copies, wait_for_another_stream) { expect_copy_to_wait(device0(), device0()); }

TEST_F(copies, wait_for_the_resident_context)
{
  context const resident{first_device};
  expect_copy_to_wait(resident, device0());
}

TEST_F(copies, wait_for_the_resident_device)
{
  GPUTEST_REQUIRE_DEVICES(2);
  primary_context const resident{second_device};
  expect_copy_to_wait(resident, device0());
}

TEST_F(copies, wait_for_pending_writes_to_the_target)
{
  context const resident{first_device};
  stream const writer{resident};
  stream const local{device0()};
  buffer const source{device0(), test_size};
  buffer const target{resident, test_size};
  fill_pattern(source, 9);
  write_slowly(target, writer, 2);
  copy(target, source, local);
  local.synchronize();
  EXPECT_TRUE(holds_pattern(target, 9));
}

TEST_F(copies, by_hand_are_ordered_by_a_sync_of_the_resident_context)
{
  context const resident{first_device};
  stream const writer{resident};
  stream const reader{device0()};
  buffer const source{resident, test_size};
  buffer const target{device0(), test_size};
  write_slowly(source, writer, 2);
  synchronize(resident);
  GPUTEST_CHECK(cuMemcpyAsync(target.handle(), source.handle(), test_size, reader.handle()));
  EXPECT_EQ(current_context().handle(), device0().handle());
  EXPECT_TRUE(holds_pattern(target, 2));
}

TEST_F(copies, by_hand_are_ordered_by_an_event)
{
  context const remote{first_device};
  stream const producer{remote};
  stream const consumer{device0()};
  event const written{remote};
  buffer const input{remote, test_size};
  buffer const output{device0(), test_size};
  write_slowly(input, producer, 7);
  written.record(producer);
  written.order_before(consumer);
  GPUTEST_CHECK(cuMemcpyAsync(output.handle(), input.handle(), test_size, consumer.handle()));
  EXPECT_TRUE(holds_pattern(output, 7));
}

TEST_F(copies, need_a_target_that_is_large_enough)
{
  stream const queue{device0()};
  buffer const large{device0(), test_size};
  buffer const small{device0(), test_size - 1};
  EXPECT_THROW(copy(small, large, queue), std::invalid_argument);
  EXPECT_THROW(upload(small, download(large)), std::invalid_argument);
}

TEST_F(copies, a_pattern_check_names_the_first_bad_byte)
{
  buffer const memory{device0(), test_size};
  fill_pattern(memory, 1);
  EXPECT_TRUE(contains(pattern_mismatch(memory, 2), "byte 0 of 4099"));

  std::vector<std::uint8_t> bytes = download(memory);
  std::uint8_t const expected = bytes[1000];
  ++bytes[1000];
  ++bytes[2000];
  upload(memory, bytes);
  EXPECT_EQ(holds_pattern(memory, 1).message(), "byte 1000 of 4099 is " +
                                                    std::to_string(bytes[1000]) + ", expected " +
                                                    std::to_string(expected));
}

}  // namespace
}  // namespace gputest::tests
