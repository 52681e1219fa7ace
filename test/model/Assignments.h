/// \file
/// Lists the paths of a few conditions, to check guards one path at a time.

#ifndef GPU_TIDY_TEST_MODEL_ASSIGNMENTS_H
#define GPU_TIDY_TEST_MODEL_ASSIGNMENTS_H

#include "analysis/engine/Guard.h"
#include "llvm/ADT/STLExtras.h"
#include <vector>

namespace gpu_tidy {

/// Element I is the one path on which condition K has the value of bit K of I.
inline std::vector<Guard> assignments(llvm::ArrayRef<Guard> Conditions) {
  std::vector<Guard> Each(size_t{1} << Conditions.size(), Guard::always());
  for (const auto [I, Path] : llvm::enumerate(Each))
    for (const auto [K, Condition] : llvm::enumerate(Conditions))
      Path &= (I >> K) & 1 ? Condition : ~Condition;
  return Each;
}

} // namespace gpu_tidy

#endif // GPU_TIDY_TEST_MODEL_ASSIGNMENTS_H
