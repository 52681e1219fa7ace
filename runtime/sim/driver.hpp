#pragma once

#include <gputest/simulator.hpp>

#include "region.hpp"
#include "shared_list.hpp"
#include "status.hpp"
#include "vector_clock.hpp"

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

// The simulator's state. Work runs when it is enqueued; vector clocks record what a real device
// would have been free to run in another order.
namespace gputest::sim {

inline constexpr std::size_t device_memory = std::size_t{80} << 30;

/// Device addresses lie outside every host mapping, so a host dereference crashes as on a GPU.
inline constexpr CUdeviceptr first_device_address = CUdeviceptr{1} << 60;

/// Devices below this are peers and have every feature. The others have none, for tests to skip on.
inline constexpr int capable_devices = 3;

struct stream {
  enum class kind { legacy, blocking, non_blocking };

  std::uint64_t id;
  CUcontext context;
  kind order;
  vector_clock done;
  bool capturing{};
};

struct context {
  CUdevice device;
  stream legacy;
  std::map<std::thread::id, stream> per_thread;
  stream imports;  ///< Imports and grants on them, which belong to no stream that can be named.
  vector_clock blocking_work;  ///< What the legacy stream waits for.
  vector_clock all_work;
  std::set<CUcontext> peers;
};

/// What an event recorded. It lies in a region, so that other processes can see it.
using shared_stamps = shared_list<stamp, 4096>;

struct event {
  CUcontext context;
  unsigned flags;
  bool imported;
  std::unique_ptr<region> recorded;
};

struct pool {
  enum class origin { created, imported, device_default };

  origin source;
  CUdevice device;
  bool exportable;
  std::size_t capacity;
  std::size_t used;
  std::set<CUdevice> grants;
  std::unique_ptr<region> address_space;
  cuuint64_t release_threshold{};

  [[nodiscard]] bool admits(CUdevice accessor) const
  { return accessor == device || grants.count(accessor) != 0; }
};

struct pending_use {
  stamp operation;
  std::size_t begin;
  std::size_t end;
  CUdevice device;
  CUcontext context;
  bool writes;
  bool lands_at_once;  ///< A small upload, which no stream of its own context can overtake.
};

/// The head of an allocation's region, shared with its importers. The bytes follow.
struct alignas(512) allocation_header {
  shared_list<pending_use, 200> uses;
};

struct allocation {
  enum class origin { device, pinned_host, pool, opened, imported };

  origin source;
  CUcontext context;  ///< Pool memory outlives it.
  std::shared_ptr<pool> from;
  std::unique_ptr<region> storage;
  stamp import_done;

  [[nodiscard]] bool is_import() const
  { return source == origin::opened || source == origin::imported; }
  [[nodiscard]] allocation_header& header() const { return storage->header<allocation_header>(); }
  [[nodiscard]] std::byte* bytes() const { return storage->data() + sizeof(allocation_header); }
  [[nodiscard]] std::size_t size() const { return storage->size() - sizeof(allocation_header); }
};

/// Host memory that the program has registered.
struct registration {
  CUcontext context;
  std::size_t size;
};

/// Bytes on their way to pinned memory, which the host sees once it has waited for the copy.
struct delivery {
  stamp operation;
  std::byte* target;
  std::vector<std::byte> bytes;
};

/// What pinned memory held when a copy from it was enqueued.
struct upload {
  stamp operation;
  std::byte const* source;
  std::vector<std::byte> bytes;
};

struct device {
  CUcontext primary;
  std::size_t retains;
  CUmemoryPool default_pool;
  CUmemoryPool chosen_pool;  ///< Stands in for the default one, for as long as it exists.
  std::unique_ptr<region> graph_pool;
};

struct driver {
  bool initialised{};
  std::vector<device> devices;
  std::map<std::thread::id, std::vector<CUcontext>> context_stacks;
  std::map<CUcontext, context> contexts;
  std::map<CUstream, stream> streams;
  std::map<CUevent, event> events;
  std::map<CUmemoryPool, std::shared_ptr<pool>> pools;
  std::map<CUdeviceptr, allocation> allocations;
  std::map<std::uintptr_t, registration> registrations;
  std::set<CUgraph> graphs;
  std::vector<delivery> deliveries;
  std::vector<upload> uploads;
  vector_clock host;  ///< What the host has waited for. All threads count as one.
  std::vector<simulator::race> races;
  /// An operation that reads and writes the same bytes is one race.
  stamp last_to_race{};
  simulator::history history{};
};

[[nodiscard]] driver& state();
[[nodiscard]] std::mutex& state_mutex();

/// A number that no process has used before, so that a stale handle is never taken for a live one.
[[nodiscard]] std::uint64_t fresh_id();

template <typename Handle>
[[nodiscard]] Handle fresh_handle()
{ return reinterpret_cast<Handle>(fresh_id()); }

template <typename Table>
auto& look_up(Table& table, typename Table::key_type handle,
              CUresult otherwise = CUDA_ERROR_INVALID_HANDLE)
{
  auto const found = table.find(handle);
  require(found != table.end(), otherwise);
  return found->second;
}

template <typename Table, typename Predicate>
void erase_values_if(Table& table, Predicate predicate)
{
  for (auto entry = table.begin(); entry != table.end();) {
    entry = predicate(entry->second) ? table.erase(entry) : std::next(entry);
  }
}

/// Runs the body of an entry point.
template <typename Body>
CUresult entry_point(Body body) noexcept
{
  try {
    std::scoped_lock const lock{state_mutex()};
    require(state().initialised, CUDA_ERROR_NOT_INITIALIZED);
    body();
    return CUDA_SUCCESS;
  } catch (refusal const& refused) {
    return refused.status;
  } catch (...) {
    return CUDA_ERROR_OUT_OF_MEMORY;
  }
}

// device.cpp
device& find_device(CUdevice ordinal);
[[nodiscard]] bool is_capable(CUdevice ordinal);
[[nodiscard]] bool are_peers(CUdevice accessor, CUdevice owner);

// context.cpp
context& find_context(CUcontext handle);
[[nodiscard]] CUcontext current_context();

// stream.cpp
stream& find_stream(CUstream handle);
/// Adds an operation to `queue`, after `dependencies` and whatever the stream's kind implies.
stamp enqueue(stream& queue, vector_clock const& dependencies = {});
/// Makes the host wait for `work`.
void wait_for(vector_clock const& work);

// memory.cpp
CUdeviceptr add_allocation(allocation created);
[[nodiscard]] std::unique_ptr<region> allocate_storage(std::size_t size);
void remove_allocation(CUdeviceptr address);

// pool.cpp
std::shared_ptr<pool> const& find_pool(CUmemoryPool handle);
[[nodiscard]] CUmemoryPool add_pool(pool created);

}  // namespace gputest::sim
