#pragma once

#include <gputest/source_line.hpp>

#include <cuda.h>

#include <stdexcept>

namespace gputest {

/// A call as it was written. The strings are literals.
struct call_site {
  char const* call;
  char const* file;
  int line;
};

/// A failed CUDA call. `what()` holds the call, its place and CUDA's name for the failure.
class error : public std::runtime_error {
 public:
  error(CUresult status, call_site site);
  error(int status, char const* name, call_site site);

  /// For a call of the runtime, the number of its `cudaError_t`.
  [[nodiscard]] CUresult status() const noexcept { return status_; }
  [[nodiscard]] call_site site() const noexcept { return site_; }

 private:
  CUresult status_;
  call_site site_;
};

namespace detail {

/// Prints the failure, and keeps it for the fixture or listener to fail the running test with.
void report_failed_cleanup(CUresult status, call_site site) noexcept;
void report_failed_cleanup(int status, char const* name, call_site site) noexcept;

/// `cudaGetLastError`, declared here so that only a program which checks runtime calls needs the
/// runtime's headers and library.
int take_last_error() __asm__("cudaGetLastError");

inline void check(CUresult status, call_site site)
{
  if (status != CUDA_SUCCESS) { throw error{status, site}; }
}

inline void check_cleanup(CUresult status, call_site site) noexcept
{
  if (status != CUDA_SUCCESS) { report_failed_cleanup(status, site); }
}

/// For `cudaError_t`. The error is reported here, so it is not left for the next call to find.
template <typename Status, typename = decltype(cudaGetErrorName(Status{}))>
void check(Status status, call_site site)
{
  if (status == Status{}) { return; }
  take_last_error();
  throw error{status, cudaGetErrorName(status), site};
}

template <typename Status, typename = decltype(cudaGetErrorName(Status{}))>
void check_cleanup(Status status, call_site site) noexcept
{
  if (status == Status{}) { return; }
  take_last_error();
  report_failed_cleanup(status, cudaGetErrorName(status), site);
}

}  // namespace detail
}  // namespace gputest

/// Throws `gputest::error` unless the call, of the driver or the runtime, succeeds.
#define GPUTEST_CHECK(call) ::gputest::detail::check((call), {#call, __FILE__, __LINE__})

/// For destructors: a failure is printed and fails the running test, but never throws.
#define GPUTEST_CHECK_CLEANUP(call) \
  ::gputest::detail::check_cleanup((call), {#call, __FILE__, __LINE__})

/// The same two, for a helper that reports at its caller's `source_line`.
#define GPUTEST_CHECK_AT(where, call) \
  ::gputest::detail::check((call), {#call, (where).file, (where).line})
#define GPUTEST_CHECK_CLEANUP_AT(where, call) \
  ::gputest::detail::check_cleanup((call), {#call, (where).file, (where).line})
