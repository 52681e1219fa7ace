#pragma once

#include "leftover.hpp"

#include <cuda.h>

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

namespace gputest::audit {

/// In the order in which they are undone: an open capture makes other calls fail.
enum class resource {
  capture,
  context,
  primary_reference,
  peer_link,
  pool,
  memory,
  stream,
  event,
  registration,
  last_error,
  current_pool,
  pool_grant,
  pool_attribute,
};

/// Names a resource by its kind, its handle and, if that is not enough, a second number.
using key = std::tuple<resource, std::uint64_t, std::uint64_t>;

template <typename Handle, typename Part = int>
[[nodiscard]] key key_of(resource kind, Handle handle, Part part = 0)
{
  auto const number = [](auto value) {
    if constexpr (std::is_pointer_v<decltype(value)>) {
      return reinterpret_cast<std::uint64_t>(value);
    } else {
      return static_cast<std::uint64_t>(value);
    }
  };
  return {kind, number(handle), number(part)};
}

/// Who answers for a holding.
enum class holder { test, suite, library };

struct holding {
  leftover left;
  holder by;
  std::set<CUcontext> ends_with;
  unsigned test{};  ///< The number of the test that it was taken in or after.
};

/// What the process holds, and which of it the running test has taken.
class ledger {
 public:
  void begin_test();

  void acquire(key name, holding taken);

  /// Ends the latest holding of that name, if there is one.
  void release(key name);

  void end_context(CUcontext context);

  [[nodiscard]] bool holds(key name) const { return held_.count(name) != 0; }

  /// Records a setting's new value. It is held while it differs both from its default and from
  /// what the test found, which `restore` is then given.
  void set(key name, std::uint64_t value, std::uint64_t by_default, holding changed,
           std::function<void(std::uint64_t)> const& restore);

  /// Settings of this kind that have this value fall back to their defaults.
  void unset(resource kind, std::uint64_t value);

  /// What was taken since the test began and is still held.
  [[nodiscard]] std::vector<holding> taken_in_test() const;

  /// Whether the suite or a library took this since the test began.
  [[nodiscard]] bool newly_kept(key name) const;

 private:
  [[nodiscard]] bool is_first_use(leftover const& left);
  std::multimap<key, holding>::iterator end(std::multimap<key, holding>::iterator entry);

  unsigned test_{};
  std::multimap<key, holding> held_;
  std::multiset<key> borrowed_;  ///< What the test found held and ended, and so may take again.
  std::map<key, std::uint64_t> settings_;
  std::map<key, std::uint64_t> settings_found_;
  std::map<std::string, unsigned> first_uses_;
};

}  // namespace gputest::audit
