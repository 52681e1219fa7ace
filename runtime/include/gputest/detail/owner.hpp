#pragma once

#include <gputest/source_line.hpp>

namespace gputest::detail {

/// A `View` that owns what it names, and ends it with `Release::release(view, where)`.
///
/// Deriving from the view gives each owner its accessors and its conversion to the view. An owner
/// that was default-constructed or moved from is an empty view and releases nothing.
template <typename View, typename Release>
class owner : public View {
 public:
  owner() = default;
  owner(owner const&) = delete;
  owner& operator=(owner const&) = delete;

  owner(owner&& other) noexcept { take(other); }

  owner& operator=(owner&& other) noexcept
  {
    if (this != &other) {
      reset();
      take(other);
    }
    return *this;
  }

  ~owner() { reset(); }

  /// Releases the resource now, leaving an empty view.
  void reset() noexcept
  {
    if (owns_) { Release::release(view(), where_); }
    forget();
  }

 protected:
  owner(View acquired, source_line where) noexcept : View{acquired}, owns_{true}, where_{where} {}

 private:
  View& view() noexcept { return *this; }

  void forget() noexcept
  {
    view() = View{};
    owns_ = false;
  }

  void take(owner& other) noexcept
  {
    view() = other.view();
    owns_ = other.owns_;
    where_ = other.where_;
    other.forget();
  }

  bool owns_{false};
  source_line where_{};
};

}  // namespace gputest::detail
