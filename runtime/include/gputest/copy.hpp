#pragma once

#include <gputest/buffer.hpp>

#include <cstdint>
#include <stdexcept>
#include <vector>

namespace gputest {

/// Enqueues a copy of all of `source` to the start of `target` on `stream`.
///
/// It first waits for the contexts where the two live. Waiting for the stream's own context, the
/// usual mistake, orders nothing on another one.
/// @throws std::invalid_argument if `target` is too small.
inline void copy(buffer_view target, buffer_view source, stream_view stream,
                 source_line where = source_line::current())
{
  if (target.size() < source.size()) { throw std::invalid_argument{"copy: target is too small"}; }
  synchronize(source.context(), where);
  if (target.context().handle() != source.context().handle()) {
    synchronize(target.context(), where);
  }
  context_scope const scope{stream.context(), where};
  GPUTEST_CHECK_AT(where,
                   cuMemcpyAsync(target.handle(), source.handle(), source.size(), stream.handle()));
}

/// Writes `bytes` to the start of `target`, after all work where it lives, and waits for them.
/// @throws std::invalid_argument if `target` is too small.
inline void upload(buffer_view target, std::vector<std::uint8_t> const& bytes,
                   source_line where = source_line::current())
{
  if (target.size() < bytes.size()) { throw std::invalid_argument{"upload: target is too small"}; }
  context_scope const scope{target.context(), where};
  GPUTEST_CHECK_AT(where, cuCtxSynchronize());
  GPUTEST_CHECK_AT(where, cuMemcpyHtoD(target.handle(), bytes.data(), bytes.size()));
  // A copy from pageable memory returns once it is staged, which may be before it lands.
  GPUTEST_CHECK_AT(where, cuCtxSynchronize());
}

/// The contents of `source`, after all work where it lives.
[[nodiscard]] inline std::vector<std::uint8_t> download(buffer_view source,
                                                        source_line where = source_line::current())
{
  std::vector<std::uint8_t> bytes(source.size());
  context_scope const scope{source.context(), where};
  GPUTEST_CHECK_AT(where, cuCtxSynchronize());
  GPUTEST_CHECK_AT(where, cuMemcpyDtoH(bytes.data(), source.handle(), source.size()));
  return bytes;
}

}  // namespace gputest
