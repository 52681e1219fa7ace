// Holds the audit against CUPTI's real headers, with the callbacks that CUDA 13.0 was seen to make.

#include "mock_cupti.hpp"

#include <gputest/audit.hpp>

#include <gtest/gtest.h>

#include <thread>

namespace {

CUcontext context_number(std::uintptr_t number) { return reinterpret_cast<CUcontext>(number); }

CUcontext primary_of(CUdevice device)
{ return context_number(100U + static_cast<unsigned>(device)); }

/// The runtime sets a context before it retains it.
void set_device(CUdevice device)
{
  mock::runtime_call("cudaSetDevice_v3020", cudaSuccess, [device] {
    auto* context = primary_of(device);
    cuCtxSetCurrent_params const set{context};
    mock::driver_call("cuCtxSetCurrent", &set);
    cuDevicePrimaryCtxRetain_params const retain{&context, device};
    mock::driver_call("cuDevicePrimaryCtxRetain", &retain, context);
  });
}

void enable_peer(CUdevice owner)
{
  mock::runtime_call("cudaDeviceEnablePeerAccess_v4000", cudaSuccess, [owner] {
    cuCtxEnablePeerAccess_params const enable{primary_of(owner), 0};
    mock::driver_call("cuCtxEnablePeerAccess", &enable, primary_of(0));
  });
}

TEST(runtime, its_first_use_is_no_leak)
{
  set_device(1);
  EXPECT_TRUE(gputest_audit_would_fail());
  set_device(0);
}

TEST(runtime, leaks_peer_access)
{
  // expect: peer access from device 0 to device 1 is still enabled: cudaDeviceEnablePeerAccess *
  enable_peer(1);
}

TEST(runtime, a_reset_of_the_peer_ends_access)
{
  set_device(2);
  set_device(0);
  enable_peer(2);
  EXPECT_TRUE(gputest_audit_would_fail());
  mock::destroy_context(primary_of(2));
}

TEST(runtime, leaves_an_error)
{
  // expect: the runtime's last error is still set to 2: cudaMalloc at {next} [gpu-stale-error]
  mock::runtime_call("cudaMalloc_v3020", cudaErrorMemoryAllocation);
  mock::runtime_call("cudaMalloc_v3020", cudaSuccess);
  // A library's own copy of the runtime has no error to give.
  mock::runtime_call("cudaGetLastError_v3020", cudaSuccess);
}

TEST(runtime, leaves_a_failed_launch)
{
  // expect: the runtime's last error is still set to 1: cudaLaunchKernel * [gpu-stale-error]
  mock::runtime_call("__cudaLaunchKernel_v13000", cudaErrorInvalidValue);
}

TEST(runtime, reads_its_error)
{
  mock::runtime_call("cudaMalloc_v3020", cudaErrorMemoryAllocation);
  EXPECT_TRUE(gputest_audit_would_fail());
  mock::runtime_call("cudaGetLastError_v3020", cudaErrorMemoryAllocation);
}

TEST(runtime, these_leave_no_error)
{
  mock::runtime_call("cudaStreamQuery_v3020", cudaErrorNotReady);
  mock::runtime_call("cudaGetErrorName_v6050", cudaErrorUnknown);
  std::thread{[] { mock::runtime_call("cudaMalloc_v3020", cudaErrorMemoryAllocation); }}.join();
  EXPECT_FALSE(gputest_audit_would_fail());
}

TEST(driver, each_version_names_its_device)
{
  auto* context = context_number(1);
  cuCtxDestroy_v2_params const destroy{context};
  auto const create = [&](char const* function, auto parameters) {
    mock::driver_call(function, &parameters);
    mock::driver_call("cuCtxDestroy_v2", &destroy);  // Pops it. No callback tells of its end.
  };
  // expect: a context of device 2 is not destroyed: cuCtxCreate *
  create("cuCtxCreate_v2", cuCtxCreate_v2_params{&context, 0, 2});
  // expect: a context of device 3 is not destroyed: cuCtxCreate *
  create("cuCtxCreate_v3", cuCtxCreate_v3_params{&context, nullptr, 0, 0, 3});
#if CUDA_VERSION >= 12050
  // expect: a context of device 4 is not destroyed: cuCtxCreate *
  create("cuCtxCreate_v4", cuCtxCreate_v4_params{&context, nullptr, 0, 4});
#endif
}

TEST(driver, the_per_thread_variants_count)
{
  cuStreamBeginCapture_v2_ptsz_params const begin{nullptr, CU_STREAM_CAPTURE_MODE_GLOBAL};
  // expect: a stream capture is still open: cuStreamBeginCapture at {next} [gpu-unrestored-state]
  mock::driver_call("cuStreamBeginCapture_v2_ptsz", &begin);
}

TEST(driver, silence_is_not_taken_for_a_pass)
{
  mock::deliver_callbacks(false);
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, "callbacks have stopped", gputest_audit_end_test());
  mock::deliver_callbacks(true);
}

// The mock cannot put a device back, so this one is last.
TEST(last, leaves_another_device_current)
{
  // expect: device 1 is left current: cudaSetDevice [gpu-unrestored-device]
  set_device(1);
}

}  // namespace
