#pragma once

#include <gputest/copy.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace gputest {
namespace detail {

[[nodiscard]] std::vector<std::uint8_t> make_pattern(std::size_t size, std::uint8_t seed);

/// Names the first byte that is not the pattern's; empty if there is none.
[[nodiscard]] std::string describe_mismatch(std::vector<std::uint8_t> const& bytes,
                                            std::uint8_t seed);

}  // namespace detail

/// Fills `target` with bytes that depend on their offset, and waits for them. Adding one to each
/// byte gives the pattern of `seed + 1`, so two seeds differ in every byte.
inline void fill_pattern(buffer_view target, std::uint8_t seed,
                         source_line where = source_line::current())
{ upload(target, detail::make_pattern(target.size(), seed), where); }

/// Names the first byte of `source` that `fill_pattern` would not have written; empty if none.
[[nodiscard]] inline std::string pattern_mismatch(buffer_view source, std::uint8_t seed,
                                                  source_line where = source_line::current())
{ return detail::describe_mismatch(download(source, where), seed); }

}  // namespace gputest
