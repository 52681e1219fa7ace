#pragma once

#include <gputest/sharing.hpp>
#include <gputest/stream.hpp>

namespace gputest {

/// Names an event and owns nothing.
class event_view : public detail::resource_view<CUevent> {
 public:
  event_view() = default;
  event_view(CUevent handle, context_view context) noexcept : resource_view{handle, context} {}

  /// Marks the work enqueued so far on `stream`, which must be of the event's context.
  void record(stream_view stream) const
  {
    context_scope const scope{stream.context()};
    GPUTEST_CHECK(cuEventRecord(handle(), stream.handle()));
  }

  /// Makes later work on `stream`, of any context, wait for the marked work.
  void order_before(stream_view stream) const
  {
    context_scope const scope{stream.context()};
    GPUTEST_CHECK(cuStreamWaitEvent(stream.handle(), handle(), 0));
  }

  /// Waits for the marked work.
  void synchronize() const { GPUTEST_CHECK(cuEventSynchronize(handle())); }
};

namespace detail {

struct created_event {
  static event_view acquire(context_view context, sharing shared)
  {
    unsigned flags = CU_EVENT_DISABLE_TIMING;
    if (shared == sharing::ipc) { flags |= CU_EVENT_INTERPROCESS; }
    context_scope const scope{context};
    CUevent handle{};
    GPUTEST_CHECK(cuEventCreate(&handle, flags));
    return {handle, context};
  }

  static void release(event_view event) noexcept
  { GPUTEST_CHECK_CLEANUP(cuEventDestroy(event.handle())); }
};

}  // namespace detail

/// A new event, for ordering only: it takes no timestamps.
class event : public detail::owner<event_view, detail::created_event> {
 public:
  event() = default;
  explicit event(context_view context, sharing shared = sharing::none)
      : owner{detail::created_event::acquire(context, shared)}
  {
  }
};

}  // namespace gputest
