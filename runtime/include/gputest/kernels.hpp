#pragma once

#include <gputest/buffer.hpp>

#include <cstdint>

// Two kernels that need no CUDA compiler: a real driver compiles them from PTX, and the simulator
// knows them by name.
namespace gputest {
namespace detail {

/// Takes a device address and a 64-bit byte count, on any grid.
[[nodiscard]] CUfunction increment_kernel();

/// Takes a 64-bit count of nanoseconds.
[[nodiscard]] CUfunction delay_kernel();

}  // namespace detail

/// Enqueues a kernel that adds one to each byte of `target`. Like any kernel it is ordered by its
/// stream alone, and needs peer access or a pool grant to reach another device's memory.
inline void increment(buffer_view target, stream_view stream,
                      source_line where = source_line::current())
{
  constexpr unsigned grid_size = 64;
  constexpr unsigned block_size = 256;
  CUdeviceptr address = target.handle();
  std::uint64_t size = target.size();
  void* arguments[] = {&address, &size};
  context_scope const scope{stream.context(), where};
  GPUTEST_CHECK_AT(where, cuLaunchKernel(detail::increment_kernel(), grid_size, 1, 1, block_size, 1,
                                         1, 0, stream.handle(), arguments, nullptr));
}

/// Holds `stream` up, so that a missing order shows as stale data on a real GPU.
inline void delay(stream_view stream, unsigned milliseconds,
                  source_line where = source_line::current())
{
  std::uint64_t nanoseconds = std::uint64_t{milliseconds} * 1'000'000;
  void* arguments[] = {&nanoseconds};
  context_scope const scope{stream.context(), where};
  GPUTEST_CHECK_AT(where, cuLaunchKernel(detail::delay_kernel(), 1, 1, 1, 1, 1, 1, 0,
                                         stream.handle(), arguments, nullptr));
}

}  // namespace gputest
