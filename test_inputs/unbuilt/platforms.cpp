// Branches for another platform, behind macros that the project derives.
#include <gtest/gtest.h>
#include <hip/hip_runtime.h>

#if defined(__HIP_PLATFORM_AMD__)
#define ON_AMD 1
#define ON_NVIDIA 0
#elif defined(__HIP_PLATFORM_NVIDIA__)
#define ON_AMD 0
#define ON_NVIDIA 1
#endif
#define RETIRED 0

TEST(Platforms, NvidiaNeedsAContext) {
#if ON_NVIDIA
  hipCtx_t context;
  hipCtxCreate(&context, 0, 0);  // expect: gpu-leaked-context
#endif
}

TEST(Platforms, EachTidiesUpItsOwn) {
#if ON_AMD
  hipDeviceEnablePeerAccess(1, 0);
#else
  hipCtx_t context;
  hipCtxCreate(&context, 0, 0);
#endif
#if ON_NVIDIA
  hipCtxDestroy(context);
#else
  hipDeviceDisablePeerAccess(1);
#endif
}

TEST(Platforms, OptionOnTheDefaultOne) {
#if ON_AMD
#ifdef WITH_PEERS
  hipDeviceEnablePeerAccess(1, 0);  // expect: gpu-leaked-peer-access
#endif
#endif
}

#ifdef WITH_DRIVER
#define PREPARE(context) hipCtxCreate(&context, 0, 0)
#else
#define PREPARE(context)
#endif

TEST(Platforms, MacroThatIsEmptyByDefault) {
  hipCtx_t context;
  PREPARE(context);  // expect: gpu-leaked-context
}

TEST(Platforms, NoBuildTakesThis) {
#if RETIRED
  hipDeviceEnablePeerAccess(1, 0);
#endif
}

#ifdef _WIN32
#include <windows.h>

DWORD WINAPI onThread(void *) {
  hipCtx_t context;
  hipCtxCreate(&context, 0, 0);  // expect: gpu-leaked-context
  return 0;
}
#endif
