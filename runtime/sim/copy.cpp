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

/// A copy on a legacy stream also takes its turn in the legacy streams where its two ends live.
std::vector<stream*> other_legacy_streams(stream const& queue, span target, span source)
{
  std::vector<stream*> others;
  if (queue.order != stream::kind::legacy) { return others; }
  for (span const end : {target, source}) {
    if (end.on_host() || end.memory->context == queue.context) { continue; }
    auto const resident = state().contexts.find(end.memory->context);
    if (resident != state().contexts.end()) { others.push_back(&resident->second.legacy); }
  }
  return others;
}

stamp enqueue_copy(stream& queue, span target, span source)
{
  std::vector<stream*> const others = other_legacy_streams(queue, target, source);
  vector_clock dependencies;
  for (stream const* other : others) {
    dependencies.join(find_context(other->context).blocking_work);
  }
  stamp const operation = enqueue(queue, dependencies);
  for (stream* other : others) { enqueue(*other, queue.done); }
  return operation;
}

void copy(CUdeviceptr to, CUdeviceptr from, std::size_t size, stream& queue, call mode)
{
  if (size == 0) { return; }
  span const target = resolve(to, size);
  span const source = resolve(from, size);
  require_copy_access(target, queue);
  require_copy_access(source, queue);

  bool const pageable_source = source.memory == nullptr;
  if (mode == call::blocking && pageable_source) {
    wait_for(find_context(queue.context).blocking_work);
  }
  stamp const operation = enqueue_copy(queue, target, source);
  note_read(source, queue);
  note_write(target, queue, operation);

  std::vector<std::byte> bytes = contents_of(source);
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

CUresult blocking_copy(CUdeviceptr to, CUdeviceptr from, std::size_t size)
{
  return entry_point([&] { copy(to, from, size, find_stream(nullptr), call::blocking); });
}

CUresult async_copy(CUdeviceptr to, CUdeviceptr from, std::size_t size, CUstream handle)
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
{ return blocking_copy(to, from, size); }

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, std::size_t size)
{ return blocking_copy(to, from, size); }

CUresult cuMemcpyHtoD(CUdeviceptr to, void const* from, std::size_t size)
{ return blocking_copy(to, address_of(from), size); }

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, std::size_t size)
{ return blocking_copy(address_of(to), from, size); }

CUresult cuMemcpyPeer(CUdeviceptr to, CUcontext /*to_context*/, CUdeviceptr from,
                      CUcontext /*from_context*/, std::size_t size)
{ return blocking_copy(to, from, size); }

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, std::size_t size, CUstream handle)
{ return async_copy(to, from, size, handle); }

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, std::size_t size, CUstream handle)
{ return async_copy(to, from, size, handle); }

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, std::size_t size, CUstream handle)
{ return async_copy(address_of(to), from, size, handle); }

CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext /*to_context*/, CUdeviceptr from,
                           CUcontext /*from_context*/, std::size_t size, CUstream handle)
{ return async_copy(to, from, size, handle); }

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, std::size_t count, CUstream handle)
{ return fill(to, value, count, handle); }

CUresult cuMemsetD32(CUdeviceptr to, unsigned value, std::size_t count)
{ return fill(to, value, count, nullptr); }

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, std::size_t count, CUstream handle)
{ return fill(to, value, count, handle); }
