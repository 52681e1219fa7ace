#include "access.hpp"
#include "observed.hpp"

#include <algorithm>

using namespace gputest::sim;

namespace {

/// As measured on an H100: a cap is rounded up to 32 MiB, and no cap means the device's memory.
std::size_t capacity_for(std::size_t cap)
{
  constexpr std::size_t granule = std::size_t{32} << 20;
  if (cap == 0) { return device_memory; }
  return (std::min(cap, device_memory) + granule - 1) / granule * granule;
}

/// As measured on an H100: twice the capacity.
std::unique_ptr<region> reserve_for(std::size_t capacity) { return region::reserve(2 * capacity); }

CUdevice device_at(CUmemLocation location)
{
  require(location.type == CU_MEM_LOCATION_TYPE_DEVICE, CUDA_ERROR_NOT_SUPPORTED);
  find_device(location.id);
  return location.id;
}

CUdevice device_for(CUmemPoolProps const& props)
{
  CUdevice const device = device_at(props.location);
  require(props.allocType == CU_MEM_ALLOCATION_TYPE_PINNED && is_capable(device),
          CUDA_ERROR_NOT_SUPPORTED);
  return device;
}

void set_access(std::shared_ptr<pool> const& target, CUmemAccessDesc const& access)
{
  CUdevice const accessor = device_at(access.location);
  if (access.flags == CU_MEM_ACCESS_FLAGS_PROT_NONE) {
    require(accessor != target->device, CUDA_ERROR_INVALID_DEVICE);
    target->grants.erase(accessor);
    return;
  }
  if (accessor == target->device) { return; }
  require(are_peers(accessor, target->device), CUDA_ERROR_INVALID_DEVICE);
  target->grants.insert(accessor);
  for (auto& [address, memory] : state().allocations) {
    if (memory.from == target && memory.is_import()) {
      memory.import_done = enqueue(find_context(memory.context).imports);
    }
  }
}

/// Pool memory lives on the pool's device, whichever stream allocates it.
CUcontext resident_context(pool const& from, stream const& queue)
{
  return find_context(queue.context).device == from.device ? queue.context
                                                           : find_device(from.device).primary;
}

void allocate_from(std::shared_ptr<pool> const& from, std::size_t size, stream& queue,
                   CUdeviceptr& address)
{
  require(from->source != pool::origin::imported);
  require(size <= from->capacity - from->used, CUDA_ERROR_OUT_OF_MEMORY);
  auto storage = allocate_storage(size);
  stamp const operation = enqueue(queue);
  address = add_allocation(
      {allocation::origin::pool, resident_context(*from, queue), from, std::move(storage), {}});
  // The memory is not there until the stream reaches the allocation, just as written data is not.
  note_write(resolve(address, size), queue, operation);
}

CUmemoryPool default_pool(CUdevice ordinal)
{
  require(is_capable(ordinal), CUDA_ERROR_NOT_SUPPORTED);
  CUmemoryPool& handle = find_device(ordinal).default_pool;
  if (handle == nullptr) {
    handle = add_pool({pool::origin::device_default,
                       ordinal,
                       false,
                       device_memory,
                       0,
                       {},
                       reserve_for(device_memory)});
  }
  return handle;
}

CUmemoryPool current_pool(CUdevice ordinal)
{
  auto* const chosen = find_device(ordinal).chosen_pool;
  return state().pools.count(chosen) != 0 ? chosen : default_pool(ordinal);
}

cuuint64_t& attribute_of(CUmemoryPool handle, CUmemPool_attribute attribute)
{
  require(attribute == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, CUDA_ERROR_NOT_SUPPORTED);
  return find_pool(handle)->release_threshold;
}

}  // namespace

std::shared_ptr<pool> const& gputest::sim::find_pool(CUmemoryPool handle)
{ return look_up(state().pools, handle, CUDA_ERROR_INVALID_VALUE); }

CUmemoryPool gputest::sim::add_pool(pool created)
{
  auto* const handle = fresh_handle<CUmemoryPool>();
  state().pools.emplace(handle, std::make_shared<pool>(std::move(created)));
  return handle;
}

CUresult cuMemPoolCreate(CUmemoryPool* result, CUmemPoolProps const* props)
{
  return entry_point({__func__, result}, [&] {
    CUmemoryPool& handle = deref(result);
    CUdevice const device = device_for(deref(props));
    bool const exportable = (props->handleTypes & CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR) != 0;
    std::size_t const capacity = capacity_for(props->maxSize);
    handle = add_pool(
        {pool::origin::created, device, exportable, capacity, 0, {}, reserve_for(capacity)});
    if (props->maxSize == 0) { ++state().history.uncapped_pools; }
  });
}

CUresult cuDeviceGetDefaultMemPool(CUmemoryPool* result, CUdevice ordinal)
{
  return entry_point({__func__, result, ordinal}, [&] { deref(result) = default_pool(ordinal); });
}

CUresult cuDeviceGetMemPool(CUmemoryPool* result, CUdevice ordinal)
{
  return entry_point({__func__, result, ordinal}, [&] { deref(result) = current_pool(ordinal); });
}

CUresult cuDeviceSetMemPool(CUdevice ordinal, CUmemoryPool handle)
{
  return entry_point({__func__, ordinal, handle}, [&] {
    pool const& chosen = *find_pool(handle);
    require(chosen.device == ordinal && chosen.source != pool::origin::imported);
    find_device(ordinal).chosen_pool = handle;
  });
}

CUresult cuMemPoolSetAttribute(CUmemoryPool handle, CUmemPool_attribute attribute, void* value)
{
  return entry_point({__func__, handle, attribute, value}, [&] {
    attribute_of(handle, attribute) = deref(static_cast<cuuint64_t*>(value));
  });
}

CUresult cuMemPoolGetAttribute(CUmemoryPool handle, CUmemPool_attribute attribute, void* value)
{
  return entry_point(
      [&] { deref(static_cast<cuuint64_t*>(value)) = attribute_of(handle, attribute); });
}

CUresult cuMemPoolDestroy(CUmemoryPool handle)
{
  return entry_point({__func__, handle}, [&] {
    require(find_pool(handle)->source != pool::origin::device_default);
    state().pools.erase(handle);  // Its live allocations keep it, and its address space.
  });
}

CUresult cuMemPoolSetAccess(CUmemoryPool handle, CUmemAccessDesc const* accesses, std::size_t count)
{
  return entry_point({__func__, handle, accesses, count}, [&] {
    require(accesses != nullptr);
    for (std::size_t index = 0; index < count; ++index) {
      set_access(find_pool(handle), accesses[index]);
    }
  });
}

CUresult cuMemPoolGetAccess(CUmemAccess_flags* result, CUmemoryPool handle, CUmemLocation* location)
{
  return entry_point([&] {
    deref(result) = find_pool(handle)->admits(device_at(deref(location)))
                        ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE
                        : CU_MEM_ACCESS_FLAGS_PROT_NONE;
  });
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr* result, std::size_t size, CUmemoryPool handle,
                                 CUstream stream_handle)
{
  return entry_point({__func__, result}, [&] {
    allocate_from(find_pool(handle), size, find_stream(stream_handle), deref(result));
  });
}

CUresult cuMemAllocAsync(CUdeviceptr* result, std::size_t size, CUstream stream_handle)
{
  return entry_point({__func__, result}, [&] {
    stream& queue = find_stream(stream_handle);
    allocate_from(find_pool(current_pool(find_context(queue.context).device)), size, queue,
                  deref(result));
  });
}

// Of graphs, only the address space of their pool is simulated. They cannot be launched.

CUresult cuGraphCreate(CUgraph* result, unsigned /*flags*/)
{
  return entry_point([&] {
    deref(result) = fresh_handle<CUgraph>();
    state().graphs.insert(*result);
  });
}

CUresult cuGraphDestroy(CUgraph graph)
{
  return entry_point([&] { require(state().graphs.erase(graph) == 1); });
}

CUresult cuGraphAddMemAllocNode(CUgraphNode* result, CUgraph graph,
                                CUgraphNode const* /*dependencies*/, std::size_t /*count*/,
                                CUDA_MEM_ALLOC_NODE_PARAMS* params)
{
  return entry_point([&] {
    require(state().graphs.count(graph) == 1);
    device& owner = find_device(device_for(deref(params).poolProps));
    if (!owner.graph_pool) { owner.graph_pool = reserve_for(device_memory); }
    deref(result) = fresh_handle<CUgraphNode>();
  });
}
