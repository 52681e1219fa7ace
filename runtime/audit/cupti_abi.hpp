#pragma once

#include <cuda.h>

#include <cstdint>

// The little that the audit uses of cupti_callbacks.h, so that it builds from cuda.h alone. A test
// plays callbacks that are built from the real header.
namespace gputest::audit::cupti {

using result = int;
inline constexpr result success = 0;
inline constexpr result multiple_subscribers = 39;

enum class domain : int { driver = 1, runtime = 2, resource = 3 };
enum class site : int { enter = 0, exit = 1 };
inline constexpr std::uint32_t context_destroy_starting = 2;

/// The head of `CUpti_CallbackData`.
struct call_data {
  site at;
  char const* function;
  void const* arguments;
  void* return_value;
  char const* symbol;
  CUcontext context;
};

/// The head of `CUpti_ResourceData`.
struct resource_data {
  CUcontext context;
};

using callback = void(void* user, domain from, std::uint32_t id, void const* data);
using subscribe = result(void** subscriber, callback* function, void* user);
using enable_callback = result(std::uint32_t enable, void* subscriber, domain from,
                               std::uint32_t id);
using get_callback_name = result(domain from, std::uint32_t id, char const** name);

}  // namespace gputest::audit::cupti
