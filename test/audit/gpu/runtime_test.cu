// An ordinary GoogleTest program of the runtime API, linked statically. It knows nothing of gputest.

#include <cublas_v2.h>
#include <cuda.h>
#include <gtest/gtest.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

#define OK(call) ASSERT_EQ(static_cast<int>(call), 0)

namespace {

__global__ void nothing() {}

alignas(4096) char host[4096];

cudaMemPoolProps props()
{
  cudaMemPoolProps result{};
  result.allocType = cudaMemAllocationTypePinned;
  result.location.type = cudaMemLocationTypeDevice;
  result.maxSize = 1 << 20;
  return result;
}

cudaMemPoolProps const capped = props();

/// Fails after each of the leaks below, unless it has been undone.
void expect_a_clean_start()
{
  OK(cudaPeekAtLastError());
  OK(cudaDeviceSynchronize());
  OK(cudaHostRegister(host, sizeof host, 0));
  OK(cudaHostUnregister(host));
  cudaMemPool_t current, by_default;
  OK(cudaDeviceGetMemPool(&current, 0));
  OK(cudaDeviceGetDefaultMemPool(&by_default, 0));
  EXPECT_EQ(current, by_default);
  std::uint64_t threshold;
  OK(cudaMemPoolGetAttribute(current, cudaMemPoolAttrReleaseThreshold, &threshold));
  EXPECT_EQ(threshold, 0U);
  CUcontext context, primary;
  OK(cuCtxGetCurrent(&context));
  OK(cuDevicePrimaryCtxRetain(&primary, 0));
  OK(cuDevicePrimaryCtxRelease(0));
  EXPECT_EQ(context, primary);
}

// First, since a child that is forked after the driver has started cannot use the GPU.
TEST(leaks, an_ipc_handle)
{
  int to_parent[2], to_child[2];
  OK(pipe(to_parent) | pipe(to_child));
  cudaIpcMemHandle_t handle;
  void* memory;
  if (fork() == 0) {
    close(to_child[1]);
    cudaMalloc(&memory, 4096);
    cudaIpcGetMemHandle(&handle, memory);
    _exit(write(to_parent[1], &handle, sizeof handle) < 0 || read(to_child[0], &handle, 1) < 0);
  }
  ASSERT_GT(read(to_parent[0], &handle, sizeof handle), 0);
  // expect: an IPC memory handle is not closed: cudaIpcOpenMemHandle at {next} [gpu-leaked-ipc-handle]
  OK(cudaIpcOpenMemHandle(&memory, handle, cudaIpcMemLazyEnablePeerAccess));
}

TEST(leaks, a_pool)
{
  cudaMemPool_t pool;
  // expect: a memory pool is not destroyed: cudaMemPoolCreate at {next} [gpu-leaked-pool]
  OK(cudaMemPoolCreate(&pool, &capped));
}

TEST(leaks, a_context)
{
  CUcontext context;
  // expect: a context of device 0 is not destroyed: cuCtxCreate at {next} [gpu-leaked-context]
  OK(cuCtxCreate(&context, nullptr, 0, 0));
}

TEST(leaks, a_context_that_is_destroyed_below_the_top)
{
  CUcontext lower, upper, current;
  // expect: a context of device 0 is pushed and not popped: cuCtxCreate [gpu-leaked-context]
  OK(cuCtxCreate(&lower, nullptr, 0, 0));
  OK(cuCtxCreate(&upper, nullptr, 0, 0));
  OK(cuCtxDestroy(lower));
  OK(cuCtxDestroy(upper));
  OK(cuCtxGetCurrent(&current));
  EXPECT_EQ(current, lower);
}

TEST(leaks, a_primary_reference)
{
  expect_a_clean_start();
  CUcontext context;
  // expect: the primary context of device 0 is not released: * at {next} [gpu-leaked-context]
  OK(cuDevicePrimaryCtxRetain(&context, 0));
}

TEST(leaks, a_registration)
{
  // expect: host memory is still registered: cudaHostRegister at {next} [gpu-unrestored-state]
  OK(cudaHostRegister(host, sizeof host, 0));
}

TEST(leaks, a_capture)
{
  expect_a_clean_start();
  cudaStream_t stream;
  OK(cudaStreamCreate(&stream));
  // expect: a stream capture is still open: cudaStreamBeginCapture at {next} [gpu-unrestored-state]
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  nothing<<<1, 1, 0, stream>>>();
}

TEST(leaks, the_current_pool)
{
  expect_a_clean_start();
  cudaMemPool_t pool;
  // expect: a memory pool is not destroyed: cudaMemPoolCreate at {next} [gpu-leaked-pool]
  OK(cudaMemPoolCreate(&pool, &capped));
  // expect: the default pool of device 0 is still replaced: cudaDeviceSetMemPool at {next} *
  OK(cudaDeviceSetMemPool(0, pool));
}

TEST(leaks, a_threshold)
{
  expect_a_clean_start();
  cudaMemPool_t pool;
  OK(cudaDeviceGetDefaultMemPool(&pool, 0));
  std::uint64_t all = UINT64_MAX;
  // expect: a default pool's release threshold is still changed: cudaMemPoolSetAttribute at {next} *
  OK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &all));
}

TEST(leaks, a_failed_allocation)
{
  expect_a_clean_start();
  void* memory;
  // expect: the runtime's last error is still set to 2: cudaMalloc at {next} [gpu-stale-error]
  EXPECT_EQ(cudaMalloc(&memory, std::size_t{1} << 50), cudaErrorMemoryAllocation);
}

TEST(leaks, a_failed_launch)
{
  expect_a_clean_start();
  // expect: the runtime's last error is still set to *: cudaLaunchKernel at *runtime_test.cu:* [gpu-stale-error]
  nothing<<<1, 5000>>>();
}

TEST(sound, starts_clean) { expect_a_clean_start(); }

float dot_with(cublasHandle_t handle)
{
  thrust::device_vector<float> twos(1000, 2.0F);
  float result = 0;
  cublasSdot(handle, 1000, twos.data().get(), 1, twos.data().get(), 1, &result);
  return result;
}

TEST(sound, cublas_with_a_lazy_handle)
{
  static cublasHandle_t handle;
  if (handle == nullptr) { OK(cublasCreate(&handle)); }
  EXPECT_EQ(dot_with(handle), 4000);
}

TEST(sound, cublas_with_a_static_handle)
{
  static cublasHandle_t const handle = [] {
    cublasHandle_t created{};
    cublasCreate(&created);
    return created;
  }();
  EXPECT_EQ(dot_with(handle), 4000);
}

TEST(sound, cublas_with_its_own_handle)
{
  cublasHandle_t handle;
  OK(cublasCreate(&handle));
  thrust::device_vector<float> ones(256 * 256, 1.0F), product(256 * 256);
  float const one = 1, zero = 0;
  OK(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 256, 256, 256, &one, ones.data().get(), 256,
                 ones.data().get(), 256, &zero, product.data().get(), 256));
  EXPECT_EQ(product[0], 256);
  OK(cublasDestroy(handle));
}

TEST(sound, thrust)
{
  thrust::device_vector<int> values(100000, 1);
  thrust::sort(values.begin(), values.end());
  EXPECT_EQ(thrust::reduce(values.begin(), values.end()), 100000);
  EXPECT_THROW(thrust::device_vector<char>(std::size_t{1} << 50), std::bad_alloc);
}

TEST(sound, a_capture_that_fails_still_ends)
{
  cudaGraph_t graph;
  OK(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
  EXPECT_NE(cudaDeviceSynchronize(), cudaSuccess);
  EXPECT_NE(cudaStreamEndCapture(cudaStreamPerThread, &graph), cudaSuccess);
  EXPECT_NE(cudaGetLastError(), cudaSuccess);
}

TEST(sound, manages_its_own_context)
{
  CUcontext context;
  OK(cuCtxSetCurrent(nullptr));
  OK(cuCtxCreate(&context, nullptr, 0, 0));
  nothing<<<1, 1>>>();
  OK(cuCtxDestroy(context));
  OK(cuCtxGetCurrent(&context));
  EXPECT_EQ(context, nullptr);
}

TEST(sound, a_reset_frees)
{
  void* memory;
  cudaStream_t stream;
  OK(cudaMalloc(&memory, 64));
  OK(cudaStreamCreate(&stream));
  OK(cudaHostRegister(host, sizeof host, 0));
  OK(cudaDeviceReset());
}

TEST(sound, after_a_reset) { expect_a_clean_start(); }

}  // namespace
