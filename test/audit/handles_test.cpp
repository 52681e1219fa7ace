// Runs with GPUTEST_AUDIT=gpu-leaked-handle,-gpu-leaked-pool. It does not link gputest::gputest.

#include "support.hpp"

#include <gtest/gtest.h>

namespace {

class handles : public ::testing::Test {
 protected:
  static void SetUpTestSuite()
  {
    CUcontext context{};
    ok(cuInit(0));
    ok(CREATE_CONTEXT(&context, 0));
  }

  CUstream stream{};
  CUevent event{};
  CUdeviceptr memory{};
  void* host{};
};

TEST_F(handles, leaks_one_of_each)
{
  // expect: a stream is not destroyed: cuStreamCreate at {next} [gpu-leaked-handle]
  ok(cuStreamCreate(&stream, 0));
  // expect: an event is not destroyed: cuEventCreate at {next} [gpu-leaked-handle]
  ok(cuEventCreate(&event, 0));
  // expect: device memory is not freed: cuMemAlloc at {next} [gpu-leaked-handle]
  ok(cuMemAlloc(&memory, 64));
  // expect: pinned memory is not freed: cuMemAllocHost at {next} [gpu-leaked-handle]
  ok(cuMemAllocHost(&host, 64));
}

TEST_F(handles, releases_one_of_each)
{
  ok(cuStreamCreate(&stream, 0));
  ok(cuEventCreate(&event, 0));
  ok(cuMemAllocAsync(&memory, 64, stream));
  ok(cuMemAllocHost(&host, 64));
  ok(cuMemFreeHost(host));
  ok(cuMemFreeAsync(memory, stream));
  ok(cuEventDestroy(event));
  EXPECT_EQ(cuStreamDestroy(stream), CUDA_SUCCESS);
}

TEST_F(handles, a_context_takes_along_all_but_pool_memory)
{
  CUcontext context{};
  ok(CREATE_CONTEXT(&context, 0));
  ok(cuStreamCreate(&stream, 0));
  ok(cuMemAlloc(&memory, 64));
  // expect: pool memory is not freed: cuMemAllocAsync at {next} [gpu-leaked-handle]
  ok(cuMemAllocAsync(&memory, 64, stream));
  ok(cuCtxDestroy(context));
}

TEST_F(handles, a_check_that_is_off_is_silent)
{
  CUmemoryPool pool{};
  EXPECT_EQ(cuMemPoolCreate(&pool, pool_props()), CUDA_SUCCESS);
}

}  // namespace
