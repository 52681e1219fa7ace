#include "Workers.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/raw_ostream.h"
#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace gpu_tidy {

/// Counts reserved stack too, so it is well above what a job really uses.
static constexpr rlim_t MemoryLimit = rlim_t{4} << 30;

[[noreturn]] static void runChild(Workers::Job Work, int Pipe,
                                  unsigned Seconds) {
  const rlimit Memory{MemoryLimit, MemoryLimit}, NoCoreFile{0, 0};
  setrlimit(RLIMIT_DATA, &Memory);
  setrlimit(RLIMIT_CORE, &NoCoreFile);
  alarm(Seconds);
  dup2(Pipe, STDOUT_FILENO);
  raw_fd_ostream Result(Pipe, /*shouldClose=*/false);
  Work(Result);
  Result.flush();
  // Nothing that the child holds is worth the time to destroy.
  _exit(0);
}

void Workers::start(Job Work, Receiver Receive) {
  while (Children.size() >= Count)
    collect();
  std::array<int, 2> Pipe{};
  const int Process = pipe2(Pipe.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (Process < 0)
    return Receive(
        createStringError("no process could be started: " + sys::StrError()));
  if (Process == 0)
    runChild(Work, Pipe[1], SecondsEach);
  close(Pipe[1]);
  Children.push_back({Process, Pipe[0], "", std::move(Receive)});
}

Expected<std::string> Workers::run(Job Work) {
  std::optional<Expected<std::string>> Result;
  start(Work,
        [&](Expected<std::string> Given) { Result.emplace(std::move(Given)); });
  while (!Result)
    collect();
  return std::move(*Result);
}

void Workers::finish() {
  while (!Children.empty())
    collect();
}

void Workers::reap(Running Ended) const {
  close(Ended.Pipe);
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, Ended.Process, &Status, 0);
  if (Status == 0)
    Ended.Receive(std::move(Ended.Output));
  else if (WIFSIGNALED(Status) && WTERMSIG(Status) == SIGALRM)
    Ended.Receive(createStringError("it took more than %u s (see --timeout)",
                                    SecondsEach));
  else if (WIFSIGNALED(Status))
    Ended.Receive(
        createStringError("the analysis crashed or ran out of memory (%s)",
                          strsignal(WTERMSIG(Status))));
  else
    Ended.Receive(createStringError("the analysis ended with status %d",
                                    WEXITSTATUS(Status)));
}

void Workers::collect() {
  std::vector<pollfd> Pipes;
  Pipes.reserve(Children.size());
  for (const Running &Child : Children)
    Pipes.push_back({Child.Pipe, POLLIN, 0});
  sys::RetryAfterSignal(-1, poll, Pipes.data(), Pipes.size(), -1);
  for (size_t I = Pipes.size(); I-- != 0;) {
    if (Pipes[I].revents == 0)
      continue;
    std::array<char, 1 << 16> Block;
    const ssize_t Size = sys::RetryAfterSignal(-1, read, Pipes[I].fd,
                                               Block.data(), Block.size());
    if (Size > 0) {
      Children[I].Output.append(Block.data(), Size);
      continue;
    }
    Running Ended = std::move(Children[I]);
    Children.erase(Children.begin() + static_cast<ptrdiff_t>(I));
    reap(std::move(Ended));
  }
}

std::string outputOf(ArrayRef<std::string> Command) {
  constexpr unsigned Seconds = 60;
  Expected<std::string> Output = Workers(1, Seconds).run([&](raw_ostream &) {
    std::vector<char *> Arguments;
    for (const std::string &Argument : Command)
      Arguments.push_back(const_cast<char *>(Argument.c_str()));
    Arguments.push_back(nullptr);
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    execvp(Arguments.front(), Arguments.data());
  });
  return expectedToOptional(std::move(Output)).value_or("");
}

} // namespace gpu_tidy
