#pragma once

#include <gputest/detail/observer.hpp>

#include "driver.hpp"

#include <array>
#include <cstring>

// The simulator's stand-in for CUPTI: entry points that take or give back something report it.
namespace gputest::sim {

/// A function's name, and as many of its leading arguments as say what it acts on.
class observed {
 public:
  template <typename... Arguments>
  observed(char const* function, Arguments... arguments) : function_{function}
  {
    static_assert(sizeof...(Arguments) * sizeof(void*) <= sizeof arguments_);
    detail::argument_layout layout;
    (std::memcpy(&arguments_[layout.next<Arguments>()], static_cast<void const*>(&arguments),
                 sizeof(Arguments)),
     ...);
  }

  void report(CUresult status) const noexcept;

 private:
  char const* function_;
  std::array<std::byte, 32> arguments_{};
};

/// Call it before other threads use the driver.
void observe(detail::observer watching);

void report_context_end(CUcontext handle);

template <typename Body>
CUresult entry_point(observed const& call, Body body) noexcept
{
  CUresult const status = entry_point(body);
  call.report(status);
  return status;
}

}  // namespace gputest::sim
