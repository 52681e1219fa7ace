#pragma once

#include "leftover.hpp"

#include <string>
#include <vector>

namespace gputest::audit {

/// A line for each leftover. Those that one call made again and again share a line.
[[nodiscard]] std::string describe(std::vector<leftover> const& leftovers);

}  // namespace gputest::audit
