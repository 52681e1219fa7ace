// A call that the parser loses is reported, unless no enabled check cares about it.
#include <cuda.h>
#include <gtest/gtest.h>

#include "generated/compat.h"

TEST(Lost, InADeclaration) {
  CUcontext context;
  CUresult status MAYBE_UNUSED = cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-not-analysed
}

TEST(Lost, ReleaseCausesNoFalseLeak) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);
  CUresult status MAYBE_UNUSED = cuCtxDestroy(context);  // expect: gpu-not-analysed
}

TEST(Lost, OfInterestToACheckThatIsOff) {
  CUevent event;
  CUresult status MAYBE_UNUSED = cuEventCreate(&event, 0);
}

TEST(Kept, InTheOddArgumentsOfUnknownMacros) {
  CUcontext context;
  WITH_RETRIES(3, { cuCtxCreate(&context, nullptr, 0, 0); });  // expect: gpu-leaked-context
  CHECK_AS(int, cuCtxCreate(&context, nullptr, 0, 0));         // expect: gpu-leaked-context
  FOR_EACH_DEVICE(int id) {
    cuCtxCreate(&context, nullptr, 0, id);  // expect: gpu-leaked-context
  }
}
