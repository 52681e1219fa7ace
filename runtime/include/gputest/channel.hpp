#pragma once

#include <gputest/file_descriptor.hpp>

#include <chrono>
#include <cstddef>
#include <type_traits>

namespace gputest {

/// One end of the connection between a test and its child process.
///
/// Every call throws `std::runtime_error` once the other end is closed or the deadline has passed.
class channel {
 public:
  using clock = std::chrono::steady_clock;

  /// Takes over one end of a stream socket.
  void connect(file_descriptor socket, clock::time_point deadline) noexcept;

  /// Sends plain data, such as an exported buffer or event.
  template <typename T>
  void send(T const& value) const
  {
    static_assert(std::is_trivially_copyable_v<T>, "only plain data can cross to another process");
    send_bytes(&value, sizeof value);
  }

  template <typename T>
  [[nodiscard]] T receive() const
  {
    static_assert(std::is_trivially_copyable_v<T>, "only plain data can cross to another process");
    T value{};
    receive_bytes(&value, sizeof value);
    return value;
  }

  /// Sends a duplicate of `descriptor`, such as an exported pool.
  void send_descriptor(file_descriptor const& descriptor) const;
  [[nodiscard]] file_descriptor receive_descriptor() const;

  /// Lets the other end return from `wait`.
  void notify() const;
  void wait() const;

 protected:
  [[nodiscard]] clock::time_point deadline() const noexcept { return deadline_; }

  /// Makes the other end's next receive fail, once it has read what was sent.
  void stop_sending() const noexcept;

 private:
  void send_bytes(void const* data, std::size_t size) const;
  void receive_bytes(void* data, std::size_t size) const;
  void wait_until_ready(short events) const;

  file_descriptor socket_;
  clock::time_point deadline_;
};

}  // namespace gputest
