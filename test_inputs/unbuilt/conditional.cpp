// With no compile command, branches behind undefined macros are analysed too.
#include <cuda.h>
#include <gtest/gtest.h>

#include "generated/config.h"

#ifdef HAVE_FABRIC
TEST(Conditional, WholeTest) {
  CUmemPoolProps props{};  // expect: gpu-uncapped-pool
}
#endif

TEST(Conditional, MatchingGuards) {
  CUcontext context;
#if NEEDS_CONTEXT
  cuCtxCreate(&context, nullptr, 0, 0);
#endif
  cuCtxSynchronize();
#if NEEDS_CONTEXT
  cuCtxDestroy(context);
#endif
}

TEST(Conditional, CreateDiffersByVersion) {
  CUcontext context;
#if CUDA_VERSION >= 13000
  cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
#else
  cuCtxCreate(&context, 0, 0);
#endif
}

TEST(Conditional, CapNeedsARecentVersion) {
  CUmemPoolProps props{};
#if CUDA_VERSION >= 12020
  props.maxSize = 1 << 20;
#endif
}

TEST(Conditional, BothBranchesLeak) {
  CUcontext context;
#if defined(USE_PRIMARY)
  cuDevicePrimaryCtxRetain(&context, 0);  // expect: gpu-leaked-context
#else
  cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
#endif
}

TEST(Conditional, CommentedOut) {
#if 0
  CUmemPoolProps props{};
#endif
}

struct Optional : testing::Test {
  void SetUp() override {
#ifdef HAVE_REFERENCE_DATA
    count = 1;
#else
    GTEST_SKIP();
#endif
  }
  int count = 0;
};

TEST_F(Optional, IsSkippedOnlyInSomeBuilds) {
#ifndef HAVE_SECOND_DEVICE
  GTEST_SKIP();
#endif
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
}
