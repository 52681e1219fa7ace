#pragma once

#include <cuda.h>

#include <string>
#include <vector>

namespace gputest::detail {

/// This thread's context stack, bottom first.
[[nodiscard]] std::vector<CUcontext> context_stack();

/// Puts the context stack back to `expected`, and describes the difference; empty if there is none.
[[nodiscard]] std::string repair_context_stack(std::vector<CUcontext> const& expected);

/// The cleanups that failed since the last call.
[[nodiscard]] std::vector<std::string> take_failed_cleanups();

}  // namespace gputest::detail
