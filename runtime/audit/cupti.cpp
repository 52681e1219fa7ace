#include "cupti.hpp"

#include "cupti_abi.hpp"
#include "driver.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

namespace gputest::audit::cupti {
namespace {

/// A harmless call, which shows that callbacks come.
constexpr std::string_view probe = "cuDriverGetVersion";
constexpr std::string_view get_last_error = "cudaGetLastError";
constexpr int runtime_not_ready = 600;
/// Well above the number of functions in either API. CUPTI has no call that gives it.
constexpr std::uint32_t id_limit = 4096;

subscription subscriber;
void* handle;
enable_callback* set_enabled;
std::uint32_t get_last_error_id;
thread_local char const* running_runtime_function;
thread_local bool called_back;

/// The others return no status, or neither set the last error nor start a context.
bool is_watched_in_runtime(std::string_view name)
{
  constexpr std::array<std::string_view, 5> ignored{"cudaCreateChannelDesc", "cudaGetDevice",
                                                    "cudaGetErrorName", "cudaGetErrorString",
                                                    "cudaPeekAtLastError"};
  if (name.substr(0, 2) == "__") { return name == "__cudaLaunchKernel"; }
  return std::find(ignored.begin(), ignored.end(), name) == ignored.end();
}

void on_runtime_call(call_data const& call)
{
  running_runtime_function = call.at == site::enter ? call.function : nullptr;
  if (call.at == site::enter) { return; }
  int const status = *static_cast<int const*>(call.return_value);
  if (status == 0 || status == runtime_not_ready) { return; }
  bool const reads = plain_name(call.function) == get_last_error;
  bool const counts =
      reads ? subscriber.runtime_error_read() : subscriber.runtime_failed(call.function, status);
  // Programs call it after each launch, so it is watched only while there is an error to clear.
  if (counts) { set_enabled(reads ? 0 : 1, handle, domain::runtime, get_last_error_id); }
}

void on_driver_call(call_data const& call)
{
  if (call.at == site::enter) { return; }
  called_back = true;
  subscriber.driver.returned({call.function, call.arguments,
                              *static_cast<CUresult const*>(call.return_value), call.context,
                              running_runtime_function});
}

void dispatch(void* /*user*/, domain from, std::uint32_t /*id*/, void const* data)
{
  switch (from) {
    case domain::driver:
      on_driver_call(*static_cast<call_data const*>(data));
      break;
    case domain::runtime:
      on_runtime_call(*static_cast<call_data const*>(data));
      break;
    case domain::resource:
      subscriber.driver.context_ends(static_cast<resource_data const*>(data)->context);
      break;
  }
}

std::vector<std::string> candidates(char const* preferred)
{
  if (char const* const named = std::getenv("GPUTEST_CUPTI")) { return {named}; }
  if (preferred != nullptr) { return {preferred}; }
  std::string const file = "libcupti.so." + std::to_string(CUDA_VERSION / 1000);
  std::string const toolkit = GPUTEST_CUDA_INCLUDE_DIR "/../";
  return {file, toolkit + "lib64/" + file, toolkit + "lib/" + file,
          toolkit + "extras/CUPTI/lib64/" + file};
}

void* open_library(char const* preferred)
{
  std::string tried;
  for (std::string const& path : candidates(preferred)) {
    if (void* const library = dlopen(path.c_str(), RTLD_NOW)) { return library; }
    if (tried.empty()) { tried = dlerror(); }
  }
  throw std::runtime_error{"CUPTI was not found (" + tried + "); name its file in GPUTEST_CUPTI"};
}

template <typename Function>
Function* find(void* library, char const* name)
{
  void* const function = dlsym(library, name);
  if (function == nullptr) { throw std::runtime_error{dlerror()}; }
  return reinterpret_cast<Function*>(function);
}

void require(result status, char const* function)
{
  if (status == multiple_subscribers) {
    throw std::runtime_error{
        "CUPTI serves one tool at a time, and a profiler, debugger or compute-sanitizer has it"};
  }
  if (status != success) {
    throw std::runtime_error{function + (" failed with CUPTI error " + std::to_string(status))};
  }
}

}  // namespace

void attach(char const* preferred, subscription const& to,
            std::function<bool(std::string_view)> const& wanted)
{
  void* const library = open_library(preferred);
  auto* const name_of = find<get_callback_name>(library, "cuptiGetCallbackName");
  set_enabled = find<enable_callback>(library, "cuptiEnableCallback");
  subscriber = to;
  require(find<subscribe>(library, "cuptiSubscribe")(&handle, dispatch, nullptr), "cuptiSubscribe");
  auto const enable = [&](domain from, std::uint32_t id) {
    require(set_enabled(1, handle, from, id), "cuptiEnableCallback");
  };
  enable(domain::resource, context_destroy_starting);
  for (std::uint32_t id = 1; id < id_limit; ++id) {
    char const* name{};
    if (name_of(domain::driver, id, &name) == success && (name == probe || wanted(name))) {
      enable(domain::driver, id);
    }
    if (name_of(domain::runtime, id, &name) != success) { continue; }
    if (plain_name(name) == get_last_error) {
      get_last_error_id = id;
    } else if (is_watched_in_runtime(plain_name(name))) {
      enable(domain::runtime, id);
    }
  }
}

bool is_attached()
{
  // Until the driver starts there are no callbacks, and nothing can leak.
  CUcontext current{};
  if (GPUTEST_DRIVER(cuCtxGetCurrent, &current) == CUDA_ERROR_NOT_INITIALIZED) { return true; }
  called_back = false;
  int version{};
  GPUTEST_DRIVER(cuDriverGetVersion, &version);
  return called_back;
}

}  // namespace gputest::audit::cupti
