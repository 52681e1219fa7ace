// Each option of the .clang-tidy beside this file.
#include <cuda.h>
#include <gtest/gtest.h>

bool coin();
const CUmemPoolProps *cappedProps();
CUresult shimOpen(CUcontext *context, void *parameters, unsigned flags, CUdevice device);
CUresult shimClose(CUcontext context);

TEST(Wrappers, StandForTheirFunctions) {
  CUcontext kept, closed;
  shimOpen(&kept, nullptr, 0, 0);  // expect: gpu-leaked-context
  shimOpen(&closed, nullptr, 0, 0);
  shimClose(closed);
}

TEST(Strict, HoldsForOneCheckOnly) {
  CUcontext context;
  CUmemoryPool pool;
  cuCtxCreate(&context, nullptr, 0, 0);
  cuMemPoolCreate(&pool, cappedProps());  // expect: gpu-leaked-pool
  ASSERT_TRUE(coin());
  cuMemPoolDestroy(pool);
  cuCtxDestroy(context);
}

#define EXERCISE(Fixture, Name) \
  struct Name : Fixture {       \
    void run();                 \
  };                            \
  void Name::run()

struct Hooked {
  void prepare() {
    cuDevicePrimaryCtxRetain(&first, 0);
    cuDevicePrimaryCtxRetain(&second, 1);  // expect: gpu-leaked-context
  }
  void finish() { cuDevicePrimaryCtxRelease(0); }
  CUcontext first, second;
};

EXERCISE(Hooked, PushesAndLeaves) {
  cuCtxPushCurrent(first);  // expect: gpu-leaked-context
}
