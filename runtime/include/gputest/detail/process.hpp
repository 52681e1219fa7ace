#pragma once

#include <gputest/channel.hpp>
#include <gputest/detail/immovable.hpp>

#include <chrono>
#include <string>

namespace gputest::detail {

/// The GoogleTest suite under which a child process runs its role.
inline constexpr char const* child_suite = "gputest_child";

/// A fresh run of this executable that plays `role`, and the channel to it. A bare fork would not
/// do: a child forked after the driver has started cannot use the GPU.
class process : public channel, immovable {
 public:
  process(char const* role, std::chrono::milliseconds time_limit);
  ~process();

 protected:
  /// Waits for the process, and kills it at its time limit. Returns how it failed and its output;
  /// empty if it passed, or was finished before.
  [[nodiscard]] std::string finish();

 private:
  [[nodiscard]] std::string wait_for_exit(int id) const;

  std::string role_;
  std::chrono::milliseconds time_limit_;
  file_descriptor output_;
  int id_{};
};

/// Whether this process was spawned to play `role`.
[[nodiscard]] bool plays_role(char const* role) noexcept;

/// In a spawned process, the channel to its parent. From here on it dies with the parent.
[[nodiscard]] channel connect_to_parent();

}  // namespace gputest::detail
