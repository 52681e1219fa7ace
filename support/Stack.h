/// \file
/// Room for deep recursion.

#ifndef GPU_TIDY_SUPPORT_STACK_H
#define GPU_TIDY_SUPPORT_STACK_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/thread.h"

namespace gpu_tidy {

/// Nested brackets, long expressions and deep call chains are all followed by
/// recursion.
inline void runOnLargeStack(llvm::function_ref<void()> Work) {
  constexpr unsigned Size = 512 << 20;
  llvm::thread(std::optional(Size), Work).join();
}

} // namespace gpu_tidy

#endif // GPU_TIDY_SUPPORT_STACK_H
