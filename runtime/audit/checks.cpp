#include "checks.hpp"

#include <algorithm>
#include <array>
#include <sstream>
#include <stdexcept>
#include <string>

namespace gputest::audit {
namespace {

constexpr std::array<std::string_view, check_count> check_names{
    "gpu-leaked-context", "gpu-leaked-handle", "gpu-leaked-ipc-handle", "gpu-leaked-peer-access",
    "gpu-leaked-pool",    "gpu-stale-error",   "gpu-unrestored-device", "gpu-unrestored-state"};

std::size_t index_of(std::string const& name)
{
  auto const* const found = std::find(check_names.begin(), check_names.end(), name);
  if (found != check_names.end()) { return static_cast<std::size_t>(found - check_names.begin()); }
  std::string message = "there is no check '" + name + "'; the audit has";
  for (std::string_view const known : check_names) { message.append(" ").append(known); }
  throw std::invalid_argument{message};
}

}  // namespace

std::string_view name_of(check named) { return check_names[static_cast<std::size_t>(named)]; }

void check_set::apply(std::string_view names)
{
  std::string words{names};
  std::replace(words.begin(), words.end(), ',', ' ');
  std::istringstream list{words};
  for (std::string name; list >> name;) {
    bool const off = name.front() == '-';
    off_[index_of(off ? name.substr(1) : name)] = off;
  }
}

}  // namespace gputest::audit
