#pragma once

#include <bitset>
#include <cstddef>
#include <string_view>

namespace gputest::audit {

/// Each has the name of the lint's check for the same fault.
enum class check {
  leaked_context,
  leaked_handle,
  leaked_ipc_handle,
  leaked_peer_access,
  leaked_pool,
  stale_error,
  unrestored_device,
  unrestored_state,
};

inline constexpr std::size_t check_count = 8;

[[nodiscard]] std::string_view name_of(check named);

/// The checks that are on: at first, all but `leaked_handle`.
class check_set {
 public:
  /// Takes names with commas between them. A `-` before one turns it off.
  /// @throws std::invalid_argument for an unknown name.
  void apply(std::string_view names);

  [[nodiscard]] bool contains(check wanted) const
  { return !off_[static_cast<std::size_t>(wanted)]; }

 private:
  std::bitset<check_count> off_{1U << static_cast<unsigned>(check::leaked_handle)};
};

}  // namespace gputest::audit
