#pragma once

namespace gputest::detail {

/// Base of the scope guards, whose effects must end in the order of their scopes.
class immovable {
 public:
  immovable(immovable const&) = delete;
  immovable& operator=(immovable const&) = delete;

 protected:
  immovable() = default;
  ~immovable() = default;
};

}  // namespace gputest::detail
