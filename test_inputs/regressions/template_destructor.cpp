#include <cuda.h>
#include <gtest/gtest.h>

template <class T> struct Pushed {
  explicit Pushed(CUcontext context) { cuCtxPushCurrent(context); }
  ~Pushed() { cuCtxPopCurrent(nullptr); }
};

template <class T> struct NeverInstantiated : testing::Test {};
TYPED_TEST_SUITE_P(NeverInstantiated);
extern CUcontext shared;

TYPED_TEST_P(NeverInstantiated, ItsGuardStillPops) { Pushed<TypeParam> guard(shared); }

TYPED_TEST_P(NeverInstantiated, ItsLeakIsStillSeen) {
  cuCtxPushCurrent(shared); // expect: gpu-leaked-context
  Pushed<TypeParam> guard(shared);
}
