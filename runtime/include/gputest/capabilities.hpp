#pragma once

#include <gputest/memory_pool.hpp>

#include <cstdint>

namespace gputest {

/// What a device supports.
struct capabilities {
  bool memory_pools{};
  bool managed_pools{};
  bool ipc{};       ///< Export of buffers and events.
  bool pool_ipc{};  ///< Export of pools as file descriptors.
  bool virtual_memory{};
  std::uint64_t peers{};  ///< Bit n: peer access to device n can be enabled.

  [[nodiscard]] bool can_access(device_id owner) const noexcept
  { return owner.value() >= 0 && owner.value() < 64 && ((peers >> owner.value()) & 1U) != 0; }
};

/// The number of devices: 0 if there is no driver.
/// @throws error if a driver is installed but broken, which should not pass for a skip.
[[nodiscard]] inline int device_count(source_line where = source_line::current())
{
  CUresult const status = cuInit(0);
  if (status == CUDA_ERROR_STUB_LIBRARY || status == CUDA_ERROR_NO_DEVICE) { return 0; }
  detail::check(status, {"cuInit(0)", where.file, where.line});
  int count = 0;
  GPUTEST_CHECK_AT(where, cuDeviceGetCount(&count));
  return count;
}

namespace detail {

inline int attribute(CUdevice_attribute name, device_id device, source_line where)
{
  int value = 0;
  GPUTEST_CHECK_AT(where, cuDeviceGetAttribute(&value, name, device.value()));
  return value;
}

inline bool can_access_peer(device_id accessor, device_id owner, source_line where)
{
  if (accessor == owner) { return false; }
  int capable = 0;
  GPUTEST_CHECK_AT(where, cuDeviceCanAccessPeer(&capable, accessor.value(), owner.value()));
  return capable != 0;
}

}  // namespace detail

/// What `device` supports: nothing, if it does not exist. Creates no context.
[[nodiscard]] inline capabilities query_capabilities(device_id device,
                                                     source_line where = source_line::current())
{
  int const count = device_count(where);
  capabilities result;
  if (device.value() < 0 || device.value() >= count) { return result; }

  auto const has = [device, where](CUdevice_attribute name) {
    return detail::attribute(name, device, where) != 0;
  };
  constexpr int first_with_managed_pools = 13000;
  int version = 0;
  GPUTEST_CHECK_AT(where, cuDriverGetVersion(&version));
  result.memory_pools = has(CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED);
  result.managed_pools = result.memory_pools && version >= first_with_managed_pools &&
                         has(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS);
  result.ipc = has(CU_DEVICE_ATTRIBUTE_IPC_EVENT_SUPPORTED);
  result.pool_ipc =
      (detail::attribute(CU_DEVICE_ATTRIBUTE_MEMPOOL_SUPPORTED_HANDLE_TYPES, device, where) &
       CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR) != 0;
  result.virtual_memory = has(CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED);
  for (int peer = 0; peer < count && peer < 64; ++peer) {
    if (detail::can_access_peer(device, device_id{peer}, where)) {
      result.peers |= std::uint64_t{1} << peer;
    }
  }
  return result;
}

/// Whether graphs can allocate on the device of `context`. The driver's pool for graphs takes no
/// cap, so its first use fails where address space is short, however much memory is free.
[[nodiscard]] inline bool graph_pool_fits(context_view context,
                                          source_line where = source_line::current())
{
  context_scope const scope{context, where};
  CUDA_MEM_ALLOC_NODE_PARAMS allocation{};
  allocation.poolProps.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
  allocation.poolProps.location = detail::location_of(context.device());
  allocation.bytesize = 1;
  CUgraph graph{};
  CUgraphNode node{};
  GPUTEST_CHECK_AT(where, cuGraphCreate(&graph, 0));
  CUresult const status = cuGraphAddMemAllocNode(&node, graph, nullptr, 0, &allocation);
  GPUTEST_CHECK_CLEANUP_AT(where, cuGraphDestroy(graph));
  if (status == CUDA_ERROR_OUT_OF_MEMORY) { return false; }
  detail::check(status, {"cuGraphAddMemAllocNode", where.file, where.line});
  return true;
}

}  // namespace gputest
