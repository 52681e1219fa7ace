#include "observed.hpp"

namespace gputest::sim {
namespace {

detail::observer watcher;

}  // namespace

void observe(detail::observer watching) { watcher = watching; }

void observed::report(CUresult status) const noexcept
{
  if (watcher.returned == nullptr) { return; }
  CUcontext current{};
  entry_point([&] { current = current_context(); });
  watcher.returned({function_, arguments_.data(), status, current, nullptr});
}

void report_context_end(CUcontext handle)
{
  if (watcher.context_ends != nullptr) { watcher.context_ends(handle); }
}

}  // namespace gputest::sim
