#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <thread>

namespace gputest::sim {

/// A short list that can live in memory shared between processes. All zeroes is an empty one.
/// Hold its lock to use it.
template <typename T, std::size_t Capacity>
class shared_list {
 public:
  void lock() noexcept
  {
    while (locked_.exchange(true, std::memory_order_acquire)) { std::this_thread::yield(); }
  }
  void unlock() noexcept { locked_.store(false, std::memory_order_release); }

  [[nodiscard]] T* begin() noexcept { return items_.data(); }
  [[nodiscard]] T* end() noexcept { return items_.data() + size_; }

  /// Forgets the oldest item if the list is full.
  void push(T const& item) noexcept
  {
    if (size_ == Capacity) {
      std::copy(begin() + 1, end(), begin());
      --size_;
    }
    items_[size_++] = item;
  }

  template <typename Predicate>
  void erase_if(Predicate predicate)
  { size_ = static_cast<std::size_t>(std::remove_if(begin(), end(), predicate) - begin()); }

  void clear() noexcept { size_ = 0; }

 private:
  std::atomic<bool> locked_;
  std::size_t size_;
  std::array<T, Capacity> items_;
};

}  // namespace gputest::sim
