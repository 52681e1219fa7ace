#pragma once
#include <cuda.h>

// In a header, not even a lost handle is reported.
inline void losesAContextInAHeader() {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);
}

inline int leavesAContextCurrent() {
  CUcontext context;
  return cuCtxCreate(&context, nullptr, 0, 0);
}
