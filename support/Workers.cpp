#include "support/Workers.h"
#include "support/Stack.h"
#include "llvm/Support/Alignment.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/MemAlloc.h"
#include "llvm/Support/raw_ostream.h"
#include <array>
#include <bit>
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

static constexpr size_t HugePage = 2 << 20;

/// Runs \p Work on a new thread, which has a new heap too: filling the gaps in
/// the parent's would copy a page for each. That heap only grows, and by
/// default each page of it would cost a system call and a fault.
static void runOnNewHeap(function_ref<void()> Work) {
  constexpr int Step = 60 << 20;
  mallopt(M_TOP_PAD, Step);
  mallopt(M_MMAP_THRESHOLD, Step / 2);
  runOnLargeStack([&] {
    const uintptr_t Start = alignAddr(safe_malloc(1), Align(getpagesize()));
    madvise(std::bit_cast<void *>(Start), Step, MADV_HUGEPAGE);
    // Small pages hold the heap's start already, so step past them.
    BuryPointer(safe_malloc(HugePage));
    Work();
  });
}

// The linker's marks around the program's code and constants.
[[gnu::visibility("hidden")]] extern const char
    ProgramStart asm("__ehdr_start");
extern const char ProgramEnd asm("_edata");

/// Each child maps the program anew, which takes hundreds of faults unless it
/// lies in huge pages. A kernel that cannot see to that refuses.
static void gatherProgramInHugePages() {
  constexpr int Collapse = 25; // MADV_COLLAPSE, which older C libraries lack.
  const uintptr_t Start = alignAddr(&ProgramStart + 1, Align(HugePage));
  for (const int Advice : {MADV_HUGEPAGE, Collapse})
    madvise(std::bit_cast<void *>(Start),
            std::bit_cast<uintptr_t>(&ProgramEnd) - Start, Advice);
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
  runOnNewHeap([&] {
    raw_fd_ostream Result(Pipe, /*shouldClose=*/false);
    Work(Result);
    Result.flush();
    // Nothing that the child holds is worth the time to destroy.
    _exit(0);
  });
  llvm_unreachable("the job's thread ends the process");
}

void Workers::start(Job Work, Receiver Receive) {
  while (Children.size() >= Count)
    collect();
  // By then the run is long enough to repay the cost.
  constexpr unsigned ManyJobs = 8;
  if (++Started == ManyJobs)
    gatherProgramInHugePages();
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
