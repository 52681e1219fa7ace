/// \file
/// Calls to code that is not entered: the GPU API, libraries and unseen code.

#ifndef GPU_TIDY_ANALYSIS_GPU_OUTSIDECALLS_H
#define GPU_TIDY_ANALYSIS_GPU_OUTSIDECALLS_H

#include "analysis/engine/Domain.h"
#include "analysis/gpu/ApiCall.h"

namespace gpu_tidy {

class OutsideCalls : GpuPart {
public:
  using Operands = llvm::ArrayRef<Operand>;

  /// \p Hints apply to every call.
  OutsideCalls(Gpu &G, unsigned Hints) : GpuPart(G), Hints(Hints) {}

  Value call(const ir::Node &N, Atom Callee, Operands Given);
  Value callLibrary(const ir::Node &N, Operands Given);
  /// The test compares \p Status with \p Against.
  void noteTest(Atom Status, int64_t Against);

private:
  Value callApi(const ir::Node &N, const Api &Named, unsigned OwnHints,
                Operands Given);
  Atom lastError();
  void apply(const ApiCall &C);
  Atom statusAmong(Operands Given);
  Value callUnseen(const ir::Node &N, Operands Given);
  void expose(const Value &V);

  unsigned Hints;
  /// The status of the last call to a runtime API.
  Atom Latest;
  /// Where a call has found no device, which no later one will.
  Guard WithoutDevice;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_GPU_OUTSIDECALLS_H
