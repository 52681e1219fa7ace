/// \file
/// Copies, memsets and kernels: what they touch, and where they are queued.

#ifndef GPU_TIDY_ANALYSIS_GPU_WORKQUEUE_H
#define GPU_TIDY_ANALYSIS_GPU_WORKQUEUE_H

#include "analysis/gpu/ApiCall.h"

namespace gpu_tidy {

class WorkQueue : GpuPart {
public:
  using GpuPart::GpuPart;

  void transfer(const ApiCall &C);
  void launchWithArray(const ApiCall &C);
  void launch(const ApiCall &C);
  void enqueue(const ApiCall &C);
  void share(const ApiCall &C);
  void callBack(const ApiCall &C);
  void setKernelArgument(const ApiCall &C);

  /// Runs \p W on the call's stream, or adds it to a graph.
  void submit(const ApiCall &C, const Work &W);
  void run(const ApiCall &C, Stream &Queue, const Work &W);
  /// As run(), with no wait before or after.
  void perform(const ApiCall &C, const Stream &On, const Work &W, Guard Valid);
  void pend(const PendingUse &Use, Guard Valid);
  void free(const ApiCall &C);
  /// Unseen code that is given one stream and device memory queues work there.
  /// Says whether this call does.
  bool presumeWork(const ir::Node &Call, llvm::ArrayRef<Operand> Given);
  /// The same for a library's arrays, on that library's current stream.
  bool presumeArrayWork(const ir::Node &Call, llvm::ArrayRef<Operand> Given);
  void noteHostWrite(Cell &To, const ir::Node &By);
  void finishImports();

  const PendingUse &use(Ordering::UseId Id) const { return Uses[Id]; }

private:
  void addAccess(Work &Into, const Value &Pointer, Access::Mode How,
                 llvm::StringRef Name);
  void addEnd(Work &Into, const ApiCall &C, Role Part);
  void addKernelArgument(Work &Into, const Value &Kernel, size_t Position,
                         const Value &Pointer, const ir::Node *Source,
                         Selection &Picks);
  void presumeOnCurrentStream(Access A, const Site &At);
  void perform(PendingUse Use, Guard Valid);

  /// Indexed by Ordering::UseId.
  std::deque<PendingUse> Uses;
  llvm::DenseMap<Atom, Cell *> KernelArguments;
  /// Where shared memory is read; made at the first hand-off.
  Device *OtherProcess = nullptr;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_GPU_WORKQUEUE_H
