#pragma once

#include <cuda.h>

#include <stdexcept>

namespace gputest {

/// A driver call as it was written. The strings are literals.
struct call_site {
  char const* call;
  char const* file;
  int line;
};

/// A failed driver call. `what()` holds the call, its place and CUDA's name for the failure.
class error : public std::runtime_error {
 public:
  error(CUresult status, call_site site);

  [[nodiscard]] CUresult status() const noexcept { return status_; }
  [[nodiscard]] call_site site() const noexcept { return site_; }

 private:
  CUresult status_;
  call_site site_;
};

namespace detail {

/// Prints the failure, and keeps it for the fixture or listener to fail the running test with.
void report_failed_cleanup(CUresult status, call_site site) noexcept;

inline void check(CUresult status, call_site site)
{
  if (status != CUDA_SUCCESS) { throw error{status, site}; }
}

inline void check_cleanup(CUresult status, call_site site) noexcept
{
  if (status != CUDA_SUCCESS) { report_failed_cleanup(status, site); }
}

}  // namespace detail
}  // namespace gputest

/// Throws `gputest::error` unless the driver call succeeds.
#define GPUTEST_CHECK(call) ::gputest::detail::check((call), {#call, __FILE__, __LINE__})

/// For destructors: a failure is printed and fails the running test, but never throws.
#define GPUTEST_CHECK_CLEANUP(call) \
  ::gputest::detail::check_cleanup((call), {#call, __FILE__, __LINE__})
