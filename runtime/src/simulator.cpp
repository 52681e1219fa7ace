#include <gputest/detail/simulator_interface.hpp>

#include <dlfcn.h>

namespace gputest::simulator {
namespace {

detail::simulator_interface const* loaded() noexcept
{
  static void const* const symbol = dlsym(RTLD_DEFAULT, "gputest_simulator");
  return static_cast<detail::simulator_interface const*>(symbol);
}

}  // namespace

bool active() noexcept { return loaded() != nullptr; }

census take_census() { return active() ? loaded()->take_census() : census{}; }

history read_history() { return active() ? loaded()->read_history() : history{}; }

std::vector<race> take_races() { return active() ? loaded()->take_races() : std::vector<race>{}; }

void reset()
{
  if (active()) { loaded()->reset(); }
}

}  // namespace gputest::simulator
