#include "support/Workers.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/raw_ostream.h"
#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace gpu_tidy {

/// Counts reserved stack too, so it is well above what a job really uses.
static constexpr rlim_t MemoryLimit = rlim_t{4} << 30;

/// A job that is blocked uses no processor time. No load is this heavy.
static constexpr unsigned LongestWait = 6 * 60 * 60;

/// A job's heap only grows. By default each page of it would cost a system call
/// and a fault.
static void growHeapInLargeSteps() {
  constexpr int Step = 24 << 20;
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, Step);
  mallopt(M_MMAP_THRESHOLD, Step + 1);
  void *FirstStep = aligned_alloc(getpagesize(), Step / 2);
  madvise(FirstStep, Step, MADV_HUGEPAGE);
  free(FirstStep);
}

[[noreturn]] static void runChild(Workers::Job Work, int Pipe, unsigned Seconds,
                                  pid_t Parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != Parent)
    _exit(1);
  const rlimit Memory{MemoryLimit, MemoryLimit}, NoCoreFile{0, 0};
  setrlimit(RLIMIT_DATA, &Memory);
  setrlimit(RLIMIT_CORE, &NoCoreFile);
  const itimerval CpuTime{{}, {Seconds, 0}};
  setitimer(ITIMER_PROF, &CpuTime, nullptr);
  alarm(Seconds == 0 ? 0 : std::max(Seconds, LongestWait));
  dup2(Pipe, STDOUT_FILENO);
  growHeapInLargeSteps();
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
  const pid_t Parent = getpid();
  const int Process = pipe2(Pipe.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (Process < 0)
    return Receive(
        createStringError("no process could be started: " + sys::StrError()));
  if (Process == 0)
    runChild(Work, Pipe[1], SecondsEach, Parent);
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
  else if (WIFSIGNALED(Status) && WTERMSIG(Status) == SIGPROF)
    Ended.Receive(createStringError(
        "it took more than %u s of CPU time (see --timeout)", SecondsEach));
  else if (WIFSIGNALED(Status) && WTERMSIG(Status) == SIGALRM)
    Ended.Receive(createStringError("it was blocked for hours"));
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

} // namespace gpu_tidy
