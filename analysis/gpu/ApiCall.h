/// \file
/// A call to a modelled function, and what the parts that act on it share.

#ifndef GPU_TIDY_ANALYSIS_GPU_APICALL_H
#define GPU_TIDY_ANALYSIS_GPU_APICALL_H

#include "analysis/gpu/Api.h"
#include "analysis/gpu/Objects.h"

namespace gpu_tidy {

class Gpu;

struct Argument {
  Value Passed;
  /// The ir::Op::Argument, which has its name and flags.
  const ir::Node *Source;
};

struct ApiCall {
  const Api &Row;
  const Site &At;
  llvm::ArrayRef<Argument> Arguments;
  Atom Status;
  bool PerThreadStream;

  const Argument *find(Role Part) const {
    const std::optional<unsigned> I = Row.position(Part);
    return I && *I < Arguments.size() ? &Arguments[*I] : nullptr;
  }
  /// The argument that plays \p Part, or 0 if there is none.
  Value operator[](Role Part) const {
    const Argument *A = find(Part);
    return A ? A->Passed : Atom::integer(0);
  }
  llvm::StringRef nameOf(Role Part) const {
    const Argument *A = find(Part);
    return A ? A->Source->Name : "";
  }
  Guard succeeds(Symbols &S) const { return ~S.truth(Status); }
};

/// Every operation acts on the current paths.
///
/// What could cause a finding, such as an acquire or a write, happens only
/// where the call succeeds. What could prevent one happens regardless.
class GpuPart {
public:
  explicit GpuPart(Gpu &G);

protected:
  Gpu &G;
  Paths &P;
  Symbols &S;
  Memory &M;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_GPU_APICALL_H
