#include "driver.hpp"
#include "observed.hpp"

#include <gputest/detail/simulator_interface.hpp>

#include <unistd.h>

#include <utility>

namespace gputest::sim {
namespace {

std::size_t count_settings()
{
  std::size_t count = state().registrations.size();
  for (auto const& [handle, each] : state().streams) { count += each.capturing ? 1 : 0; }
  for (auto const& [handle, each] : state().contexts) {
    for (auto const& [thread, own] : each.per_thread) { count += own.capturing ? 1 : 0; }
  }
  for (auto const& [handle, each] : state().pools) {
    count += each->source == pool::origin::device_default && each->release_threshold != 0 ? 1 : 0;
  }
  for (device const& each : state().devices) {
    count +=
        each.chosen_pool != each.default_pool && state().pools.count(each.chosen_pool) != 0 ? 1 : 0;
  }
  return count;
}

simulator::census take_census()
{
  std::scoped_lock const lock{state_mutex()};
  simulator::census counts{};
  counts.contexts = state().contexts.size();
  for (device const& each : state().devices) {
    if (each.retains > 0) { counts.contexts += each.retains - 1; }
  }
  for (auto const& [handle, each] : state().contexts) { counts.peer_links += each.peers.size(); }
  for (auto const& [handle, each] : state().pools) {
    if (each->source == pool::origin::device_default) {
      counts.peer_links += each->grants.size();
    } else {
      ++counts.pools;
    }
  }
  counts.settings = count_settings();
  counts.handles = state().streams.size() + state().events.size();
  for (auto const& [address, each] : state().allocations) {
    auto& uses = each.header().uses;
    std::scoped_lock const uses_lock{uses};
    counts.unfinished += static_cast<std::size_t>(uses.end() - uses.begin());
    if (each.is_import()) {
      ++counts.imports;
    } else if (each.source != allocation::origin::pinned_host) {
      ++counts.handles;
    }
  }
  return counts;
}

simulator::history read_history()
{
  std::scoped_lock const lock{state_mutex()};
  return state().history;
}

std::vector<simulator::race> take_races()
{
  std::scoped_lock const lock{state_mutex()};
  return std::exchange(state().races, {});
}

void reset()
{
  std::scoped_lock const lock{state_mutex()};
  state() = driver{};
}

}  // namespace

driver& state()
{
  // Never destroyed: owners with static storage release their handles during exit.
  static auto* const instance = new driver;
  return *instance;
}

std::mutex& state_mutex()
{
  static std::mutex instance;
  return instance;
}

std::uint64_t fresh_id()
{
  static std::uint64_t last = static_cast<std::uint64_t>(getpid()) << 32;
  return ++last;
}

}  // namespace gputest::sim

gputest::detail::simulator_interface const gputest_simulator{
    gputest::sim::take_census, gputest::sim::read_history, gputest::sim::take_races,
    gputest::sim::reset, gputest::sim::observe};
