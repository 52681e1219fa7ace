#pragma once

#include <cuda.h>

#include <stdexcept>
#include <string>

/// Takes a driver call that must succeed, in any test framework.
inline void ok(CUresult status)
{
  if (status != CUDA_SUCCESS) { throw std::runtime_error{"CUDA error " + std::to_string(status)}; }
}

inline CUmemPoolProps const* pool_props()
{
  static CUmemPoolProps props{};
  props.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
  props.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  props.maxSize = 1 << 20;
  return &props;
}

#if CUDA_VERSION >= 13000
#define CREATE_CONTEXT(result, device) cuCtxCreate(result, nullptr, 0, device)
#else
#define CREATE_CONTEXT(result, device) cuCtxCreate(result, 0, device)
#endif

// These two are in a shared library.

/// Makes a pool at its first call, and keeps it.
CUmemoryPool cached_pool();

CUmemoryPool new_pool();
