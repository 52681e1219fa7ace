#include <gputest/detail/audit.hpp>
#include <gputest/error.hpp>

#include <cstdio>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

namespace gputest {
namespace {

std::string name_of(CUresult status)
{
  // With no driver, there is none to ask for the name.
  if (status == CUDA_ERROR_STUB_LIBRARY) {
    return "CUDA_ERROR_STUB_LIBRARY (no driver is installed, or it lacks this function)";
  }
  char const* name = nullptr;
  if (cuGetErrorName(status, &name) == CUDA_SUCCESS) { return name; }
  return "CUDA error " + std::to_string(status);
}

std::string describe(CUresult status, call_site site)
{
  return std::string{site.file} + ':' + std::to_string(site.line) + ": " + site.call +
         " failed with " + name_of(status);
}

struct cleanup_log {
  std::mutex mutex;
  std::vector<std::string> failures;
};

cleanup_log& failed_cleanups()
{
  // Never destroyed: owners with static storage may report after it would have been.
  static auto* const log = new cleanup_log;
  return *log;
}

}  // namespace

error::error(CUresult status, call_site site)
    : std::runtime_error{describe(status, site)}, status_{status}, site_{site}
{
}

void detail::report_failed_cleanup(CUresult status, call_site site) noexcept
{
  // The driver is unloading at exit, and has released everything itself.
  if (status == CUDA_ERROR_DEINITIALIZED) { return; }
  try {
    std::string message = "failed cleanup: " + describe(status, site);
    std::fprintf(stderr, "gputest: %s\n", message.c_str());
    std::scoped_lock const lock{failed_cleanups().mutex};
    failed_cleanups().failures.push_back(std::move(message));
  } catch (...) {
    std::fprintf(stderr, "gputest: failed cleanup: %s\n", site.call);
  }
}

std::vector<std::string> detail::take_failed_cleanups()
{
  std::scoped_lock const lock{failed_cleanups().mutex};
  return std::exchange(failed_cleanups().failures, {});
}

}  // namespace gputest
