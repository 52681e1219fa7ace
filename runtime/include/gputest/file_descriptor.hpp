#pragma once

#include <gputest/detail/owner.hpp>

namespace gputest {
namespace detail {

class descriptor_view {
 public:
  descriptor_view() = default;
  explicit descriptor_view(int number) noexcept : number_{number} {}

  [[nodiscard]] int get() const noexcept { return number_; }

 private:
  int number_{-1};
};

struct open_descriptor {
  static void release(descriptor_view descriptor, source_line where) noexcept;
};

}  // namespace detail

/// Takes over an open file descriptor, and closes it.
class file_descriptor : public detail::owner<detail::descriptor_view, detail::open_descriptor> {
 public:
  file_descriptor() = default;
  explicit file_descriptor(int number) noexcept : owner{detail::descriptor_view{number}, {}} {}
};

}  // namespace gputest
