// Device 0 uses memory of device 1.
// checks: -gpu-leaked-peer-access,-gpu-leaked-pool,-gpu-leaked-ipc-handle,-gpu-unsynced-peer-read
#include <cuda.h>
#include <cuda_runtime.h>
#include <gtest/gtest.h>

void unseenEnablePeers();
__global__ void touch(int *data) { ++*data; }

static int *remote() {
  int *data;
  cudaSetDevice(1);
  cudaMalloc(&data, 64);
  cudaSetDevice(0);
  return data;
}

TEST(Ordinary, NotEnabled) {
  int *data = remote();
  touch<<<1, 1>>>(data);  // expect: gpu-missing-peer-access
}

TEST(Ordinary, Enabled) {
  int *data = remote();
  cudaDeviceEnablePeerAccess(1, 0);
  touch<<<1, 1>>>(data);
}

TEST(Ordinary, AlreadyEnabledIsAccepted) {
  int *data = remote();
  const cudaError_t status = cudaDeviceEnablePeerAccess(1, 0);
  ASSERT_TRUE(status == cudaSuccess || status == cudaErrorPeerAccessAlreadyEnabled);
  cudaGetLastError();
  touch<<<1, 1>>>(data);
}

TEST(Ordinary, OnlyAskedAbout) {
  int *data = remote(), possible;
  cudaDeviceCanAccessPeer(&possible, 0, 1);
  if (!possible) GTEST_SKIP();
  touch<<<1, 1>>>(data);  // expect: gpu-missing-peer-access
}

TEST(Ordinary, WrongDirection) {
  cudaSetDevice(1);
  cudaDeviceEnablePeerAccess(0, 0);
  int *data = remote();
  touch<<<1, 1>>>(data);  // expect: gpu-missing-peer-access
}

TEST(Ordinary, DisabledAgain) {
  int *data = remote();
  cudaDeviceEnablePeerAccess(1, 0);
  cudaDeviceDisablePeerAccess(1);
  touch<<<1, 1>>>(data);  // expect: gpu-missing-peer-access
}

TEST(Ordinary, EnabledForAllPairs) {
  int count;
  cudaGetDeviceCount(&count);
  for (int user = 0; user < count; ++user) {
    cudaSetDevice(user);
    for (int owner = 0; owner < count; ++owner)
      if (owner != user) cudaDeviceEnablePeerAccess(owner, 0);
  }
  int *data = remote();
  touch<<<1, 1>>>(data);
}

TEST(Ordinary, UnseenCodeMayEnable) {
  unseenEnablePeers();
  int *data = remote();
  touch<<<1, 1>>>(data);
}

static void launchOn(int *data) { touch<<<1, 1>>>(data); }
TEST(Ordinary, UsedInAHelper) {
  int *data = remote();
  launchOn(data);  // expect: gpu-missing-peer-access
}

TEST(Exempt, CopiesManagedAndPinnedMemory) {
  int *local, *managed, *pinned;
  cudaSetDevice(1);
  cudaMallocManaged(&managed, 64);
  cudaMallocHost(&pinned, 64);
  int *data = remote();
  cudaMalloc(&local, 64);
  cudaMemcpyAsync(local, data, 64, cudaMemcpyDefault);
  launchOn(managed);
  launchOn(pinned);
}

class Pool : public testing::Test {
 protected:
  void SetUp() override {
    cudaMemPoolProps props{};
    props.location = {cudaMemLocationTypeDevice, 1};
    props.maxSize = 1 << 20;
    cudaSetDevice(0);
    cudaMalloc(&local, 64);
    cudaMemPoolCreate(&pool, &props);
    cudaSetDevice(1);
    cudaMallocFromPoolAsync(&data, 64, pool, nullptr);
    cudaSetDevice(0);
  }
  void grant(int device, cudaMemAccessFlags flags = cudaMemAccessFlagsProtReadWrite) {
    const cudaMemAccessDesc access{{cudaMemLocationTypeDevice, device}, flags};
    cudaMemPoolSetAccess(pool, &access, 1);
  }
  cudaMemPool_t pool;
  int *data, *local;
};

TEST_F(Pool, EvenACopyNeedsAGrant) {
  cudaMemcpyAsync(local, data, 64, cudaMemcpyDefault);  // expect: gpu-missing-peer-access
}

TEST_F(Pool, GrantCoversOldAllocations) {
  grant(0);
  launchOn(data);
}

TEST_F(Pool, GrantToAnotherDevice) {
  grant(2);
  launchOn(data);  // expect: gpu-missing-peer-access
}

TEST_F(Pool, GrantIsRevoked) {
  grant(0);
  grant(0, cudaMemAccessFlagsProtNone);
  launchOn(data);  // expect: gpu-missing-peer-access
}

TEST_F(Pool, RefusalIsExpected) {
  EXPECT_EQ(cudaMemcpyAsync(local, data, 64, cudaMemcpyDefault), cudaErrorInvalidValue);
}

TEST_F(Pool, GrantDoesNotSurviveAnImport) {
  grant(0);
  int descriptor;
  cudaMemPool_t imported;
  cudaMemPoolPtrExportData exported;
  cudaMemPoolExportToShareableHandle(&descriptor, pool, cudaMemHandleTypePosixFileDescriptor, 0);
  cudaMemPoolExportPointer(&exported, data);
  cudaSetDevice(1);
  cudaMemPoolImportFromShareableHandle(&imported, &descriptor,
                                       cudaMemHandleTypePosixFileDescriptor, 0);
  cudaMemPoolImportPointer(reinterpret_cast<void **>(&data), imported, &exported);
  cudaSetDevice(0);
  launchOn(data);  // expect: gpu-missing-peer-access
}

TEST(DefaultPool, IgnoresPeerAccess) {
  int *data;
  cudaSetDevice(1);
  cudaMallocAsync(&data, 64, nullptr);
  cudaSetDevice(0);
  cudaDeviceEnablePeerAccess(1, 0);
  launchOn(data);  // expect: gpu-missing-peer-access
}

static int *mappedAndGrantedTo(int device) {
  CUmemAllocationProp where{};
  where.location = {CU_MEM_LOCATION_TYPE_DEVICE, 1};
  CUmemGenericAllocationHandle physical;
  CUdeviceptr address;
  cuMemCreate(&physical, 1 << 21, &where, 0);
  cuMemAddressReserve(&address, 1 << 21, 0, 0, 0);
  cuMemMap(address, 1 << 21, 0, physical, 0);
  CUmemAccessDesc access[2] = {};
  access[0] = {where.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  access[1] = {{CU_MEM_LOCATION_TYPE_DEVICE, device}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  cuMemSetAccess(address, 1 << 21, access, 2);
  return reinterpret_cast<int *>(address);
}

TEST(Mapping, NeedsAGrant) {
  cudaSetDevice(0);
  int *granted = mappedAndGrantedTo(0);
  int *withheld = mappedAndGrantedTo(2);
  launchOn(granted);
  launchOn(withheld);  // expect: gpu-missing-peer-access
}
