#include "access.hpp"

#include <algorithm>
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

void record_race(span bytes, stream const& queue, bool writes, std::string const& unordered)
{
  bool const by_peer = !writes && !bytes.on_host() && bytes.memory->context != queue.context;
  state().races.push_back(
      {by_peer, "race: device " + std::to_string(find_context(queue.context).device) +
                    (writes ? " wrote " : " read ") + std::to_string(bytes.size) + " bytes of " +
                    (by_peer ? "another context's " : "") +
                    "memory with nothing to order it after " + unordered});
}

/// Across contexts, only a read after a write counts.
bool races(pending_use const& earlier, pending_use const& later, span bytes, stream const& queue)
{
  if (earlier.begin >= later.end || later.begin >= earlier.end ||
      queue.done.covers(earlier.operation)) {
    return false;
  }
  bool const is_remote = !bytes.on_host() && bytes.memory->context != queue.context;
  if (earlier.context != later.context || (is_remote && !later.writes)) {
    return earlier.writes && !later.writes;
  }
  return (earlier.writes || later.writes) && !earlier.lands_at_once;
}

void note_use(span bytes, stream const& queue, stamp operation, bool writes, bool lands_at_once)
{
  std::size_t const begin = offset_of(bytes);
  pending_use const use{
      operation,     begin,  begin + bytes.size, find_context(queue.context).device,
      queue.context, writes, lands_at_once};
  auto& uses = bytes.memory->header().uses;
  std::scoped_lock const lock{uses};
  auto const* const rival = std::find_if(uses.begin(), uses.end(), [&](pending_use const& earlier) {
    return races(earlier, use, bytes, queue);
  });
  if (stamp& last = state().last_to_race;
      rival != uses.end() && (last.stream != operation.stream || last.tick != operation.tick)) {
    last = operation;
    record_race(bytes, queue, writes,
                (rival->writes ? "a write by device " : "a read by device ") +
                    std::to_string(rival->device));
  }
  // What misses an earlier, ordered use of these bytes also misses this one.
  uses.erase_if([&](pending_use const& earlier) {
    return earlier.writes == writes && use.begin <= earlier.begin && earlier.end <= use.end &&
           earlier.context == use.context && !lands_at_once && queue.done.covers(earlier.operation);
  });
  uses.push(use);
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

void note_read(span bytes, stream const& queue, stamp operation)
{
  if (bytes.memory == nullptr) { return; }
  if (bytes.memory->context != queue.context && !queue.done.covers(bytes.memory->import_done)) {
    record_race(bytes, queue, false, "its import or access grant");
    return;
  }
  note_use(bytes, queue, operation, false, false);
}

void note_write(span bytes, stream const& queue, stamp operation, bool lands_at_once)
{
  if (bytes.memory == nullptr) { return; }
  if (bytes.on_host()) { forget_uploads(*bytes.memory); }
  note_use(bytes, queue, operation, true, lands_at_once);
}

void forget_uploads(allocation const& memory)
{
  auto& uploads = state().uploads;
  auto const reads_it = [&](upload const& copy) {
    return reinterpret_cast<CUdeviceptr>(copy.source) -
               reinterpret_cast<CUdeviceptr>(memory.bytes()) <
           memory.size();
  };
  uploads.erase(std::remove_if(uploads.begin(), uploads.end(), reads_it), uploads.end());
}

}  // namespace gputest::sim
