#include "access.hpp"

#include <algorithm>
#include <cstring>

using namespace gputest::sim;

namespace {

enum class call { blocking, async };

CUdeviceptr address_of(void const* host) { return reinterpret_cast<CUdeviceptr>(host); }

/// The contents of `source` as a device sees them: with the copies that the host cannot see yet.
std::vector<std::byte> contents_of(span source)
{
  std::vector<std::byte> bytes(source.data, source.data + source.size);
  if (!source.on_host()) { return bytes; }
  for (delivery const& copy : state().deliveries) {
    for (std::size_t index = 0; index < copy.bytes.size(); ++index) {
      std::size_t const offset = address_of(copy.target + index) - address_of(source.data);
      if (offset < bytes.size()) { bytes[offset] = copy.bytes[index]; }
    }
  }
  return bytes;
}

/// One end of a copy. Only the peer copies name its context.
struct copy_end {
  CUdeviceptr address;
  CUcontext named = nullptr;
};

/// The context that the driver associates with an end of a copy, if any. Pool memory has none.
CUcontext context_of(copy_end end, span bytes)
{
  if (end.named != nullptr) { return end.named; }
  return bytes.on_host() || bytes.memory->from ? nullptr : bytes.memory->context;
}

/// A copy on a legacy stream also takes its turn in the legacy streams of its ends' contexts.
stamp enqueue_copy(stream& queue, std::initializer_list<CUcontext> ends)
{
  std::vector<stream*> others;
  for (CUcontext end : ends) {
    if (queue.order == stream::kind::legacy && end != nullptr && end != queue.context) {
      others.push_back(&find_context(end).legacy);
    }
  }
  vector_clock dependencies;
  for (stream const* other : others) {
    dependencies.join(find_context(other->context).blocking_work);
  }
  stamp const operation = enqueue(queue, dependencies);
  for (stream* other : others) { enqueue(*other, queue.done); }
  return operation;
}

void copy(copy_end to, copy_end from, std::size_t size, stream& queue, call mode)
{
  if (size == 0) { return; }
  span const target = resolve(to.address, size);
  span const source = resolve(from.address, size);
  require_copy_access(target, queue);
  require_copy_access(source, queue);

  bool const pageable_source = source.memory == nullptr;
  if (mode == call::blocking && pageable_source) {
    wait_for(find_context(queue.context).blocking_work);
  }
  stamp const operation = enqueue_copy(queue, {context_of(to, target), context_of(from, source)});
  constexpr std::size_t small_upload = 4096;
  note_read(source, queue, operation);
  note_write(target, queue, operation,
             mode == call::blocking && pageable_source && size <= small_upload);
  std::vector<std::byte> bytes = contents_of(source);
  if (source.on_host() && !pageable_source && state().deliveries.empty()) {
    state().uploads.push_back({operation, source.data, bytes});
  }
  if (target.on_host()) {
    std::memset(target.data, gputest::simulator::in_flight_byte, size);
    state().deliveries.push_back({operation, target.data, std::move(bytes)});
  } else {
    std::copy(bytes.begin(), bytes.end(), target.data);
  }

  // A blocking copy returns early between devices, and from pageable memory once that is staged.
  bool const blocks =
      mode == call::blocking && (target.on_host() || (source.on_host() && !pageable_source));
  if (blocks || target.memory == nullptr) { wait_for(queue.done); }
}

CUresult blocking_copy(copy_end to, copy_end from, std::size_t size)
{
  return entry_point([&] { copy(to, from, size, find_stream(nullptr), call::blocking); });
}

CUresult async_copy(copy_end to, copy_end from, std::size_t size, CUstream handle)
{
  return entry_point([&] { copy(to, from, size, find_stream(handle), call::async); });
}

template <typename Element>
CUresult fill(CUdeviceptr to, Element value, std::size_t count, CUstream handle)
{
  return entry_point([&] {
    stream& queue = find_stream(handle);
    require(to % sizeof value == 0 && count <= device_memory);
    span const target = resolve(to, count * sizeof value);
    require(target.memory != nullptr);
    require_copy_access(target, queue);
    note_write(target, queue, enqueue(queue));
    std::fill_n(reinterpret_cast<Element*>(target.data), count, value);
  });
}

}  // namespace

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, std::size_t size)
{ return blocking_copy({to}, {from}, size); }

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, std::size_t size)
{ return blocking_copy({to}, {from}, size); }

CUresult cuMemcpyHtoD(CUdeviceptr to, void const* from, std::size_t size)
{ return blocking_copy({to}, {address_of(from)}, size); }

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, std::size_t size)
{ return blocking_copy({address_of(to)}, {from}, size); }

CUresult cuMemcpyPeer(CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                      CUcontext from_context, std::size_t size)
{ return blocking_copy({to, to_context}, {from, from_context}, size); }

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, std::size_t size, CUstream handle)
{ return async_copy({to}, {from}, size, handle); }

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, std::size_t size, CUstream handle)
{ return async_copy({to}, {from}, size, handle); }

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, std::size_t size, CUstream handle)
{ return async_copy({address_of(to)}, {from}, size, handle); }

CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                           CUcontext from_context, std::size_t size, CUstream handle)
{ return async_copy({to, to_context}, {from, from_context}, size, handle); }

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, std::size_t count, CUstream handle)
{ return fill(to, value, count, handle); }

CUresult cuMemsetD32(CUdeviceptr to, unsigned value, std::size_t count)
{ return fill(to, value, count, nullptr); }

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, std::size_t count, CUstream handle)
{ return fill(to, value, count, handle); }
