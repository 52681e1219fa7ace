// Each kind of leak that the driver API can make, followed by a test that it would have broken.

#include "support.hpp"

#include <gputest/audit.hpp>
#include <gputest/gputest.hpp>

#include <array>
#include <mutex>
#include <thread>

namespace {

using gputest::device_id;

CUcontext current()
{
  CUcontext context{};
  ok(cuCtxGetCurrent(&context));
  return context;
}

// These come first, while the driver has not started.

TEST(untouched, the_driver_is_not_started)
{
  CUcontext context{};
  EXPECT_EQ(cuCtxGetCurrent(&context), CUDA_ERROR_NOT_INITIALIZED);
}

TEST(untouched, a_test_manages_its_own_context)
{
  ok(cuInit(0));
  EXPECT_EQ(current(), nullptr);
  CUcontext context{};
  ok(CREATE_CONTEXT(&context, 0));
  ok(cuCtxDestroy(context));
  EXPECT_EQ(current(), nullptr);
}

TEST(untouched, a_first_push_is_a_leak_too)
{
  gputest::primary_context const device{device_id{0}};
  // expect: a context of device 0 is pushed and not popped: cuCtxPushCurrent [gpu-leaked-context]
  ok(cuCtxPushCurrent(device.handle()));
}

TEST(untouched, no_context_is_current) { EXPECT_EQ(current(), nullptr); }

/// Its set-up keeps three contexts, a pool, a peer link and a setting.
class suite : public ::testing::Test {
 protected:
  static void SetUpTestSuite()
  {
    ok(cuInit(0));
    ok(cuDevicePrimaryCtxRetain(&first, 0));
    ok(cuDevicePrimaryCtxRetain(&second, 1));
    ok(cuDevicePrimaryCtxRetain(&third, 2));
    ok(cuCtxSetCurrent(first));
    ok(cuCtxEnablePeerAccess(third, 0));
    ok(cuMemPoolCreate(&shared_pool, pool_props()));
    ok(cuDeviceGetDefaultMemPool(&default_pool, 0));
    ok(set_threshold(64));
  }

  static CUresult set_threshold(cuuint64_t bytes)
  { return cuMemPoolSetAttribute(default_pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &bytes); }

  static CUresult set_access(CUmemoryPool target, int device, CUmemAccess_flags flags)
  {
    CUmemAccessDesc const access{{CU_MEM_LOCATION_TYPE_DEVICE, device}, flags};
    return cuMemPoolSetAccess(target, &access, 1);
  }

  static inline CUcontext first, second, third;
  static inline CUmemoryPool shared_pool, default_pool;
  static inline std::array<char, 4096> host;
  CUcontext context{};
  CUmemoryPool pool{};
  CUstream stream{};
  CUevent event{};
  CUdeviceptr memory{};
};

TEST_F(suite, its_set_up_is_not_blamed) { EXPECT_EQ(current(), first); }

TEST_F(suite, leaks_a_context)
{
  // expect: a context of device 1 is not destroyed: cuCtxCreate at {next} [gpu-leaked-context]
  ok(CREATE_CONTEXT(&context, 1));
}

TEST_F(suite, after_a_context) { EXPECT_EQ(current(), first); }

TEST_F(suite, leaks_a_reference)
{
  // expect: the primary context of device 1 is not released: cuDevicePrimaryCtxRetain at {next} *
  ok(cuDevicePrimaryCtxRetain(&context, 1));
}

TEST_F(suite, pops_too_much)
{
  // expect: a context that the test found current is popped: cuCtxPopCurrent [gpu-leaked-context]
  ok(cuCtxPopCurrent(&context));
}

TEST_F(suite, after_a_pop) { EXPECT_EQ(current(), first); }

TEST_F(suite, leaves_another_device_current)
{
  // expect: device 1 is left current: cuCtxSetCurrent [gpu-unrestored-device]
  ok(cuCtxSetCurrent(second));
}

TEST_F(suite, after_another_device) { EXPECT_EQ(current(), first); }

TEST_F(suite, leaves_another_context_current)
{
  static gputest::context const other{device_id{0}};
  // expect: another context of device 0 is left current: cuCtxSetCurrent [gpu-leaked-context]
  ok(cuCtxSetCurrent(other.handle()));
}

TEST_F(suite, another_thread_has_a_stack_of_its_own)
{
  std::thread{[] { ok(cuCtxPushCurrent(second)); }}.join();
  EXPECT_EQ(current(), first);
}

TEST_F(suite, leaks_pools)
{
  for (int count = 0; count < 3; ++count) {
    // expect: a memory pool is not destroyed: cuMemPoolCreate, 3 times, at {next} [gpu-leaked-pool]
    ok(cuMemPoolCreate(&pool, pool_props()));
  }
}

TEST_F(suite, leaks_on_another_thread)
{
  // expect: a memory pool is not destroyed: cuMemPoolCreate at {next} [gpu-leaked-pool]
  std::thread{[&] { ok(cuMemPoolCreate(&pool, pool_props())); }}.join();
}

TEST_F(suite, leaks_an_owner)
{
  static gputest::memory_pool forgotten;
  // expect: a memory pool is not destroyed: cuMemPoolCreate at {next} [gpu-leaked-pool]
  forgotten = gputest::memory_pool{gputest::current_context()};
}

TEST_F(suite, leaks_peer_access)
{
  // expect: peer access from device 0 to device 1 is still enabled: * [gpu-leaked-peer-access]
  ok(cuCtxEnablePeerAccess(second, 0));
}

TEST_F(suite, after_peer_access)
{
  EXPECT_EQ(cuCtxEnablePeerAccess(second, 0), CUDA_SUCCESS);
  ok(cuCtxDisablePeerAccess(second));
}

TEST_F(suite, leaks_a_grant)
{
  // expect: a default pool is still granted to device 1: * [gpu-leaked-peer-access]
  ok(set_access(default_pool, 1, CU_MEM_ACCESS_FLAGS_PROT_READWRITE));
}

TEST_F(suite, after_a_grant)
{ EXPECT_FALSE(gputest::pool_view(default_pool, {}).accessible_from(device_id{1})); }

TEST_F(suite, leaks_a_registration)
{
  // expect: host memory is still registered: cuMemHostRegister at {next} [gpu-unrestored-state]
  ok(cuMemHostRegister(host.data(), host.size(), 0));
}

TEST_F(suite, after_a_registration)
{
  EXPECT_EQ(cuMemHostRegister(host.data(), host.size(), 0), CUDA_SUCCESS);
  ok(cuMemHostUnregister(host.data()));
}

TEST_F(suite, leaves_a_capture_open)
{
  ok(cuStreamCreate(&stream, 0));
  // expect: a stream capture is still open: cuStreamBeginCapture at {next} [gpu-unrestored-state]
  ok(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
}

TEST_F(suite, after_a_capture) { EXPECT_EQ(cuCtxSynchronize(), CUDA_SUCCESS); }

TEST_F(suite, replaces_the_default_pool)
{
  // expect: the default pool of device 0 is still replaced: * [gpu-unrestored-state]
  ok(cuDeviceSetMemPool(0, shared_pool));
}

TEST_F(suite, after_another_pool)
{
  ok(cuDeviceGetMemPool(&pool, 0));
  EXPECT_EQ(pool, default_pool);
}

TEST_F(suite, raises_the_threshold)
{
  // expect: a default pool's release threshold is still changed: cuMemPoolSetAttribute at *
  ok(set_threshold(1 << 30));
}

TEST_F(suite, after_a_threshold)
{
  cuuint64_t bytes{};
  ok(cuMemPoolGetAttribute(default_pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &bytes));
  EXPECT_EQ(bytes, 64U);
}

GPUTEST_CHILD(exporter)
{
  using namespace gputest;
  buffer const plain{current_context(), 64};
  event const marker{current_context(), sharing::ipc};
  memory_pool const pool{current_context(), sharing::ipc};
  stream const queue{current_context()};
  pool_buffer const pooled{pool, 64, queue};
  parent.send(export_buffer(plain).handle);
  parent.send(export_event(marker).handle);
  parent.send_descriptor(export_pool(pool));
  parent.send(export_buffer(pooled).handle);
  parent.wait();
}

TEST_F(suite, leaks_imports)
{
  gputest::child const other{exporter};
  // expect: an IPC memory handle is not closed: cuIpcOpenMemHandle * [gpu-leaked-ipc-handle]
  ok(cuIpcOpenMemHandle(&memory, other.receive<CUipcMemHandle>(), 1));
  // expect: an IPC event is not destroyed: cuIpcOpenEventHandle at {next} [gpu-leaked-ipc-handle]
  ok(cuIpcOpenEventHandle(&event, other.receive<CUipcEventHandle>()));
  gputest::file_descriptor const file = other.receive_descriptor();
  void* const name = reinterpret_cast<void*>(static_cast<std::intptr_t>(file.get()));
  // expect: a memory pool is not destroyed: cuMemPoolImportFromShareableHandle * [gpu-leaked-pool]
  ok(cuMemPoolImportFromShareableHandle(&pool, name, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0));
  auto exported = other.receive<CUmemPoolPtrExportData>();
  // expect: an imported pointer is not freed: cuMemPoolImportPointer * [gpu-leaked-ipc-handle]
  ok(cuMemPoolImportPointer(&memory, pool, &exported));
  other.notify();
}

TEST_F(suite, handles_are_not_checked_unless_asked_for)
{
  ok(cuMemAlloc(&memory, 64));
  ok(cuStreamCreate(&stream, 0));
  EXPECT_FALSE(gputest_audit_would_fail());
}

TEST_F(suite, puts_everything_back)
{
  ok(cuCtxDisablePeerAccess(third));
  ok(cuCtxEnablePeerAccess(third, 0));
  ok(set_threshold(1 << 30));
  EXPECT_TRUE(gputest_audit_would_fail());
  ok(set_threshold(64));
  ok(set_access(default_pool, 0, CU_MEM_ACCESS_FLAGS_PROT_READWRITE));
  ok(set_access(shared_pool, 1, CU_MEM_ACCESS_FLAGS_PROT_READWRITE));
  ok(cuMemPoolCreate(&pool, pool_props()));
  ok(cuDeviceSetMemPool(0, pool));
  ok(cuMemPoolDestroy(pool));
  ok(cuStreamCreate(&stream, 0));
  ok(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  ok(cuStreamDestroy(stream));
}

TEST_F(suite, a_refused_call_takes_nothing)
{ EXPECT_EQ(cuCtxEnablePeerAccess(third, 0), CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED); }

TEST_F(suite, a_reset_frees)
{
  ok(cuCtxEnablePeerAccess(second, 0));
  ok(cuMemHostRegister(host.data(), host.size(), 0));
  EXPECT_TRUE(gputest_audit_would_fail());
  ok(cuDevicePrimaryCtxReset(0));
}

TEST_F(suite, a_reset_spares_pools)
{
  // expect: a memory pool is not destroyed: cuMemPoolCreate at {next} [gpu-leaked-pool]
  ok(cuMemPoolCreate(&pool, pool_props()));
  ok(cuDevicePrimaryCtxReset(0));
}

TEST_F(suite, initialisers_may_keep)
{
  static gputest::memory_pool const kept{gputest::current_context()};
  static std::once_flag flag;
  std::call_once(flag, [&] { ok(cuMemPoolCreate(&pool, pool_props())); });
  EXPECT_NE(pool, kept.handle());
}

TEST_F(suite, an_initialiser_that_throws_excuses_nothing_later)
{
  auto const initialise = [] {
    static int const never = (ok(CUDA_ERROR_UNKNOWN), 0);
    return never;
  };
  EXPECT_THROW(initialise(), std::runtime_error);
  // expect: a memory pool is not destroyed: cuMemPoolCreate at {next} [gpu-leaked-pool]
  ok(cuMemPoolCreate(&pool, pool_props()));
}

TEST_F(suite, a_library_may_keep_at_its_first_use)
{
  EXPECT_NE(cached_pool(), nullptr);
  ok(cuMemPoolDestroy(new_pool()));
}

TEST_F(suite, leaks_through_a_library)
{
  // expect: a memory pool is not destroyed: cuMemPoolCreate in libaudit_library.so at {next} *
  pool = new_pool();
}

TEST_F(suite, waives_one_check)
{
  gputest::waive("gpu-leaked-peer-access");
  ok(cuCtxEnablePeerAccess(second, 0));
  // expect: a memory pool is not destroyed: cuMemPoolCreate at {next} [gpu-leaked-pool]
  ok(cuMemPoolCreate(&pool, pool_props()));
}

TEST_F(suite, what_was_waived_stays_and_the_waiver_ends)
{
  EXPECT_EQ(cuCtxDisablePeerAccess(second), CUDA_SUCCESS);
  gputest::context_scope const scope{{second, device_id{1}}};
  // expect: peer access from device 1 to device 0 is still enabled: cuCtxEnablePeerAccess at *
  ok(cuCtxEnablePeerAccess(first, 0));
}

TEST_F(suite, misspells_a_waiver)
{
  // expect: there is no check 'gpu-leaked-pools'; *
  gputest::waive("gpu-leaked-pools");
}

using fixture = gputest::test;

TEST_F(fixture, leaks_a_pool_under_the_fixture)
{
  CUmemoryPool pool{};
  // expect: a memory pool is not destroyed: cuMemPoolCreate at {next} [gpu-leaked-pool]
  ok(cuMemPoolCreate(&pool, pool_props()));
}

}  // namespace
