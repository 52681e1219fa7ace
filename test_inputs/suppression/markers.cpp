// Where a marker counts, and where it does not.
#include <cuda.h>
#include <cuda_runtime.h>

#include <cstdio>

bool coin();

void onTheStatement() {
  CUmemPoolProps bare{};       // uncapped-pool-ok
  CUmemPoolProps explained{};  // uncapped-pool-ok: tests the default
  CUmemPoolProps inBlock{};    /* uncapped-pool-ok */
}

void onAnyLineOfTheStatement() {
  CUcontext context;
  cuCtxCreate(&context,
              nullptr,  // leaked-context-ok
              0, 0);
}

void inTheCommentAbove() {
  // uncapped-pool-ok: the marker may open a comment
  // that goes on for another line.
  CUmemPoolProps first{};
  /* A block comment,
     uncapped-pool-ok
   */
  CUmemPoolProps second{};
  CUmemPoolProps third{};  // expect: gpu-uncapped-pool
}

void blankLineInBetween() {
  // uncapped-pool-ok

  CUmemPoolProps props{};  // expect: gpu-uncapped-pool
}

void trailingCommentCoversItsOwnLineOnly() {
  int unrelated = 0;       // uncapped-pool-ok
  CUmemPoolProps props{};  // expect: gpu-uncapped-pool
}

// uncapped-pool-ok
void aboveTheFunction() {
  CUmemPoolProps props{};  // expect: gpu-uncapped-pool
}

void stringIsNoMarker() {
  CUcontext context;
  cuCtxCreate(&context, nullptr, puts("// leaked-context-ok"), 0);  // expect: gpu-leaked-context
}

void markerOfAnotherCheck() {
  // leaked-pool-ok, uncapped-pool-okay
  CUmemPoolProps props{};  // expect: gpu-uncapped-pool
}

void atTheCreation() {
  CUmemPoolProps props{};
  CUmemoryPool pool;
  cuMemPoolCreate(&pool, &props);  // uncapped-pool-ok, leaked-pool-ok
}

void atTheWayOut() {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);
  if (coin()) return;  // leaked-context-ok
  cuCtxDestroy(context);
}

void atOnlyOneOfTwoWaysOut(bool other) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
  if (coin()) return;                    // leaked-context-ok
  if (other) return;
  cuCtxDestroy(context);
}

int atTheWrite(void *device) {
  int result;
  cudaMemcpyAsync(&result, device, 4, cudaMemcpyDeviceToHost);  // unsynced-host-read-ok
  return result;
}

void otherChecks(void *target, cudaIpcMemHandle_t handle) {
  void *source, *imported;
  cudaSetDevice(0);
  cudaIpcOpenMemHandle(&imported, handle, 1);  // leaked-ipc-handle-ok
  cudaDeviceEnablePeerAccess(1, 0);            // leaked-peer-access-ok
  cudaMallocAsync(&source, 4, nullptr);
  cudaSetDevice(1);
  // unsynced-peer-read-ok, missing-peer-access-ok
  cudaMemcpyAsync(target, source, 4, cudaMemcpyDefault, cudaStreamPerThread);
}

#define CREATE(context) cuCtxCreate(&context, nullptr, 0, 0)
void nolint() {
  CUcontext context;
  CUmemPoolProps all{};    // NOLINT
  CUmemPoolProps named{};  // NOLINT(gpu-uncapped-pool)
  CUmemPoolProps glob{};   // NOLINT(misc-*, gpu-*)
  CUmemPoolProps other{};  // NOLINT(gpu-leaked-pool) expect: gpu-uncapped-pool
  // NOLINTNEXTLINE(gpu-leaked-context)
  CREATE(context);
  // NOLINTBEGIN(gpu-uncapped-pool)
  CUmemPoolProps inside{};
  // NOLINTEND(gpu-uncapped-pool)
  CUmemPoolProps outside{};  // expect: gpu-uncapped-pool
}
