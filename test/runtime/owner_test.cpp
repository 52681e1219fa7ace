#include "support.hpp"

#include <type_traits>
#include <utility>
#include <vector>

namespace gputest::tests {
namespace {

using owners = leak_checked;

template <typename... Owners>
constexpr bool are_move_only =
    ((std::is_nothrow_move_constructible_v<Owners> && std::is_nothrow_move_assignable_v<Owners> &&
      !std::is_copy_constructible_v<Owners> && !std::is_copy_assignable_v<Owners>) &&
     ...);

static_assert(are_move_only<context, primary_context, stream, event, buffer, pool_buffer,
                            pinned_buffer, memory_pool, imported_buffer, imported_pool,
                            imported_pool_buffer, imported_event, file_descriptor>);
static_assert(!std::is_move_constructible_v<context_scope> &&
              !std::is_move_constructible_v<device_scope> &&
              !std::is_move_constructible_v<peer_access>);

TEST_F(owners, a_new_context_leaves_the_previous_one_current)
{
  context const created{first_device};
  EXPECT_NE(created.handle(), device0().handle());
  EXPECT_EQ(current_context().handle(), device0().handle());
}

TEST_F(owners, contexts_end_in_any_order)
{
  context older{first_device};
  context const newer{first_device};
  older.reset();
  EXPECT_EQ(current_context().handle(), device0().handle());
  EXPECT_EQ(status_of([&] { synchronize(newer); }), CUDA_SUCCESS);
}

TEST_F(owners, a_context_scope_restores_the_previous_context)
{
  context const created{first_device};
  {
    context_scope const scope{created};
    EXPECT_EQ(current_context().handle(), created.handle());
  }
  EXPECT_EQ(current_context().handle(), device0().handle());
}

TEST_F(owners, a_device_scope_restores_the_previous_device)
{
  GPUTEST_REQUIRE_DEVICES(2);
  {
    device_scope const scope{second_device};
    EXPECT_EQ(current_context().device(), second_device);
  }
  EXPECT_EQ(current_context().device(), first_device);
}

TEST_F(owners, a_device_scope_returns_to_a_context_that_it_did_not_create)
{
  CUcontext raw{};
  ASSERT_EQ(create_raw_context(&raw), CUDA_SUCCESS);
  EXPECT_NO_THROW({
    device_scope const scope{first_device};
    EXPECT_EQ(current_context().handle(), device0().handle());
  });
  CUcontext current{};
  EXPECT_EQ(cuCtxGetCurrent(&current), CUDA_SUCCESS);
  EXPECT_EQ(current, raw);
  EXPECT_EQ(cuCtxDestroy(raw), CUDA_SUCCESS);
}

TEST_F(owners, a_move_hands_the_resource_over)
{
  buffer source{device0(), test_size};
  fill_pattern(source, 1);
  buffer const target{std::move(source)};
  EXPECT_EQ(source.size(), 0U);  // NOLINT(bugprone-use-after-move): the state is documented.
  EXPECT_TRUE(holds_pattern(target, 1));
}

TEST_F(owners, assignment_releases_the_old_resource)
{
  buffer memory{device0(), test_size};
  CUdeviceptr const old = memory.handle();
  memory = buffer{device0(), 2 * test_size};
  EXPECT_EQ(memory.size(), 2 * test_size);
  EXPECT_EQ(cuMemFree(old), CUDA_ERROR_INVALID_VALUE);
}

TEST_F(owners, an_exception_releases_everything)
{
  auto const overreach = [] {
    context const created{first_device};
    context_scope const scope{created};
    stream const queue{created};
    event const marker{created};
    buffer const too_large{created, std::size_t{1} << 50};
  };
  EXPECT_EQ(status_of(overreach), CUDA_ERROR_OUT_OF_MEMORY);
  EXPECT_EQ(current_context().handle(), device0().handle());
}

TEST_F(owners, an_error_names_the_call_its_place_and_the_status)
{
  CUdevice device{};
  int const line = __LINE__ + 2;
  try {
    GPUTEST_CHECK(cuDeviceGet(&device, 999));
    ADD_FAILURE() << "nothing was thrown";
  } catch (error const& failure) {
    EXPECT_EQ(failure.what(),
              std::string{__FILE__} + ':' + std::to_string(line) +
                  ": cuDeviceGet(&device, 999) failed with CUDA_ERROR_INVALID_DEVICE");
  }
}

TEST_F(owners, a_failure_within_gputest_names_the_line_of_its_caller)
{
  auto const place_of = [](auto const& action) -> std::string {
    try {
      action();
    } catch (error const& failure) {
      return failure.site().file + (':' + std::to_string(failure.site().line));
    }
    return "nothing was thrown";
  };
  auto const here = [](int line) { return __FILE__ + (':' + std::to_string(line)); };
  std::size_t const huge = std::size_t{1} << 50;
  buffer_view const nowhere{0, test_size, device0()};
  EXPECT_EQ(place_of([&] { buffer const memory{device0(), huge}; }), here(__LINE__));
  EXPECT_EQ(place_of([&] { device_scope const scope{device_id{999}}; }), here(__LINE__));
  EXPECT_EQ(place_of([&] { fill_pattern(nowhere, 1); }), here(__LINE__));
}

TEST_F(owners, pinned_memory_takes_a_copy_and_is_freed)
{
  stream const queue{device0()};
  buffer const source{device0(), test_size};
  pinned_buffer target{device0(), test_size};
  upload(source, std::vector<std::uint8_t>(test_size, 7));
  copy(target, source, queue);
  queue.synchronize();
  std::uint8_t* const bytes = target.data();
  EXPECT_EQ(bytes[test_size - 1], 7);
  target.reset();
  EXPECT_EQ(cuMemFreeHost(bytes), CUDA_ERROR_INVALID_VALUE);
}

}  // namespace
}  // namespace gputest::tests
