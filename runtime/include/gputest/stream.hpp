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
  void synchronize() const
  {
    context_scope const scope{context()};
    GPUTEST_CHECK(cuStreamSynchronize(handle()));
  }
};

namespace detail {

struct created_stream {
  static stream_view acquire(context_view context, stream_kind kind)
  {
    context_scope const scope{context};
    CUstream handle{};
    GPUTEST_CHECK(cuStreamCreate(&handle, static_cast<unsigned>(kind)));
    return {handle, context};
  }

  static void release(stream_view stream) noexcept
  { GPUTEST_CHECK_CLEANUP(cuStreamDestroy(stream.handle())); }
};

}  // namespace detail

/// A new stream. The default is non-blocking, so that no implicit order hides a missing one.
class stream : public detail::owner<stream_view, detail::created_stream> {
 public:
  stream() = default;
  explicit stream(context_view context, stream_kind kind = stream_kind::non_blocking)
      : owner{detail::created_stream::acquire(context, kind)}
  {
  }
};

}  // namespace gputest
