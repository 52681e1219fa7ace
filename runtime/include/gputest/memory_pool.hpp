#pragma once

#include <gputest/context.hpp>
#include <gputest/sharing.hpp>

#include <cstddef>
#include <stdexcept>

namespace gputest {

/// The cap of every pool that does not name its own.
inline constexpr std::size_t default_pool_cap = std::size_t{64} << 20;

/// The most that a pool may hold. The driver rounds it up.
class pool_cap {
 public:
  pool_cap() = default;

  /// @throws std::invalid_argument for 0, which the driver would take to mean no cap.
  explicit pool_cap(std::size_t bytes) : bytes_{bytes}
  {
    if (bytes == 0) { throw std::invalid_argument{"a pool cap of 0: use pool_cap::uncapped()"}; }
  }

  /// No cap. Such a pool reserves address space for about twice the device's memory.
  [[nodiscard]] static pool_cap uncapped() noexcept
  {
    pool_cap cap;
    cap.bytes_ = 0;
    return cap;
  }

  /// The value for `CUmemPoolProps::maxSize`.
  [[nodiscard]] std::size_t bytes() const noexcept { return bytes_; }

 private:
  std::size_t bytes_{default_pool_cap};
};

namespace detail {

inline CUmemLocation location_of(device_id device) noexcept
{
  CUmemLocation location{};
  location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  location.id = device.value();
  return location;
}

}  // namespace detail

/// Names a memory pool and owns nothing. Its memory lives on the device of `context()`.
class pool_view : public detail::resource_view<CUmemoryPool> {
 public:
  pool_view() = default;
  pool_view(CUmemoryPool handle, context_view context) noexcept : resource_view{handle, context} {}

  /// Lets `accessor` read and write the pool's memory. Peer access does not cover pools.
  void grant(device_id accessor, source_line where = source_line::current()) const
  { set_access(accessor, CU_MEM_ACCESS_FLAGS_PROT_READWRITE, where); }

  /// Takes a grant back. The resident device's access cannot be revoked.
  void revoke(device_id accessor, source_line where = source_line::current()) const
  { set_access(accessor, CU_MEM_ACCESS_FLAGS_PROT_NONE, where); }

  [[nodiscard]] bool accessible_from(device_id accessor,
                                     source_line where = source_line::current()) const
  {
    CUmemLocation location = detail::location_of(accessor);
    CUmemAccess_flags flags = CU_MEM_ACCESS_FLAGS_PROT_NONE;
    GPUTEST_CHECK_AT(where, cuMemPoolGetAccess(&flags, handle(), &location));
    return flags != CU_MEM_ACCESS_FLAGS_PROT_NONE;
  }

 private:
  void set_access(device_id accessor, CUmemAccess_flags flags, source_line where) const
  {
    CUmemAccessDesc const access{detail::location_of(accessor), flags};
    GPUTEST_CHECK_AT(where, cuMemPoolSetAccess(handle(), &access, 1));
  }
};

namespace detail {

struct created_pool {
  static pool_view acquire(context_view context, pool_cap cap, sharing shared, source_line where)
  {
    CUmemPoolProps props{};
    props.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
    props.location = location_of(context.device());
    props.maxSize = cap.bytes();
    if (shared == sharing::ipc) { props.handleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR; }
    CUmemoryPool handle{};
    GPUTEST_CHECK_AT(where, cuMemPoolCreate(&handle, &props));
    return {handle, context};
  }

  static void release(pool_view pool, source_line where) noexcept
  { GPUTEST_CHECK_CLEANUP_AT(where, cuMemPoolDestroy(pool.handle())); }
};

}  // namespace detail

/// A new pool on the device of `context`, capped at `default_pool_cap` unless told otherwise.
class memory_pool : public detail::owner<pool_view, detail::created_pool> {
 public:
  memory_pool() = default;
  explicit memory_pool(context_view context, pool_cap cap = pool_cap{},
                       sharing shared = sharing::none, source_line where = source_line::current())
      : owner{detail::created_pool::acquire(context, cap, shared, where), where}
  {
  }
  memory_pool(context_view context, sharing shared, source_line where = source_line::current())
      : memory_pool{context, pool_cap{}, shared, where}
  {
  }
};

}  // namespace gputest
