#pragma once

namespace gputest {

/// Where a call was written. Each function that can fail takes one last, by default its caller's,
/// and names it in the failure. A helper of your own can do the same, and pass it on.
struct source_line {
  char const* file;
  int line;

  [[nodiscard]] static constexpr source_line current(char const* file = __builtin_FILE(),
                                                     int line = __builtin_LINE()) noexcept
  { return {file, line}; }
};

}  // namespace gputest
