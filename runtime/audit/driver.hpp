#pragma once

#include <cuda.h>
#include <dlfcn.h>

#include <string_view>

// The audit does not link the driver: a program must start without one, to list its tests.
namespace gputest::audit {

/// The handle of `libcuda.so.1`, or null if there is none.
inline void* driver_library()
{
  static void* const library = dlopen("libcuda.so.1", RTLD_NOW);
  return library;
}

/// A function's name as programs spell it, with no suffix for a version or a default stream.
[[nodiscard]] inline std::string_view plain_name(std::string_view function)
{ return function.substr(0, function.find('_', function.find_first_not_of('_'))); }

template <typename Function, typename... Arguments>
CUresult call_driver(char const* name, Arguments... arguments)
{
  auto* const function = reinterpret_cast<Function*>(dlsym(driver_library(), name));
  return function != nullptr ? function(arguments...) : CUDA_ERROR_NOT_SUPPORTED;
}

}  // namespace gputest::audit

#define GPUTEST_QUOTE(name) #name

/// Calls the version of `function` that cuda.h gives its name to.
#define GPUTEST_DRIVER(function, ...) \
  ::gputest::audit::call_driver<decltype(function)>(GPUTEST_QUOTE(function), __VA_ARGS__)
