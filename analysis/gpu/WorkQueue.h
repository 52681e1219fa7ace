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
  void share(const ApiCall &C);
  void callBack(const ApiCall &C);
  void setKernelArgument(const ApiCall &C);

  /// Runs \p W on the call's stream, or adds it to a graph.
  void submit(const ApiCall &C, const Work &W);
  void run(const ApiCall &C, Stream &Queue, const Work &W);
  void pend(Buffer &Target, const PendingWrite &Write, Guard Valid);
  void finishImports();

  const PendingWrite &write(Ordering::WriteId Id) const { return Writes[Id]; }

private:
  void addAccess(Work &Into, const Value &Pointer, Access::Mode How,
                 llvm::StringRef Name);
  void addEnd(Work &Into, const ApiCall &C, Role Part);
  void addKernelArgument(Work &Into, const Value &Kernel, size_t Position,
                         const Value &Pointer, llvm::StringRef Name);
  void perform(const ApiCall &C, const Stream &On, const Work &W, Guard Valid);

  /// Indexed by Ordering::WriteId.
  std::vector<PendingWrite> Writes;
  llvm::DenseMap<Atom, Cell *> KernelArguments;
  /// Where shared memory is read; made at the first hand-off.
  Device *OtherProcess = nullptr;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_GPU_WORKQUEUE_H
