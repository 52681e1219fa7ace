/// \file
/// The state of the GPUs during one entry: the world that the interpreter acts
/// on.

#ifndef GPU_TIDY_ANALYSIS_GPU_GPU_H
#define GPU_TIDY_ANALYSIS_GPU_GPU_H

#include "analysis/engine/Interpreter.h"
#include "analysis/gpu/Assumptions.h"
#include "analysis/gpu/BufferTable.h"
#include "analysis/gpu/CommandLists.h"
#include "analysis/gpu/ContextStack.h"
#include "analysis/gpu/DeviceTable.h"
#include "analysis/gpu/GraphTable.h"
#include "analysis/gpu/HandleTable.h"
#include "analysis/gpu/Observer.h"
#include "analysis/gpu/OutsideCalls.h"
#include "analysis/gpu/PeerAccess.h"
#include "analysis/gpu/SettingTable.h"
#include "analysis/gpu/StreamTable.h"
#include "analysis/gpu/WorkQueue.h"

namespace gpu_tidy {

/// The child processes whose code has been followed.
struct ChildProcesses {
  void noteUse(bool MayUse) { MayUseMemory |= IsInside && MayUse; }

  bool IsInside = false, AnyRan = false, MayUseMemory = false;
};

class Gpu final : public Domain {
public:
  Gpu(Interpreter &Run, const Reach &Reached,
      llvm::ArrayRef<std::unique_ptr<Observer>> Observers, unsigned Hints)
      : Run(Run), Reached(Reached), Outside(*this, Hints),
        Observers(Observers) {}
  Gpu(const Gpu &) = delete;
  Gpu &operator=(const Gpu &) = delete;

  template <typename... Parameters, typename... Values>
  void emit(void (Observer::*Event)(Gpu &, Parameters...),
            const Values &...With) {
    for (const std::unique_ptr<Observer> &Each : Observers)
      ((*Each).*Event)(*this, With...);
  }

  Mark mark() override;
  Obligations obligations() const override;
  void blanked(const ir::Node &Blank, const Site &Made,
               bool InMutableGlobal) override;
  void read(Cell &From, const ir::Node &By, bool IsPolling) override;
  void store(Cell &To, const Value &V, const ir::Node &By) override;
  void expired(const Cell &Object) override;
  void tested(Atom Status, int64_t Against, const ir::Node &By) override {
    Outside.noteTest(Status, Against);
    emit(&Observer::statusTested, Status, Against, By);
  }
  void loseSightOf(Atom A) override { Assume.handedOn(Reason::Escape, A); }
  void leaveUnfilled(Atom A) override { emit(&Observer::exposed, A); }
  Value call(const ir::Node &Call, Atom Callee,
             llvm::ArrayRef<Operand> Given) override {
    return Outside.call(Call, Callee, Given);
  }
  Value callLibrary(const ir::Node &Call,
                    llvm::ArrayRef<Operand> Given) override {
    return Outside.callLibrary(Call, Given);
  }
  void name(size_t First, llvm::StringRef Name) override;
  void nameModelled(size_t First, llvm::StringRef Name,
                    const Value &Holder) override;
  void passUp(size_t First, const Value &Carrier, const Site &Call,
              llvm::StringRef Name) override;
  void runThread(llvm::function_ref<void()> Body, bool IsProcess) override;
  void guessedBranch(Mark Before) override;
  bool isTouchedBy(const ir::Node &Code) const override {
    return Reached.from(Code).touchesGpu();
  }
  void abandon(Guard When) override { Assume.neverTaken(When); }
  void mayHaveRun(const ir::Node &Arm) override {
    Assume.mayRun(Reason::LongLoop, Reached.from(Arm));
  }
  void leftLoop(Mark Before, Mark BeforeLastIteration, Guard Guessed,
                Guard Cut) override;

  Interpreter &Run;
  const Reach &Reached;
  Paths &P = Run.P;
  Ordering Order{P};
  Ledger Debts{P};
  Assumptions Assume{*this};
  DeviceTable Devices{*this};
  ContextStack Contexts{*this};
  PeerAccess Peers{*this};
  HandleTable Handles{*this};
  BufferTable Buffers{*this};
  StreamTable Streams{*this};
  WorkQueue Queued{*this};
  GraphTable Graphs{*this};
  CommandLists Lists{*this};
  SettingTable Settings{*this};
  ChildProcesses Children;
  /// The streams and the memory that models have made.
  std::vector<Atom> Modelled;

private:
  /// The name of a stream or of memory, or else null.
  llvm::StringRef *variableOf(Atom Handle);
  void markMoving(const Cell &Object, bool IsMoving);
  void readElements(const Cell &Container, const ir::Node &By);

  OutsideCalls Outside;
  llvm::ArrayRef<std::unique_ptr<Observer>> Observers;
  std::vector<Assumptions::Mark> Marks;
  bool HasMovedBuffers = false;
};

/// Whether \p C is the limit of one of the Descriptor's objects, by its name.
bool isLimit(const Cell &C, const Descriptor &Of);

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_GPU_GPU_H
