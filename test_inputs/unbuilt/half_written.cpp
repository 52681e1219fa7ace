// A file that is still being typed keeps its findings, and says what it could not read.
#include <cuda.h>
#include <gtest/gtest.h>

TEST(Typing, Before) {
  CUmemPoolProps props{};  // expect: gpu-uncapped-pool
}

TEST(Typing, BrokenCall) {
  CUcontext context;
  cuCtxCreate(&context, * / );  // expect: gpu-not-analysed
}

TEST(Typing, BrokenCallIsAccepted) {
  CUcontext context;
  cuCtxCreate(&context, * / );  // not-analysed-ok
}

TEST(Typing, BrokenLineLosesNoCall) {
  int count = ;
  CUmemPoolProps props{};  // expect: gpu-uncapped-pool
}

void neverClosed() {
  if (true) {

TEST(Typing, After) {
  CUmemPoolProps props{};  // expect: gpu-uncapped-pool
}
