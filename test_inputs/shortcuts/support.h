// The sources beside this file name no GPU function themselves.
#pragma once
#include <cuda.h>

namespace support {
using Handle = CUcontext;
using Recipe = CUmemPoolProps;

inline Handle innermost() {
  Handle handle;
  cuCtxCreate(&handle, nullptr, 0, 0);
  return handle;
}
inline Handle open() { return innermost(); }
inline void close(Handle handle) { cuCtxDestroy(handle); }

struct Opener {
  Handle operator()() const { return open(); }
  Handle operator*() const { return open(); }
};
}  // namespace support

#define OPEN(handle) cuCtxCreate(&handle, nullptr, 0, 0)
#define OPEN_INDIRECTLY(handle) OPEN(handle)
