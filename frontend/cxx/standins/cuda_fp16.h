// Stands in for CUDA's 16-bit floating-point types, whose values never matter.
#pragma once
#pragma clang system_header
#include "cuda_runtime.h"
#ifdef __cplusplus
#define GPU_TIDY_NUMBER(name)                                                  \
  struct name {                                                                \
    name() = default;                                                          \
    name(double);                                                              \
    operator float() const;                                                    \
    unsigned short __x;                                                        \
  };                                                                           \
  struct name##2 {                                                             \
    name x, y;                                                                 \
  };
GPU_TIDY_NUMBER(__half)
GPU_TIDY_NUMBER(__nv_bfloat16)
#endif
