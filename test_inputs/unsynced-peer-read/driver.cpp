// Contexts as peers, copy descriptors, virtual memory and imported memory, in the driver API.
// checks: -gpu-missing-peer-access,-gpu-leaked-ipc-handle,-gpu-leaked-pool
#include <cuda.h>
#include <gtest/gtest.h>

constexpr size_t kBytes = 256;

// Two contexts of one device. The owner is left current.
class Contexts : public testing::Test {
 protected:
  void SetUp() override {
    cuCtxCreate(&user, nullptr, 0, 0);
    cuMemAlloc(&target, kBytes);
    cuStreamCreate(&reader, CU_STREAM_NON_BLOCKING);
    cuCtxCreate(&owner, nullptr, 0, 0);
    cuMemAlloc(&source, kBytes);
  }
  void TearDown() override {
    cuCtxDestroy(owner);
    cuCtxDestroy(user);
  }
  void read() { cuMemcpyPeerAsync(target, user, source, owner, kBytes, reader); }

  CUcontext owner, user;
  CUdeviceptr source, target;
  CUstream reader;
};

TEST_F(Contexts, OfOneDeviceArePeers) {
  cuMemsetD8(source, 1, kBytes);
  read();  // expect: gpu-unsynced-peer-read
}

TEST_F(Contexts, OwnerIsCurrentAtTheSync) {
  cuMemsetD32(source, 1, kBytes / 4);
  cuCtxSynchronize();
  read();
}

TEST_F(Contexts, PopMakesTheReaderCurrent) {
  cuMemsetD8(source, 1, kBytes);
  cuCtxPopCurrent(nullptr);
  cuCtxSynchronize();
  read();  // expect: gpu-unsynced-peer-read
}

TEST_F(Contexts, SyncNamesTheOwner) {
  cuMemsetD8(source, 1, kBytes);
  cuCtxSetCurrent(user);
  cuCtxSynchronize_v2(owner);
  read();
}

TEST_F(Contexts, WholeContextEvents) {
  CUevent event;
  cuEventCreate(&event, 0);
  cuMemsetD8(source, 1, kBytes);
  cuCtxRecordEvent(owner, event);
  cuCtxWaitEvent(user, event);
  read();
}

TEST_F(Contexts, LegacyCopiesWait) {
  cuMemsetD8(source, 1, kBytes);
  cuCtxSetCurrent(user);
  cuMemcpyDtoD(target, source, kBytes);
  cuMemcpyAsync(target, source, kBytes, CU_STREAM_LEGACY);
}

TEST_F(Contexts, AddressArithmetic) {
  cuMemsetD8(source + 16, 1, 16);
  cuMemcpyDtoDAsync(target, source + 16, 16, reader);  // expect: gpu-unsynced-peer-read
}

TEST_F(Contexts, SourceSitsInADescriptor) {
  cuMemsetD8(source, 1, kBytes);
  CUDA_MEMCPY2D copy = {};
  copy.srcMemoryType = copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  copy.srcDevice = source;
  copy.dstDevice = target;
  copy.WidthInBytes = kBytes;
  copy.Height = 1;
  cuMemcpy2DAsync(&copy, reader);  // expect: gpu-unsynced-peer-read
}

TEST_F(Contexts, CopyIsLookedUpByName) {
  CUresult (*copy)(CUdeviceptr, CUdeviceptr, size_t, CUstream);
  cuGetProcAddress("cuMemcpyAsync", reinterpret_cast<void **>(&copy), 12000, 0, nullptr);
  cuMemsetD8(source, 1, kBytes);
  copy(target, source, kBytes, reader);  // expect: gpu-unsynced-peer-read
}

TEST_F(Contexts, IpcImportIsPending) {
  cuIpcOpenMemHandle(&source, CUipcMemHandle{}, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);
  cuCtxSetCurrent(user);
  cuMemcpyPeer(target, user, source, owner, kBytes);  // expect: gpu-unsynced-peer-read
}

TEST_F(Contexts, IpcImportIsSynchronised) {
  cuIpcOpenMemHandle(&source, CUipcMemHandle{}, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);
  cuCtxSynchronize();
  read();
}

TEST_F(Contexts, IpcEventIsWaitedFor) {
  CUevent ready;
  cuIpcOpenMemHandle(&source, CUipcMemHandle{}, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);
  cuIpcOpenEventHandle(&ready, CUipcEventHandle{});
  cuStreamWaitEvent(reader, ready, 0);
  read();
}

TEST_F(Contexts, GrantOnAnImportedPoolIsPending) {
  CUmemoryPool pool;
  CUmemPoolPtrExportData exported{};
  cuMemPoolImportFromShareableHandle(&pool, nullptr, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0);
  cuMemPoolImportPointer(&source, pool, &exported);
  cuCtxSynchronize();
  const CUmemAccessDesc access{{CU_MEM_LOCATION_TYPE_DEVICE, 1}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  cuMemPoolSetAccess(pool, &access, 1);
  read();  // expect: gpu-unsynced-peer-read
}

TEST(VirtualMemory, LivesWhereItsPhysicalMemoryIs) {
  CUcontext first, second;
  cuDevicePrimaryCtxRetain(&first, 0);
  cuDevicePrimaryCtxRetain(&second, 1);
  CUmemAllocationProp where{};
  where.location = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
  CUmemGenericAllocationHandle physical;
  CUdeviceptr mapped, target;
  CUstream reader;
  cuCtxSetCurrent(second);
  cuMemCreate(&physical, kBytes, &where, 0);
  cuMemAddressReserve(&mapped, kBytes, 0, 0, 0);
  cuMemMap(mapped, kBytes, 0, physical, 0);
  cuMemAlloc(&target, kBytes);
  cuStreamCreate(&reader, 0);
  cuCtxSetCurrent(first);
  cuMemsetD8(mapped, 1, kBytes);
  cuMemcpyAsync(target, mapped, kBytes, reader);  // expect: gpu-unsynced-peer-read
  cuDevicePrimaryCtxRelease(0);
  cuDevicePrimaryCtxRelease(1);
}
