#include <gputest/detail/boundary.hpp>
#include <gputest/error.hpp>

#include <array>
#include <cstdio>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

namespace gputest {
namespace {

std::array<char, 96> name_of(CUresult status) noexcept
{
  char const* known = nullptr;
  // With no driver, there is none to ask for the name.
  if (status == CUDA_ERROR_STUB_LIBRARY) {
    known = "CUDA_ERROR_STUB_LIBRARY (no driver is installed, or it lacks this function)";
  }
  std::array<char, 96> name{};
  if (known != nullptr || cuGetErrorName(status, &known) == CUDA_SUCCESS) {
    std::snprintf(name.data(), name.size(), "%s", known);
  } else {
    std::snprintf(name.data(), name.size(), "CUDA error %d", status);
  }
  return name;
}

std::string describe(char const* name, call_site site)
{
  return std::string{site.file} + ':' + std::to_string(site.line) + ": " + site.call +
         " failed with " + name;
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

error::error(CUresult status, call_site site) : error{status, name_of(status).data(), site} {}

error::error(int status, char const* name, call_site site)
    : std::runtime_error{describe(name, site)}, status_{static_cast<CUresult>(status)}, site_{site}
{
}

void detail::report_failed_cleanup(CUresult status, call_site site) noexcept
{ report_failed_cleanup(status, name_of(status).data(), site); }

void detail::report_failed_cleanup(int status, char const* name, call_site site) noexcept
{
  // The driver or the runtime is unloading at exit, and has released everything itself.
  if (status == CUDA_ERROR_DEINITIALIZED) { return; }
  try {
    std::string message = "failed cleanup: " + describe(name, site);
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
