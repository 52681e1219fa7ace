#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

// What the simulated driver knows and a real one does not tell. On a real driver every count is 0
// and no race is ever seen.
namespace gputest::simulator {

/// What pinned host memory holds between an asynchronous copy into it and the sync that ends it.
inline constexpr std::uint8_t in_flight_byte = 0xF1;

/// What this process holds now.
struct census {
  std::size_t contexts;  ///< Created contexts, and references to primary ones.
  std::size_t pools;
  std::size_t imports;     ///< Opened IPC buffers and imported pool buffers.
  std::size_t peer_links;  ///< Enabled directions, and grants on default pools.
  std::size_t handles;     ///< Streams, events and device allocations.
  std::size_t settings;    ///< Open captures, registrations, and default pools that were changed.
  std::size_t unfinished;  ///< Uses of memory that the host has not waited for.
};

/// What has happened in this process so far.
struct history {
  std::size_t uncapped_pools;
  std::size_t refused_accesses;  ///< For want of peer access or of a pool grant.
};

/// Two uses of the same bytes, one of them a write or a free, with nothing to order them.
struct race {
  bool by_peer;  ///< The reader's context is not the one where the memory lives.
  std::string description;
};

/// Whether the loaded driver is the simulator.
[[nodiscard]] bool active() noexcept;

[[nodiscard]] census take_census();
[[nodiscard]] history read_history();

/// The races since the last call. Those that a test leaves untaken fail it.
[[nodiscard]] std::vector<race> take_races();

/// Forgets all state, as a new process would. Every handle becomes invalid.
void reset();

}  // namespace gputest::simulator
