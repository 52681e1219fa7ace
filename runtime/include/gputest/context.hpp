#pragma once

#include <gputest/detail/immovable.hpp>
#include <gputest/detail/owner.hpp>
#include <gputest/error.hpp>

namespace gputest {

/// The ordinal of a device.
class device_id {
 public:
  constexpr explicit device_id(int ordinal) noexcept : ordinal_{ordinal} {}

  [[nodiscard]] constexpr int value() const noexcept { return ordinal_; }

  friend constexpr bool operator==(device_id a, device_id b) { return a.ordinal_ == b.ordinal_; }
  friend constexpr bool operator!=(device_id a, device_id b) { return a.ordinal_ != b.ordinal_; }

 private:
  int ordinal_;
};

/// Names a context and its device, and owns nothing.
class context_view {
 public:
  context_view() = default;
  context_view(CUcontext handle, device_id device) noexcept : handle_{handle}, device_{device} {}

  [[nodiscard]] CUcontext handle() const noexcept { return handle_; }
  [[nodiscard]] device_id device() const noexcept { return device_; }

 private:
  CUcontext handle_{};
  device_id device_{-1};
};

namespace detail {

inline void pop_context(source_line where) noexcept
{
  CUcontext popped{};
  GPUTEST_CHECK_CLEANUP_AT(where, cuCtxPopCurrent(&popped));
}

struct created_context {
  static context_view acquire(device_id device, source_line where)
  {
    GPUTEST_CHECK_AT(where, cuInit(0));
    CUcontext handle{};
#if CUDA_VERSION >= 13000
    GPUTEST_CHECK_AT(where, cuCtxCreate(&handle, nullptr, 0, device.value()));
#else
    GPUTEST_CHECK_AT(where, cuCtxCreate(&handle, 0, device.value()));
#endif
    // Creation pushes. Popping at once lets owners be moved and destroyed in any order.
    pop_context(where);
    return {handle, device};
  }

  static void release(context_view context, source_line where) noexcept
  { GPUTEST_CHECK_CLEANUP_AT(where, cuCtxDestroy(context.handle())); }
};

struct retained_context {
  static context_view acquire(device_id device, source_line where)
  {
    GPUTEST_CHECK_AT(where, cuInit(0));
    CUcontext handle{};
    GPUTEST_CHECK_AT(where, cuDevicePrimaryCtxRetain(&handle, device.value()));
    return {handle, device};
  }

  static void release(context_view context, source_line where) noexcept
  { GPUTEST_CHECK_CLEANUP_AT(where, cuDevicePrimaryCtxRelease(context.device().value())); }
};

}  // namespace detail

/// A new context. The previous context stays current; use `context_scope` to enter this one.
class context : public detail::owner<context_view, detail::created_context> {
 public:
  context() = default;
  explicit context(device_id device, source_line where = source_line::current())
      : owner{detail::created_context::acquire(device, where), where}
  {
  }
};

/// A reference to a device's primary context, the one the CUDA runtime uses. Releasing the last
/// reference destroys everything in the context, so declare this before what it holds.
class primary_context : public detail::owner<context_view, detail::retained_context> {
 public:
  primary_context() = default;
  explicit primary_context(device_id device, source_line where = source_line::current())
      : owner{detail::retained_context::acquire(device, where), where}
  {
  }
};

/// Makes a context current until the end of the scope.
class context_scope : detail::immovable {
 public:
  explicit context_scope(context_view context, source_line where = source_line::current())
      : where_{where}
  { GPUTEST_CHECK_AT(where, cuCtxPushCurrent(context.handle())); }

  ~context_scope() { detail::pop_context(where_); }

 private:
  source_line where_;
};

/// Makes a device's primary context current until the end of the scope.
class device_scope {
 public:
  explicit device_scope(device_id device, source_line where = source_line::current())
      : context_{device, where}, scope_{context_, where}
  {
  }

  [[nodiscard]] context_view context() const noexcept { return context_; }

 private:
  primary_context context_;
  context_scope scope_;
};

/// The calling thread's current context.
/// @throws error if there is none.
[[nodiscard]] inline context_view current_context(source_line where = source_line::current())
{
  CUcontext handle{};
  CUdevice device{};
  GPUTEST_CHECK_AT(where, cuCtxGetCurrent(&handle));
  GPUTEST_CHECK_AT(where, cuCtxGetDevice(&device));
  return {handle, device_id{device}};
}

/// Waits for all work in `context`, and leaves the current context as it was.
inline void synchronize(context_view context, source_line where = source_line::current())
{
  context_scope const scope{context, where};
  GPUTEST_CHECK_AT(where, cuCtxSynchronize());
}

namespace detail {

/// A `context_scope` for destructors, which must not throw.
class cleanup_scope : immovable {
 public:
  cleanup_scope(context_view context, source_line where) noexcept
      : status_{cuCtxPushCurrent(context.handle())}, where_{where}
  { check_cleanup(status_, {"cuCtxPushCurrent", where.file, where.line}); }

  ~cleanup_scope()
  {
    if (status_ == CUDA_SUCCESS) { pop_context(where_); }
  }

 private:
  CUresult status_;
  source_line where_;
};

/// Names a driver object and the context it belongs to.
template <typename Handle>
class resource_view {
 public:
  resource_view() = default;
  resource_view(Handle handle, context_view context) noexcept : handle_{handle}, context_{context}
  {
  }

  [[nodiscard]] Handle handle() const noexcept { return handle_; }
  [[nodiscard]] context_view context() const noexcept { return context_; }

 private:
  Handle handle_{};
  context_view context_;
};

}  // namespace detail
}  // namespace gputest
