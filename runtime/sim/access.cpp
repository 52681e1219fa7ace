#include "access.hpp"

#include <string>

namespace gputest::sim {
namespace {

void refuse_unless(bool allowed, CUresult status)
{
  if (!allowed) { ++state().history.refused_accesses; }
  require(allowed, status);
}

bool pool_admits(pool const& from, stream const& queue)
{ return from.admits(find_context(queue.context).device); }

std::size_t offset_of(span bytes)
{ return static_cast<std::size_t>(bytes.data - bytes.memory->bytes()); }

void record_race(span bytes, stream const& queue, std::string const& unordered)
{
  bool const by_peer = !bytes.on_host() && bytes.memory->context != queue.context;
  state().races.push_back({by_peer, "race: device " +
                                        std::to_string(find_context(queue.context).device) +
                                        " read " + std::to_string(bytes.size) + " bytes of " +
                                        (by_peer ? "another context's " : "") +
                                        "memory with nothing to order it after " + unordered});
}

}  // namespace

span resolve(CUdeviceptr address, std::size_t size)
{
  auto const after = state().allocations.upper_bound(address);
  if (after != state().allocations.begin()) {
    auto& [base, memory] = *std::prev(after);
    if (std::size_t const offset = address - base; offset < memory.size()) {
      require(size <= memory.size() - offset);
      return {&memory, memory.bytes() + offset, size};
    }
  }
  require(address != 0 && address < first_device_address);
  return {nullptr, reinterpret_cast<std::byte*>(address), size};
}

void require_copy_access(span bytes, stream const& queue)
{
  if (bytes.memory == nullptr || !bytes.memory->from) { return; }
  refuse_unless(pool_admits(*bytes.memory->from, queue), CUDA_ERROR_INVALID_VALUE);
}

void require_kernel_access(span bytes, stream const& queue)
{
  require(bytes.memory != nullptr, CUDA_ERROR_ILLEGAL_ADDRESS);
  if (bytes.on_host()) { return; }
  allocation const& memory = *bytes.memory;
  bool const mapped = memory.context == queue.context ||
                      find_context(queue.context).peers.count(memory.context) != 0;
  refuse_unless(memory.from ? pool_admits(*memory.from, queue) : mapped,
                CUDA_ERROR_ILLEGAL_ADDRESS);
}

void note_read(span bytes, stream const& queue)
{
  if (bytes.memory == nullptr) { return; }
  if (bytes.memory->context != queue.context && !queue.done.covers(bytes.memory->import_done)) {
    record_race(bytes, queue, "its import or access grant");
    return;
  }
  std::size_t const begin = offset_of(bytes);
  auto& writes = bytes.memory->header().writes;
  std::scoped_lock const lock{writes};
  for (pending_write const& write : writes) {
    if (write.begin < begin + bytes.size && begin < write.end &&
        !queue.done.covers(write.operation)) {
      record_race(bytes, queue, "a write by device " + std::to_string(write.device));
      return;
    }
  }
}

void note_write(span bytes, stream const& queue, stamp operation)
{
  if (bytes.memory == nullptr) { return; }
  std::size_t const begin = offset_of(bytes);
  std::size_t const end = begin + bytes.size;
  auto& writes = bytes.memory->header().writes;
  std::scoped_lock const lock{writes};
  // A read that misses an earlier, ordered write of these bytes also misses this one.
  writes.erase_if([&](pending_write const& write) {
    return begin <= write.begin && write.end <= end && queue.done.covers(write.operation);
  });
  writes.push({operation, begin, end, find_context(queue.context).device});
}

}  // namespace gputest::sim
