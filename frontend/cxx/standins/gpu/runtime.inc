// The types that the CUDA runtime and HIP spell alike, but for their prefix.
// N(Name) adds it. Numbers matter only where the model reads them.

typedef struct N(Array) *N(Array_t);
typedef const struct N(Array) *N(Array_const_t);
typedef void (*N(HostFn_t))(void *);
typedef void (*N(StreamCallback_t))(N(Stream_t), N(Error_t), void *);

typedef enum N(MemcpyKind) {
  N(MemcpyHostToHost),
  N(MemcpyHostToDevice),
  N(MemcpyDeviceToHost),
  N(MemcpyDeviceToDevice),
  N(MemcpyDefault),
  N(MemcpyDeviceToDeviceNoCU) = 1024,
} N(MemcpyKind);
typedef enum N(StreamCaptureMode) {
  N(StreamCaptureModeGlobal),
  N(StreamCaptureModeThreadLocal),
  N(StreamCaptureModeRelaxed),
} N(StreamCaptureMode);
typedef int N(MemPoolAttr);
enum {
  N(MemPoolReuseFollowEventDependencies) = 1,
  N(MemPoolReuseAllowOpportunistic),
  N(MemPoolReuseAllowInternalDependencies),
  N(MemPoolAttrReleaseThreshold),
};
typedef enum N(MemAllocationType) {
  N(MemAllocationTypeInvalid),
  N(MemAllocationTypePinned),
  N(MemAllocationTypeManaged),
} N(MemAllocationType);
typedef enum N(MemAllocationHandleType) {
  N(MemHandleTypeNone) = 0,
  N(MemHandleTypePosixFileDescriptor) = 1,
  N(MemHandleTypeWin32) = 2,
  N(MemHandleTypeWin32Kmt) = 4,
  N(MemHandleTypeFabric) = 8,
} N(MemAllocationHandleType);
typedef enum N(MemLocationType) {
  N(MemLocationTypeInvalid) = 0,
  N(MemLocationTypeNone) = 0,
  N(MemLocationTypeDevice),
  N(MemLocationTypeHost),
  N(MemLocationTypeHostNuma),
  N(MemLocationTypeHostNumaCurrent),
} N(MemLocationType);
typedef enum N(MemAccessFlags) {
  N(MemAccessFlagsProtNone) = 0,
  N(MemAccessFlagsProtRead) = 1,
  N(MemAccessFlagsProtReadWrite) = 3,
} N(MemAccessFlags);
enum {
  N(StreamDefault) = 0,
  N(StreamNonBlocking) = 1,
  N(EventDefault) = 0,
  N(EventDisableTiming) = 2,
  N(EventInterprocess) = 4,
  N(HostAllocDefault) = 0,
  N(IpcMemLazyEnablePeerAccess) = 1,
};

typedef struct N(MemLocation) { N(MemLocationType) type; int id; } N(MemLocation);
typedef struct N(MemAccessDesc) {
  N(MemLocation) location;
  N(MemAccessFlags) flags;
} N(MemAccessDesc);
typedef struct N(MemPoolProps) {
  N(MemAllocationType) allocType;
  N(MemAllocationHandleType) handleTypes;
  N(MemLocation) location;
  void *win32SecurityAttributes;
  size_t maxSize;
  unsigned short usage;
  unsigned char reserved[54];
} N(MemPoolProps);
typedef struct N(MemAllocNodeParams) {
  N(MemPoolProps) poolProps;
  const N(MemAccessDesc) *accessDescs;
  size_t accessDescCount, bytesize;
  void *dptr;
} N(MemAllocNodeParams);
typedef struct N(MemPoolPtrExportData) { char reserved[64]; } N(MemPoolPtrExportData);
typedef struct N(IpcMemHandle_t) { char reserved[64]; } N(IpcMemHandle_t);
typedef struct N(IpcEventHandle_t) { char reserved[64]; } N(IpcEventHandle_t);
typedef struct N(GraphEdgeData) { char reserved[8]; } N(GraphEdgeData);

typedef struct N(Extent) { size_t width, height, depth; } N(Extent);
typedef struct N(Pos) { size_t x, y, z; } N(Pos);
typedef struct N(PitchedPtr) { void *ptr; size_t pitch, xsize, ysize; } N(PitchedPtr);
N(Extent) MAKE(Extent)(size_t, size_t, size_t);
N(Pos) MAKE(Pos)(size_t, size_t, size_t);
N(PitchedPtr) MAKE(PitchedPtr)(void *, size_t, size_t, size_t);
typedef struct N(Memcpy3DParms) {
  N(Array_t) srcArray;
  N(Pos) srcPos;
  N(PitchedPtr) srcPtr;
  N(Array_t) dstArray;
  N(Pos) dstPos;
  N(PitchedPtr) dstPtr;
  N(Extent) extent;
  N(MemcpyKind) kind;
} N(Memcpy3DParms);
typedef struct N(KernelNodeParams) {
  void *func;
  dim3 gridDim, blockDim;
  unsigned sharedMemBytes;
  void **kernelParams, **extra;
} N(KernelNodeParams);
typedef struct N(MemsetParams) {
  void *dst;
  size_t pitch;
  unsigned value, elementSize;
  size_t width, height;
} N(MemsetParams);
typedef struct DEVICE_PROPERTIES {
  char name[256], gcnArchName[256];
  size_t totalGlobalMem, sharedMemPerBlock;
  int warpSize, maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3];
  int major, minor, multiProcessorCount, managedMemory, unifiedAddressing;
} DEVICE_PROPERTIES;

typedef struct N(ChannelFormatDesc) { int x, y, z, w, f; } N(ChannelFormatDesc);
N(ChannelFormatDesc) N(CreateChannelDesc)(int, int, int, int, int);
#ifdef __cplusplus
template <class T> N(ChannelFormatDesc) N(CreateChannelDesc)();
#endif

const char *N(GetErrorString)(N(Error_t));
const char *N(GetErrorName)(N(Error_t));

#undef N
#undef MAKE
#undef DEVICE_PROPERTIES
