#pragma once

#include <cerrno>
#include <system_error>

namespace gputest::detail {

/// Returns the result of a system call, or throws `errno` if it is negative.
template <typename Result>
Result checked(Result result, char const* call)
{
  if (result < 0) { throw std::system_error{errno, std::generic_category(), call}; }
  return result;
}

}  // namespace gputest::detail
