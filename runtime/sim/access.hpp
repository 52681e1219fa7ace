#pragma once

#include "driver.hpp"

namespace gputest::sim {

/// The bytes that an operation touches.
struct span {
  allocation* memory;  ///< Null for pageable host memory.
  std::byte* data;
  std::size_t size;

  [[nodiscard]] bool on_host() const
  { return memory == nullptr || memory->source == allocation::origin::pinned_host; }
};

/// Finds `size` bytes at a unified address.
[[nodiscard]] span resolve(CUdeviceptr address, std::size_t size);

/// Refuses what `queue` may not touch. Copies need only a pool's grant; kernels need peer access
/// too.
void require_copy_access(span bytes, stream const& queue);
void require_kernel_access(span bytes, stream const& queue);

/// These record a race if an earlier use of `bytes` is not ordered before `operation`, and one of
/// the two writes.
void note_read(span bytes, stream const& queue, stamp operation);
void note_write(span bytes, stream const& queue, stamp operation, bool lands_at_once = false);

/// It no longer shows what the host does to `memory`.
void forget_uploads(allocation const& memory);

}  // namespace gputest::sim
