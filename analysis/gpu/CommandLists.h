/// \file
/// Lists of commands, and the queues that run them, for the rows that have
/// HasCommandLists.

#ifndef GPU_TIDY_ANALYSIS_GPU_COMMANDLISTS_H
#define GPU_TIDY_ANALYSIS_GPU_COMMANDLISTS_H

#include "analysis/gpu/ApiCall.h"

namespace gpu_tidy {

/// A regular list keeps its commands until a queue executes it. An immediate
/// list is a queue. An event may be signalled after the wait for it is queued,
/// so a queue holds a command back, and all that follow it, until then.
class CommandLists : GpuPart {
public:
  using GpuPart::GpuPart;

  void createQueue(const ApiCall &C);
  void createList(const ApiCall &C);
  void closeList(const ApiCall &C);
  void resetList(const ApiCall &C);
  void executeLists(const ApiCall &C);
  void createSignal(const ApiCall &C);
  void setSignal(const ApiCall &C);
  void clearSignal(const ApiCall &C);

  void append(const ApiCall &C, const Work &W);
  /// The host waits for the call's queue, or for all if it names none.
  void synchronise(const ApiCall &C);
  /// The host waits for an event, whoever has signalled it.
  void await(Atom Handle);
  /// Code that is not followed has \p Handle: it may add commands, or wait.
  void lend(Atom Handle, bool MayWait);

  /// The entry closes and executes nothing, and yet waits, so the lists that
  /// predate it are immediate.
  bool InputsAreImmediate = false;

private:
  /// An ApiCall that outlasts its arguments.
  struct Submission {
    const Api &Row;
    const Site &At;
    llvm::SmallVector<Argument, 8> Arguments;
  };
  struct Command {
    /// The paths on which it is in its list, or has yet to run.
    Guard When;
    Work Does = {};
    llvm::SmallVector<Alternative, 1> Awaits = {};
    Value Signals = {}, Clears = {};
    /// What has put it on a queue.
    const Submission *By = nullptr;
  };
  struct List {
    Stream *On = nullptr;
    bool IsQueue = false;
    std::vector<Command> Commands;
    /// A queue's ze_command_queue_mode_t.
    Value Mode;
    /// Where it may have commands that were not seen.
    Guard IsUntracked;
  };
  using Commands = std::vector<Command>;

  List &addList(bool IsQueue, llvm::StringRef Name);
  List *listOf(Atom Handle);
  void forEachElement(const Value &Array, const Value &Count,
                      llvm::function_ref<void(Atom)> Visit);
  Command waitsOf(const ApiCall &C);
  Command unknownCommand();
  Guard isSynchronous(const List &Queue);
  void submit(const ApiCall &C, const Commands &Added);
  void forgive(const Commands &Added);
  void signal(const Value &Handle, const Stream *After);
  void clear(const Value &Handle);
  void run(const List &Queue, const Command &Next);
  bool advance(List &Queue);
  void advance();
  void forgiveHeldWork();
  void unblock(List &Queue);
  void synchronise(List &Queue);

  /// Every queue is here, as a list may use the memory of any device.
  Device *Place = nullptr;
  std::deque<List> Lists;
  llvm::DenseMap<Atom, List *> ByHandle;
  std::deque<Submission> Submissions;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_GPU_COMMANDLISTS_H
