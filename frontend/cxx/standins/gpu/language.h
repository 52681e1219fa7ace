// The keywords and built-in names that CUDA C++ and HIP share.
#pragma once
#pragma clang system_header
#include <stdbool.h>
#include <stddef.h>

#undef __host__
#undef __device__
#undef __global__
#ifdef __CUDA__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#else
#define __host__
#define __device__
#define __global__
#endif
#define __shared__
#define __constant__
#define __managed__
#define __grid_constant__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __cluster_dims__(...)
#define __align__(n) __attribute__((aligned(n)))

#include "vectors.h"

typedef struct dim3 {
  unsigned x, y, z;
#ifdef __cplusplus
  dim3(unsigned = 1, unsigned = 1, unsigned = 1);
#endif
} dim3;
extern const uint3 threadIdx, blockIdx, blockDim, gridDim;
extern const int warpSize;

#ifdef __CUDA__
__device__ void __syncthreads();
// What Clang makes of the chevrons. Any stream converts to void *.
int cudaConfigureCall(dim3, dim3, size_t = 0, void * = 0);
int __cudaPushCallConfiguration(dim3, dim3, size_t = 0, void * = 0);
#endif
