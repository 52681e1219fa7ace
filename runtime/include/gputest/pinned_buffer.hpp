#pragma once

#include <gputest/buffer.hpp>

#include <cstddef>
#include <cstdint>

namespace gputest {
namespace detail {

struct pinned_allocation {
  static buffer_view acquire(context_view context, std::size_t size, source_line where)
  {
    context_scope const scope{context, where};
    void* address{};
    GPUTEST_CHECK_AT(where, cuMemAllocHost(&address, size));
    return {reinterpret_cast<CUdeviceptr>(address), size, context};
  }

  static void release(buffer_view buffer, source_line where) noexcept
  { GPUTEST_CHECK_CLEANUP_AT(where, cuMemFreeHost(reinterpret_cast<void*>(buffer.handle()))); }
};

}  // namespace detail

/// Uninitialised page-locked host memory, which copies and kernels take as they take a `buffer`.
/// Wait for their stream before the host touches it.
class pinned_buffer : public detail::owner<buffer_view, detail::pinned_allocation> {
 public:
  pinned_buffer() = default;
  pinned_buffer(context_view context, std::size_t size, source_line where = source_line::current())
      : owner{detail::pinned_allocation::acquire(context, size, where), where}
  {
  }

  [[nodiscard]] std::uint8_t* data() const noexcept
  { return reinterpret_cast<std::uint8_t*>(handle()); }
};

}  // namespace gputest
