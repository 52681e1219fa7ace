#include "access.hpp"
#include "observed.hpp"

#include <algorithm>

using namespace gputest::sim;

namespace {

CUdeviceptr fresh_device_address(std::size_t size)
{
  constexpr CUdeviceptr alignment = 512;
  static CUdeviceptr next = first_device_address;
  CUdeviceptr const address = next;
  next += ((size / alignment) + 2) * alignment;
  return address;
}

CUdeviceptr allocate(allocation::origin source, std::size_t size)
{ return add_allocation({source, current_context(), nullptr, allocate_storage(size), {}}); }

void free_device_memory(CUdeviceptr address)
{
  auto const source = look_up(state().allocations, address, CUDA_ERROR_INVALID_VALUE).source;
  require(source != allocation::origin::pinned_host && source != allocation::origin::opened);
  remove_allocation(address);
}

}  // namespace

std::unique_ptr<region> gputest::sim::allocate_storage(std::size_t size)
{
  require(size > 0);
  require(size <= device_memory, CUDA_ERROR_OUT_OF_MEMORY);
  return region::allocate(sizeof(allocation_header) + size);
}

CUdeviceptr gputest::sim::add_allocation(allocation created)
{
  CUdeviceptr const address = created.source == allocation::origin::pinned_host
                                  ? reinterpret_cast<CUdeviceptr>(created.bytes())
                                  : fresh_device_address(created.size());
  if (created.from) { created.from->used += created.size(); }
  state().allocations.emplace(address, std::move(created));
  return address;
}

void gputest::sim::remove_allocation(CUdeviceptr address)
{
  allocation const& memory = look_up(state().allocations, address, CUDA_ERROR_INVALID_VALUE);
  if (memory.from) { memory.from->used -= memory.size(); }
  forget_uploads(memory);
  auto& deliveries = state().deliveries;
  auto const lands_here = [&](delivery const& copy) {
    return reinterpret_cast<CUdeviceptr>(copy.target) - address < memory.size();
  };
  deliveries.erase(std::remove_if(deliveries.begin(), deliveries.end(), lands_here),
                   deliveries.end());
  state().allocations.erase(address);
}

CUresult cuMemAlloc(CUdeviceptr* result, std::size_t size)
{
  return entry_point({__func__, result}, [&] {
    CUdeviceptr& address = deref(result);
    address = allocate(allocation::origin::device, size);
  });
}

CUresult cuMemAllocHost(void** result, std::size_t size)
{
  return entry_point({__func__, result}, [&] {
    void*& address = deref(result);
    address = reinterpret_cast<void*>(allocate(allocation::origin::pinned_host, size));
  });
}

CUresult cuMemFree(CUdeviceptr address)
{
  return entry_point({__func__, address}, [&] {
    if (address != 0) { free_device_memory(address); }
  });
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream handle)
{
  return entry_point({__func__, address}, [&] {
    stream& queue = find_stream(handle);
    std::size_t const size = look_up(state().allocations, address, CUDA_ERROR_INVALID_VALUE).size();
    note_write(resolve(address, size), queue, enqueue(queue));
    free_device_memory(address);
  });
}

CUresult cuMemFreeHost(void* pointer)
{
  return entry_point({__func__, pointer}, [&] {
    auto const address = reinterpret_cast<CUdeviceptr>(pointer);
    require(look_up(state().allocations, address, CUDA_ERROR_INVALID_VALUE).source ==
            allocation::origin::pinned_host);
    remove_allocation(address);
  });
}

// Only the registration is simulated: copies treat the memory as pageable.
CUresult cuMemHostRegister(void* pointer, std::size_t size, unsigned /*flags*/)
{
  return entry_point({__func__, pointer}, [&] {
    require(pointer != nullptr && size > 0);
    auto const begin = reinterpret_cast<std::uintptr_t>(pointer);
    for (auto const& [other, registered] : state().registrations) {
      require(begin + size <= other || other + registered.size <= begin,
              CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
    }
    state().registrations.emplace(begin, registration{current_context(), size});
  });
}

CUresult cuMemHostUnregister(void* pointer)
{
  return entry_point({__func__, pointer}, [&] {
    require(state().registrations.erase(reinterpret_cast<std::uintptr_t>(pointer)) == 1,
            CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
  });
}
