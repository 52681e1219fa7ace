#include "driver.hpp"
#include "observed.hpp"

#include <unistd.h>

#include <cstring>

using namespace gputest::sim;

namespace {

/// The contents of the file that stands for an exported pool. Grants are not among them.
struct exported_pool {
  std::uint64_t magic;
  CUdevice device;
};

constexpr std::uint64_t pool_magic = 0x6770'7574'6573'7450;

template <typename Handle>
Handle to_handle(region& shared)
{
  region_name const name = shared.share();
  Handle handle{};
  static_assert(sizeof name <= sizeof handle.reserved);
  std::memcpy(handle.reserved, &name, sizeof name);
  return handle;
}

template <typename Handle>
std::unique_ptr<region> from_handle(Handle const& handle)
{
  region_name name{};
  std::memcpy(&name, handle.reserved, sizeof name);
  return region::open(name);
}

allocation& find_allocation(CUdeviceptr address, allocation::origin source)
{
  allocation& memory = look_up(state().allocations, address, CUDA_ERROR_INVALID_VALUE);
  require(memory.source == source);
  return memory;
}

CUdeviceptr add_import(allocation::origin source, std::shared_ptr<pool> from,
                       std::unique_ptr<region> storage)
{
  auto* const importer = current_context();
  return add_allocation({source, importer, std::move(from), std::move(storage),
                         enqueue(find_context(importer).imports)});
}

}  // namespace

CUresult cuIpcGetMemHandle(CUipcMemHandle* result, CUdeviceptr address)
{
  return entry_point([&] {
    deref(result) =
        to_handle<CUipcMemHandle>(*find_allocation(address, allocation::origin::device).storage);
  });
}

CUresult cuIpcOpenMemHandle(CUdeviceptr* result, CUipcMemHandle handle, unsigned /*flags*/)
{
  return entry_point({__func__, result}, [&] {
    CUdeviceptr& address = deref(result);
    address = add_import(allocation::origin::opened, nullptr, from_handle(handle));
  });
}

CUresult cuIpcCloseMemHandle(CUdeviceptr address)
{
  return entry_point({__func__, address}, [&] {
    find_allocation(address, allocation::origin::opened);
    remove_allocation(address);
  });
}

CUresult cuIpcGetEventHandle(CUipcEventHandle* result, CUevent handle)
{
  return entry_point([&] {
    event const& marker = look_up(state().events, handle);
    require((marker.flags & CU_EVENT_INTERPROCESS) != 0, CUDA_ERROR_INVALID_HANDLE);
    deref(result) = to_handle<CUipcEventHandle>(*marker.recorded);
  });
}

CUresult cuIpcOpenEventHandle(CUevent* result, CUipcEventHandle handle)
{
  return entry_point({__func__, result}, [&] {
    event opened{current_context(), CU_EVENT_DISABLE_TIMING, true, from_handle(handle)};
    deref(result) = fresh_handle<CUevent>();
    state().events.emplace(*result, std::move(opened));
  });
}

CUresult cuMemPoolExportToShareableHandle(void* result, CUmemoryPool handle,
                                          CUmemAllocationHandleType type,
                                          unsigned long long /*flags*/)
{
  return entry_point([&] {
    int& descriptor = deref(static_cast<int*>(result));
    pool const& source = *find_pool(handle);
    require(source.exportable && type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR);
    exported_pool const contents{pool_magic, source.device};
    descriptor = create_memory_file(&contents, sizeof contents);
  });
}

CUresult cuMemPoolImportFromShareableHandle(CUmemoryPool* result, void* handle,
                                            CUmemAllocationHandleType type,
                                            unsigned long long /*flags*/)
{
  return entry_point({__func__, result}, [&] {
    CUmemoryPool& imported = deref(result);
    require(type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR);
    auto const descriptor = static_cast<int>(reinterpret_cast<std::intptr_t>(handle));
    exported_pool contents{};
    require(pread(descriptor, &contents, sizeof contents, 0) > 0 && contents.magic == pool_magic);
    imported = add_pool({pool::origin::imported, contents.device, false, 0, 0, {}, nullptr});
  });
}

CUresult cuMemPoolExportPointer(CUmemPoolPtrExportData* result, CUdeviceptr address)
{
  return entry_point([&] {
    allocation const& memory = find_allocation(address, allocation::origin::pool);
    require(memory.from->exportable);
    deref(result) = to_handle<CUmemPoolPtrExportData>(*memory.storage);
  });
}

CUresult cuMemPoolImportPointer(CUdeviceptr* result, CUmemoryPool handle,
                                CUmemPoolPtrExportData* exported)
{
  return entry_point({__func__, result}, [&] {
    CUdeviceptr& address = deref(result);
    require(find_pool(handle)->source == pool::origin::imported);
    address =
        add_import(allocation::origin::imported, find_pool(handle), from_handle(deref(exported)));
  });
}
