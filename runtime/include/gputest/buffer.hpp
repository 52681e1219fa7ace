#pragma once

#include <gputest/memory_pool.hpp>
#include <gputest/stream.hpp>

#include <cstddef>
#include <stdexcept>

namespace gputest {

/// Names device memory and owns nothing. `context()` is where the memory lives.
class buffer_view : public detail::resource_view<CUdeviceptr> {
 public:
  buffer_view() = default;
  buffer_view(CUdeviceptr address, std::size_t size, context_view resident) noexcept
      : resource_view{address, resident}, size_{size}
  {
  }

  [[nodiscard]] std::size_t size() const noexcept { return size_; }

 private:
  std::size_t size_{};
};

/// Names pool memory and the stream that orders its allocation and its free.
class pool_buffer_view : public buffer_view {
 public:
  pool_buffer_view() = default;
  pool_buffer_view(buffer_view memory, stream_view stream) noexcept
      : buffer_view{memory}, stream_{stream}
  {
  }

  [[nodiscard]] stream_view stream() const noexcept { return stream_; }

 private:
  stream_view stream_;
};

namespace detail {

struct device_allocation {
  static buffer_view acquire(context_view context, std::size_t size, source_line where)
  {
    context_scope const scope{context, where};
    CUdeviceptr address{};
    GPUTEST_CHECK_AT(where, cuMemAlloc(&address, size));
    return {address, size, context};
  }

  static void release(buffer_view buffer, source_line where) noexcept
  { GPUTEST_CHECK_CLEANUP_AT(where, cuMemFree(buffer.handle())); }
};

struct pool_allocation {
  static pool_buffer_view acquire(pool_view pool, std::size_t size, stream_view stream,
                                  source_line where)
  {
    // Stream 0 belongs to whichever context is current, which may be another one by the free.
    if (stream.handle() == nullptr) {
      throw std::invalid_argument{"pool_buffer: needs a created stream"};
    }
    CUdeviceptr address{};
    GPUTEST_CHECK_AT(where,
                     cuMemAllocFromPoolAsync(&address, size, pool.handle(), stream.handle()));
    return {buffer_view{address, size, pool.context()}, stream};
  }

  static void release(pool_buffer_view buffer, source_line where) noexcept
  { GPUTEST_CHECK_CLEANUP_AT(where, cuMemFreeAsync(buffer.handle(), buffer.stream().handle())); }
};

}  // namespace detail

/// Uninitialised device memory in `context`.
class buffer : public detail::owner<buffer_view, detail::device_allocation> {
 public:
  buffer() = default;
  buffer(context_view context, std::size_t size, source_line where = source_line::current())
      : owner{detail::device_allocation::acquire(context, size, where), where}
  {
  }
};

/// Uninitialised pool memory, allocated and freed in the order of `stream`. The stream must be a
/// created one that outlives the buffer, and work on other streams must end before the buffer does.
class pool_buffer : public detail::owner<pool_buffer_view, detail::pool_allocation> {
 public:
  pool_buffer() = default;
  pool_buffer(pool_view pool, std::size_t size, stream_view stream,
              source_line where = source_line::current())
      : owner{detail::pool_allocation::acquire(pool, size, stream, where), where}
  {
  }
};

}  // namespace gputest
