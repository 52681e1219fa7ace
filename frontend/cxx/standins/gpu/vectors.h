// The built-in vector types.
#ifndef GPU_TIDY_VECTORS
#pragma clang system_header
#define GPU_TIDY_VECTORS(name, T)                                              \
  typedef struct name##1 { T x; } name##1;                                     \
  typedef struct name##2 { T x, y; } name##2;                                  \
  typedef struct name##3 { T x, y, z; } name##3;                               \
  typedef struct name##4 { T x, y, z, w; } name##4;
GPU_TIDY_VECTORS(char, signed char)
GPU_TIDY_VECTORS(uchar, unsigned char)
GPU_TIDY_VECTORS(short, short)
GPU_TIDY_VECTORS(ushort, unsigned short)
GPU_TIDY_VECTORS(int, int)
GPU_TIDY_VECTORS(uint, unsigned)
GPU_TIDY_VECTORS(long, long)
GPU_TIDY_VECTORS(ulong, unsigned long)
GPU_TIDY_VECTORS(longlong, long long)
GPU_TIDY_VECTORS(ulonglong, unsigned long long)
GPU_TIDY_VECTORS(float, float)
GPU_TIDY_VECTORS(double, double)
#endif
