#include <gputest/detail/process.hpp>

#include "posix.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

namespace gputest::detail {
namespace {

constexpr char const* role_variable = "GPUTEST_CHILD_ROLE";
constexpr int parent_socket = 3;

/// The parent's sharding, repeats and report files are not the child's.
bool is_inherited(std::string_view variable)
{
  constexpr std::array<std::string_view, 4> withheld{
      "GTEST_", "XML_OUTPUT_FILE=", "TEST_PREMATURE_EXIT_FILE=", role_variable};
  return std::none_of(withheld.begin(), withheld.end(), [variable](std::string_view prefix) {
    return variable.substr(0, prefix.size()) == prefix;
  });
}

pid_t spawn(std::string const& role, file_descriptor const& socket, file_descriptor const& output)
{
  std::string program = "/proc/self/exe";
  std::string filter = std::string{"--gtest_filter="} + child_suite + '.' + role;
  std::array<char*, 3> const arguments{program.data(), filter.data(), nullptr};

  std::string assignment = std::string{role_variable} + '=' + role;
  std::vector<char*> environment{assignment.data()};
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (is_inherited(*variable)) { environment.push_back(*variable); }
  }
  environment.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.get(), STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, socket.get(), parent_socket);
  pid_t id{};
  int const failure =
      posix_spawn(&id, program.c_str(), &actions, nullptr, arguments.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) { throw std::system_error{failure, std::generic_category(), "posix_spawn"}; }
  return id;
}

void kill_and_reap(pid_t id) noexcept
{
  kill(id, SIGKILL);
  while (waitpid(id, nullptr, 0) < 0 && errno == EINTR) {}
}

std::string describe_exit(int status)
{
  if (WIFSIGNALED(status)) {
    return "was killed by signal " + std::to_string(WTERMSIG(status)) + " (" +
           strsignal(WTERMSIG(status)) + ')';
  }
  if (WEXITSTATUS(status) == 0) { return {}; }
  return "exited with status " + std::to_string(WEXITSTATUS(status));
}

std::string read_all(file_descriptor const& file)
{
  std::string text;
  std::array<char, 4096> block{};
  for (;;) {
    ssize_t const count =
        pread(file.get(), block.data(), block.size(), static_cast<off_t>(text.size()));
    if (count <= 0) { return text; }
    text.append(block.data(), static_cast<std::size_t>(count));
  }
}

}  // namespace

process::process(char const* role, std::chrono::milliseconds time_limit)
    : role_{role},
      time_limit_{time_limit},
      // A file, since a full pipe would block a talkative child.
      output_{checked(memfd_create("gputest-output", MFD_CLOEXEC), "memfd_create")}
{
  checked(fcntl(output_.get(), F_SETFL, O_APPEND), "fcntl");
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
  connect(file_descriptor{ends[0]}, clock::now() + time_limit);
  id_ = spawn(role_, file_descriptor{ends[1]}, output_);
}

process::~process()
{
  if (id_ != 0) { kill_and_reap(id_); }
}

std::string process::finish()
{
  if (id_ == 0) { return {}; }
  // A child that waits for a message which will never come now fails, long before its time limit.
  stop_sending();
  std::string const failure = wait_for_exit(std::exchange(id_, 0));
  if (failure.empty()) { return {}; }
  return "child '" + role_ + "' " + failure + ". Its output:\n" + read_all(output_);
}

std::string process::wait_for_exit(int id) const
{
  for (;;) {
    int status = 0;
    pid_t const ended = waitpid(id, &status, WNOHANG);
    if (ended > 0) { return describe_exit(status); }
    if (ended < 0) { return std::string{"could not be waited for: "} + std::strerror(errno); }
    if (clock::now() >= deadline()) {
      kill_and_reap(id);
      return "did not end within " + std::to_string(time_limit_.count()) + " ms";
    }
    std::this_thread::sleep_for(std::chrono::milliseconds{1});
  }
}

bool plays_role(char const* role) noexcept
{
  char const* const played = std::getenv(role_variable);
  return played != nullptr && std::strcmp(played, role) == 0;
}

channel connect_to_parent()
{
  checked(prctl(PR_SET_PDEATHSIG, SIGKILL), "prctl");
  checked(fcntl(parent_socket, F_SETFD, FD_CLOEXEC), "fcntl");
  channel parent;
  parent.connect(file_descriptor{parent_socket}, channel::clock::time_point::max());
  return parent;
}

}  // namespace gputest::detail
