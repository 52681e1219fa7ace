#pragma once

#include <gputest/detail/observer.hpp>
#include <gputest/simulator.hpp>

namespace gputest::detail {

/// The one export of the simulator that a real driver lacks.
struct simulator_interface {
  simulator::census (*take_census)();
  simulator::history (*read_history)();
  std::vector<simulator::race> (*take_races)();
  void (*reset)();
  void (*observe)(observer watching);
};

}  // namespace gputest::detail

extern "C" gputest::detail::simulator_interface const gputest_simulator;
