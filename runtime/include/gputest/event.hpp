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
  void record(stream_view stream, source_line where = source_line::current()) const
  {
    context_scope const scope{stream.context(), where};
    GPUTEST_CHECK_AT(where, cuEventRecord(handle(), stream.handle()));
  }

  /// Makes later work on `stream`, of any context, wait for the marked work.
  void order_before(stream_view stream, source_line where = source_line::current()) const
  {
    context_scope const scope{stream.context(), where};
    GPUTEST_CHECK_AT(where, cuStreamWaitEvent(stream.handle(), handle(), 0));
  }

  /// Waits for the marked work.
  void synchronize(source_line where = source_line::current()) const
  { GPUTEST_CHECK_AT(where, cuEventSynchronize(handle())); }
};

namespace detail {

struct created_event {
  static event_view acquire(context_view context, sharing shared, source_line where)
  {
    unsigned flags = CU_EVENT_DISABLE_TIMING;
    if (shared == sharing::ipc) { flags |= CU_EVENT_INTERPROCESS; }
    context_scope const scope{context, where};
    CUevent handle{};
    GPUTEST_CHECK_AT(where, cuEventCreate(&handle, flags));
    return {handle, context};
  }

  static void release(event_view event, source_line where) noexcept
  { GPUTEST_CHECK_CLEANUP_AT(where, cuEventDestroy(event.handle())); }
};

}  // namespace detail

/// A new event, for ordering only: it takes no timestamps.
class event : public detail::owner<event_view, detail::created_event> {
 public:
  event() = default;
  explicit event(context_view context, sharing shared = sharing::none,
                 source_line where = source_line::current())
      : owner{detail::created_event::acquire(context, shared, where), where}
  {
  }
};

}  // namespace gputest
