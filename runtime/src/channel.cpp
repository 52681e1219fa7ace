#include <gputest/channel.hpp>

#include "posix.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace gputest {
namespace {

/// A descriptor travels as ancillary data, which needs one byte of ordinary data to ride on.
class descriptor_message {
 public:
  descriptor_message()
  {
    header_.msg_iov = &data_;
    header_.msg_iovlen = 1;
    header_.msg_control = control_.data();
    header_.msg_controllen = control_.size();
  }
  descriptor_message(descriptor_message const&) = delete;
  descriptor_message& operator=(descriptor_message const&) = delete;

  msghdr* header() { return &header_; }
  cmsghdr* control() { return CMSG_FIRSTHDR(&header_); }

 private:
  char byte_{};
  iovec data_{&byte_, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control_{};
  msghdr header_{};
};

std::size_t transferred(ssize_t count)
{
  if (count == 0 || (count < 0 && (errno == EPIPE || errno == ECONNRESET))) {
    throw std::runtime_error{"the other process has closed the channel"};
  }
  return static_cast<std::size_t>(detail::checked(count, "channel"));
}

}  // namespace

void detail::open_descriptor::release(descriptor_view descriptor, source_line /*where*/) noexcept
{
  if (close(descriptor.get()) != 0) { std::perror("gputest: failed cleanup: close"); }
}

void channel::connect(file_descriptor socket, clock::time_point deadline) noexcept
{
  socket_ = std::move(socket);
  deadline_ = deadline;
}

void channel::send_descriptor(file_descriptor const& descriptor) const
{
  int const number = descriptor.get();
  descriptor_message message;
  message.control()->cmsg_level = SOL_SOCKET;
  message.control()->cmsg_type = SCM_RIGHTS;
  message.control()->cmsg_len = CMSG_LEN(sizeof number);
  std::memcpy(CMSG_DATA(message.control()), &number, sizeof number);
  wait_until_ready(POLLOUT);
  transferred(sendmsg(socket_.get(), message.header(), MSG_NOSIGNAL));
}

file_descriptor channel::receive_descriptor() const
{
  descriptor_message message;
  wait_until_ready(POLLIN);
  transferred(recvmsg(socket_.get(), message.header(), MSG_CMSG_CLOEXEC));
  if (message.control() == nullptr) {
    throw std::runtime_error{"the other process sent data where a descriptor was expected"};
  }
  int number = -1;
  std::memcpy(&number, CMSG_DATA(message.control()), sizeof number);
  return file_descriptor{number};
}

void channel::notify() const { send(char{}); }

void channel::wait() const { static_cast<void>(receive<char>()); }

void channel::stop_sending() const noexcept { shutdown(socket_.get(), SHUT_WR); }

void channel::send_bytes(void const* data, std::size_t size) const
{
  for (std::size_t done = 0; done < size;) {
    wait_until_ready(POLLOUT);
    done += transferred(::send(socket_.get(), static_cast<char const*>(data) + done, size - done,
                               MSG_NOSIGNAL | MSG_DONTWAIT));
  }
}

void channel::receive_bytes(void* data, std::size_t size) const
{
  for (std::size_t done = 0; done < size;) {
    wait_until_ready(POLLIN);
    done += transferred(recv(socket_.get(), static_cast<char*>(data) + done, size - done, 0));
  }
}

void channel::wait_until_ready(short events) const
{
  using std::chrono::milliseconds;
  for (;;) {
    auto const left = std::chrono::ceil<milliseconds>(deadline_ - clock::now()).count();
    pollfd request{socket_.get(), events, 0};
    int const ready =
        poll(&request, 1, static_cast<int>(std::clamp<milliseconds::rep>(left, 0, INT_MAX)));
    if (ready > 0) { return; }
    if (ready < 0 && errno != EINTR) { detail::checked(ready, "poll"); }
    if (left <= 0) { throw std::runtime_error{"timed out waiting for the other process"}; }
  }
}

}  // namespace gputest
