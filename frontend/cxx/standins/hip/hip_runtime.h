// Stands in for HIP's headers. Names that are not here are declared on first
// use; the functions come from the API table.
#pragma once
#pragma clang system_header
#include "../gpu/language.h"

#if !defined(__HIP_PLATFORM_AMD__) && !defined(__HIP_PLATFORM_NVIDIA__)
#define __HIP_PLATFORM_AMD__ 1
#endif
#define HIP_VERSION_MAJOR 7
#define HIP_VERSION_MINOR 0
#define HIP_VERSION_PATCH 0
#define HIP_VERSION 70000000
#define HIP_SYMBOL(name) (&(name))
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED(type, name) extern type name[];
#define hipStreamLegacy ((hipStream_t)1)
#define hipStreamPerThread ((hipStream_t)2)
#define hipThreadIdx_x threadIdx.x
#define hipBlockIdx_x blockIdx.x
#define hipBlockDim_x blockDim.x
#define hipGridDim_x gridDim.x
#define GPU_TIDY_LAUNCH(kernel, grid, block, shared, stream, ...)              \
  do {                                                                         \
    kernel<<<(grid), (block), (shared), (stream)>>>(__VA_ARGS__);              \
  } while (0)
#define hipLaunchKernelGGL(kernel, ...) GPU_TIDY_LAUNCH((kernel), __VA_ARGS__)

typedef enum hipError_t {
  hipSuccess = 0,
  hipErrorInvalidValue = 1,
  hipErrorOutOfMemory = 2,
  hipErrorInvalidDevice = 101,
  hipErrorNoDevice = 100,
  hipErrorNotReady = 600,
  hipErrorPeerAccessAlreadyEnabled = 704,
  hipErrorPeerAccessNotEnabled = 705,
  hipErrorNotSupported = 801,
} hipError_t;

typedef int hipDevice_t, hipDeviceAttribute_t, hipMemoryType, hipArray_Format,
    hipDriverProcAddressQueryResult, hipGraphExecUpdateResult;
typedef void *hipDeviceptr_t;
typedef struct ihipCtx_t *hipCtx_t;
typedef struct ihipStream_t *hipStream_t;
typedef struct ihipEvent_t *hipEvent_t;
typedef struct ihipGraph *hipGraph_t;
typedef struct hipGraphNode *hipGraphNode_t;
typedef struct hipGraphExec *hipGraphExec_t;
typedef struct ihipModule_t *hipModule_t;
typedef struct ihipModuleSymbol_t *hipFunction_t;
typedef struct ihipMemPoolHandle_t *hipMemPool_t;
typedef struct ihipMemGenericAllocationHandle *hipMemGenericAllocationHandle_t;

#define N(name) hip##name
#define MAKE(name) make_hip##name
#define DEVICE_PROPERTIES hipDeviceProp_t
#include "../gpu/runtime.inc"

typedef int hipMemAllocationGranularity_flags;
typedef struct hipPointerAttribute_t {
  hipMemoryType type, memoryType;
  int device, isManaged;
  void *devicePointer, *hostPointer;
  unsigned allocationFlags;
} hipPointerAttribute_t;
typedef struct hipMemAllocationProp {
  hipMemAllocationType type;
  hipMemAllocationHandleType requestedHandleType;
  hipMemLocation location;
  void *win32HandleMetaData;
} hipMemAllocationProp;
typedef struct {
  size_t srcXInBytes, srcY, srcZ, srcLOD, srcPitch, srcHeight;
  size_t dstXInBytes, dstY, dstZ, dstLOD, dstPitch, dstHeight;
  size_t WidthInBytes, Height, Depth;
  hipMemoryType srcMemoryType, dstMemoryType;
  hipDeviceptr_t srcDevice, dstDevice;
  hipArray_t srcArray, dstArray;
  const void *srcHost;
  void *dstHost;
} hip_Memcpy2D, HIP_MEMCPY3D;

#include "../gpu/hip_functions.inc"
