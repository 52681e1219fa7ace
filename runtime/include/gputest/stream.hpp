#pragma once

#include <gputest/context.hpp>

namespace gputest {

/// Whether a stream is ordered with its context's legacy stream.
enum class stream_kind : unsigned {
  blocking = CU_STREAM_DEFAULT,
  non_blocking = CU_STREAM_NON_BLOCKING,
};

/// Names a stream and owns nothing.
class stream_view : public detail::resource_view<CUstream> {
 public:
  stream_view() = default;
  stream_view(CUstream handle, context_view context) noexcept : resource_view{handle, context} {}

  /// Waits for the work enqueued so far.
  void synchronize(source_line where = source_line::current()) const
  {
    context_scope const scope{context(), where};
    GPUTEST_CHECK_AT(where, cuStreamSynchronize(handle()));
  }
};

namespace detail {

struct created_stream {
  static stream_view acquire(context_view context, stream_kind kind, source_line where)
  {
    context_scope const scope{context, where};
    CUstream handle{};
    GPUTEST_CHECK_AT(where, cuStreamCreate(&handle, static_cast<unsigned>(kind)));
    return {handle, context};
  }

  static void release(stream_view stream, source_line where) noexcept
  { GPUTEST_CHECK_CLEANUP_AT(where, cuStreamDestroy(stream.handle())); }
};

}  // namespace detail

/// A new stream. The default is non-blocking, so that no implicit order hides a missing one.
class stream : public detail::owner<stream_view, detail::created_stream> {
 public:
  stream() = default;
  explicit stream(context_view context, stream_kind kind = stream_kind::non_blocking,
                  source_line where = source_line::current())
      : owner{detail::created_stream::acquire(context, kind, where), where}
  {
  }
};

}  // namespace gputest
