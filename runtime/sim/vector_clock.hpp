#pragma once

#include <algorithm>
#include <cstdint>
#include <map>

namespace gputest::sim {

/// One operation: the `tick`th of its stream. Stream ids are unique across processes.
struct stamp {
  std::uint64_t stream;
  std::uint64_t tick;
};

/// A vector clock: the operations that are known to happen before some point.
class vector_clock {
 public:
  using ticks = std::map<std::uint64_t, std::uint64_t>;

  [[nodiscard]] bool covers(stamp operation) const
  {
    auto const found = ticks_.find(operation.stream);
    return operation.tick <= (found == ticks_.end() ? 0 : found->second);
  }

  stamp advance(std::uint64_t stream) { return {stream, ++ticks_[stream]}; }

  void join(stamp operation)
  {
    std::uint64_t& tick = ticks_[operation.stream];
    tick = std::max(tick, operation.tick);
  }

  void join(vector_clock const& other)
  {
    for (auto const& [stream, tick] : other.ticks_) { join(stamp{stream, tick}); }
  }

  [[nodiscard]] ticks const& entries() const noexcept { return ticks_; }

 private:
  ticks ticks_;
};

}  // namespace gputest::sim
