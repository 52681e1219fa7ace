#pragma once
#include <cuda.h>
#include <gtest/gtest.h>

template <class Base>
struct WithContext : Base {
  void SetUp() override {
    cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
  }
  CUcontext context;
};
using Inherited = WithContext<testing::Test>;
