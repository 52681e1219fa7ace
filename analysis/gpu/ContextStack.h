/// \file
/// Which context or device is current, and the contexts that a test owns.

#ifndef GPU_TIDY_ANALYSIS_GPU_CONTEXTSTACK_H
#define GPU_TIDY_ANALYSIS_GPU_CONTEXTSTACK_H

#include "analysis/gpu/ApiCall.h"
#include "analysis/gpu/Ledger.h"

namespace gpu_tidy {

class ContextStack : GpuPart {
public:
  explicit ContextStack(Gpu &G);

  void setDevice(const ApiCall &C);
  void resetDevice(const ApiCall &C);
  void createContext(const ApiCall &C);
  void retainPrimary(const ApiCall &C);
  void releasePrimary(const ApiCall &C);
  void getContext(const ApiCall &C);
  void setContext(const ApiCall &C);
  void pushContext(const ApiCall &C);
  void popContext(const ApiCall &C);

  Value currentContext();
  void select(const Value &Context);
  void destroyContext(Context &Destroyed);
  /// The paths on which the call that made the current context has failed.
  Guard failedPush();
  /// Runs \p Body as a new thread, which has its own current device.
  void onThread(llvm::function_ref<void()> Body);
  size_t selections() const { return Selections; }

private:
  struct StackEntry {
    Value Context;
    Guard Present;
    std::optional<Ledger::Id> Push;
    /// Where the call that added it failed; the stack is kept as if it had not.
    Guard Failed;
    const Site *At;
  };

  void forEachTop(llvm::function_ref<void(StackEntry &)> Visit);
  void pushFirstDevice();
  void push(const Value &Context, const ApiCall *By = nullptr,
            std::optional<Ledger::Id> Debt = std::nullopt);
  void remove(StackEntry &Entry);
  void discard(const Device &Place, Resources Kinds);

  std::deque<Context> Contexts;
  std::vector<StackEntry> Stack;
  /// The contexts from before the test that it has popped, and may put back.
  std::vector<Alternative> Borrowed;
  Guard HasPopped;
  bool OnMainThread = true;
  size_t Selections = 0;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_GPU_CONTEXTSTACK_H
