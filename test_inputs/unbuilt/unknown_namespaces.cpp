// Clang drops these statements unless the unknown names in them are respelled.
#include <cuda.h>
#include <gtest/gtest.h>

#include "absent/library.h"

TEST(Unknown, AGuardTakesOver) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);
  absent::detail::Guard<CUcontext> guard(context);
}

TEST(Unknown, AFunctionTakesOver) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);
  absent::adopt(context);
}

TEST(Unknown, AnArgumentIsNotLost) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, absent::kFlags, kDevice);  // expect: gpu-leaked-context
}

TEST(Unknown, ARangeKeepsItsBody) {
  for (int device : absent::devices()) {
    CUcontext context;
    cuCtxCreate(&context, nullptr, 0, device);  // expect: gpu-leaked-context
  }
}

struct WithUnknownMember : testing::Test {
  absent::Buffer<int> buffer;
  CUcontext context;
};

TEST_F(WithUnknownMember, StaysAFixture) {
  cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
}
