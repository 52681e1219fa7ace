// A marker is unused when its check would say nothing there, whether that check is on or not.
// checks: gpu-unused-suppression,-gpu-leaked-context
#include <cuda.h>

const char *const kText = "// uncapped-pool-ok";

void needed() {
  CUmemPoolProps props{};  // uncapped-pool-ok
}

void stale() {
  CUmemPoolProps props{};  // uncapped-pool-ok expect: gpu-unused-suppression
  props.maxSize = 1 << 20;
}

void misplaced() {
  // uncapped-pool-ok expect: gpu-unused-suppression

  CUmemPoolProps props{};  // expect: gpu-uncapped-pool
}

void neededByACheckThatIsOff() {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);  // leaked-context-ok
}

void noGpuCodeAtAll() {
  int count = 0;  // leaked-pool-ok expect: gpu-unused-suppression
}
