#include "driver.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

using namespace gputest::sim;

namespace {

std::size_t configured_device_count()
{
  constexpr long most = 64;
  char const* const setting = std::getenv("GPUTEST_SIM_DEVICES");
  if (setting == nullptr) { return capable_devices + 1; }
  return static_cast<std::size_t>(std::clamp(std::strtol(setting, nullptr, 10), 0L, most));
}

int attribute_value(CUdevice_attribute attribute, CUdevice device)
{
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_IPC_EVENT_SUPPORTED:
      return is_capable(device) ? 1 : 0;
    case CU_DEVICE_ATTRIBUTE_MEMPOOL_SUPPORTED_HANDLE_TYPES:
      return is_capable(device) ? CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR : 0;
    // Not simulated, so tests that need them skip.
    case CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS:
    case CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED:
      return 0;
    default:
      throw refusal{CUDA_ERROR_NOT_SUPPORTED};
  }
}

}  // namespace

device& gputest::sim::find_device(CUdevice ordinal)
{
  auto const index = static_cast<std::size_t>(ordinal);
  require(index < state().devices.size(), CUDA_ERROR_INVALID_DEVICE);
  return state().devices[index];
}

bool gputest::sim::is_capable(CUdevice ordinal)
{
  find_device(ordinal);
  return ordinal < capable_devices;
}

bool gputest::sim::are_peers(CUdevice accessor, CUdevice owner)
{
  bool const accessor_capable = is_capable(accessor);
  return is_capable(owner) && accessor_capable && accessor != owner;
}

CUresult cuInit(unsigned flags)
{
  std::scoped_lock const lock{state_mutex()};
  if (flags != 0) { return CUDA_ERROR_INVALID_VALUE; }
  if (!state().initialised) { state().devices.resize(configured_device_count()); }
  state().initialised = !state().devices.empty();
  return state().initialised ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult cuDriverGetVersion(int* version)
{
  // This one works before cuInit.
  if (version == nullptr) { return CUDA_ERROR_INVALID_VALUE; }
  *version = CUDA_VERSION;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int* count)
{
  return entry_point([&] { deref(count) = static_cast<int>(state().devices.size()); });
}

CUresult cuDeviceGet(CUdevice* device, int ordinal)
{
  return entry_point([&] {
    find_device(ordinal);
    deref(device) = ordinal;
  });
}

CUresult cuDeviceGetName(char* name, int size, CUdevice device)
{
  return entry_point([&] {
    find_device(device);
    require(name != nullptr && size > 0);
    std::snprintf(name, static_cast<std::size_t>(size), "gputest simulator %d", device);
  });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device)
{
  return entry_point([&] { deref(value) = attribute_value(attribute, device); });
}

CUresult cuDeviceCanAccessPeer(int* capable, CUdevice accessor, CUdevice owner)
{
  return entry_point([&] { deref(capable) = are_peers(accessor, owner) ? 1 : 0; });
}

CUresult cuGetErrorName(CUresult status, char const** name)
{
#define GPUTEST_NAMED(status) \
  {                           \
    status, #status           \
  }
  static std::map<CUresult, char const*> const names{
      GPUTEST_NAMED(CUDA_SUCCESS),
      GPUTEST_NAMED(CUDA_ERROR_CONTEXT_IS_DESTROYED),
      GPUTEST_NAMED(CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED),
      GPUTEST_NAMED(CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED),
      GPUTEST_NAMED(CUDA_ERROR_ILLEGAL_ADDRESS),
      GPUTEST_NAMED(CUDA_ERROR_ILLEGAL_STATE),
      GPUTEST_NAMED(CUDA_ERROR_INVALID_CONTEXT),
      GPUTEST_NAMED(CUDA_ERROR_INVALID_DEVICE),
      GPUTEST_NAMED(CUDA_ERROR_INVALID_HANDLE),
      GPUTEST_NAMED(CUDA_ERROR_INVALID_VALUE),
      GPUTEST_NAMED(CUDA_ERROR_NO_DEVICE),
      GPUTEST_NAMED(CUDA_ERROR_NOT_FOUND),
      GPUTEST_NAMED(CUDA_ERROR_NOT_INITIALIZED),
      GPUTEST_NAMED(CUDA_ERROR_NOT_SUPPORTED),
      GPUTEST_NAMED(CUDA_ERROR_OPERATING_SYSTEM),
      GPUTEST_NAMED(CUDA_ERROR_OUT_OF_MEMORY),
      GPUTEST_NAMED(CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED),
      GPUTEST_NAMED(CUDA_ERROR_PEER_ACCESS_NOT_ENABLED),
      GPUTEST_NAMED(CUDA_ERROR_PEER_ACCESS_UNSUPPORTED),
      GPUTEST_NAMED(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED),
  };
#undef GPUTEST_NAMED
  auto const found = names.find(status);
  if (name == nullptr || found == names.end()) { return CUDA_ERROR_INVALID_VALUE; }
  *name = found->second;
  return CUDA_SUCCESS;
}
