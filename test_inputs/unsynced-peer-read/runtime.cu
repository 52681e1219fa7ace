// Device 0 holds the memory and device 1 reads it, through the CUDA runtime.
// checks: -gpu-missing-peer-access
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <functional>
#include <utility>
#include <vector>

constexpr size_t kBytes = 256;
bool coin();
void unseenWait();
bool unseenWait(cudaStream_t stream);
__global__ void fill(int *data) { data[threadIdx.x] = 1; }
__global__ void move(int *to, const int *from) { to[threadIdx.x] = from[threadIdx.x]; }
__global__ void onlyReads(int *to, int *from) { to[threadIdx.x] = from[threadIdx.x]; }
__global__ void unseenKernel(int *data);

// Leaves device 0 current.
class Peer : public testing::Test {
 protected:
  void SetUp() override {
    cudaSetDevice(1);
    cudaMalloc(&target, kBytes);
    cudaStreamCreate(&reader);
    cudaSetDevice(0);
    cudaMalloc(&source, kBytes);
    cudaMalloc(&spare, kBytes);
    cudaStreamCreate(&writer);
    cudaStreamCreateWithFlags(&nonBlocking, cudaStreamNonBlocking);
    cudaEventCreate(&event);
  }
  void write() { fill<<<1, 32, 0, writer>>>(source); }
  void read() { cudaMemcpyPeerAsync(target, 1, source, 0, kBytes, reader); }

  int *source, *spare, *target;
  cudaStream_t writer, nonBlocking, reader;
  cudaEvent_t event;
};

// What writes.

TEST_F(Peer, NothingIsPending) { read(); }

TEST_F(Peer, Kernel) {
  write();
  read();  // expect: gpu-unsynced-peer-read
}

TEST_F(Peer, KernelWithNoVisibleBody) {
  unseenKernel<<<1, 32>>>(source + 4);
  read();  // expect: gpu-unsynced-peer-read
}

TEST_F(Peer, KernelsThatOnlyReadTheSource) {
  move<<<1, 32, 0, writer>>>(spare, source);
  onlyReads<<<1, 32, 0, writer>>>(spare, source);
  read();
}

TEST_F(Peer, KernelLaunchedWithAnArgumentArray) {
  void *arguments[] = {&source};
  cudaLaunchKernel(reinterpret_cast<void *>(fill), 1, 32, arguments, 0, writer);
  read();  // expect: gpu-unsynced-peer-read
}

TEST_F(Peer, PlainMemsetDoesNotBlock) {
  cudaMemset(source, 0, kBytes);
  read();  // expect: gpu-unsynced-peer-read
}

TEST_F(Peer, CopyWithinTheDevice) {
  cudaMemcpy(source, spare, kBytes, cudaMemcpyDeviceToDevice);
  read();  // expect: gpu-unsynced-peer-read
}

TEST_F(Peer, PageableUploadReturnsOnceStaged) {
  std::vector<int> host(64);
  cudaMemcpy(source, host.data(), kBytes, cudaMemcpyHostToDevice);
  read();  // expect: gpu-unsynced-peer-read
}

TEST_F(Peer, PinnedUploadBlocks) {
  int *host;
  cudaMallocHost(&host, kBytes);
  cudaMemcpy(source, host, kBytes, cudaMemcpyHostToDevice);
  read();
}

TEST_F(Peer, StreamOrderedAllocation) {
  cudaMallocAsync(&source, kBytes, writer);
  read();  // expect: gpu-unsynced-peer-read
}

TEST_F(Peer, RefusedWrite) {
  EXPECT_EQ(cudaMemsetAsync(source, 0, ~size_t{0}, writer), cudaErrorInvalidValue);
  read();
}

// What reads.

TEST_F(Peer, KernelOnTheOtherDefaultStream) {
  fill<<<1, 32>>>(source);
  cudaSetDevice(1);
  move<<<1, 32>>>(target, source);  // expect: gpu-unsynced-peer-read
}

TEST_F(Peer, CopyDescriptor) {
  write();
  cudaMemcpy3DPeerParms copy{};
  copy.srcPtr = make_cudaPitchedPtr(source, kBytes, kBytes, 1);
  copy.dstPtr = make_cudaPitchedPtr(target, kBytes, kBytes, 1);
  copy.dstDevice = 1;
  copy.extent = make_cudaExtent(kBytes, 1, 1);
  cudaMemcpy3DPeerAsync(&copy, reader);  // expect: gpu-unsynced-peer-read
}

TEST_F(Peer, RefusedRead) {
  write();
  EXPECT_EQ(cudaMemcpyPeerAsync(target, 99, source, 0, kBytes, reader), cudaErrorInvalidDevice);
}

TEST_F(Peer, SameDeviceIsNotAPeer) {
  write();
  cudaMemcpyAsync(spare, source, kBytes, cudaMemcpyDeviceToDevice, nonBlocking);  // expect: gpu-stream-race
}

TEST_F(Peer, PointersAreSwapped) {
  write();
  std::swap(source, spare);
  read();
  std::swap(source, spare);
  read();  // expect: gpu-unsynced-peer-read
}

// What orders.

TEST_F(Peer, OneStreamAcrossADeviceSwitch) {
  write();
  cudaSetDevice(1);
  cudaMemcpyPeerAsync(target, 1, source, 0, kBytes, writer);
}

TEST_F(Peer, ResidentDeviceIsSynchronised) {
  write();
  cudaDeviceSynchronize();
  read();
}

TEST_F(Peer, ReaderIsSynchronised) {
  write();
  cudaSetDevice(1);
  cudaDeviceSynchronize();
  cudaStreamSynchronize(reader);
  read();  // expect: gpu-unsynced-peer-read
}

TEST_F(Peer, SyncComesBeforeTheLastWrite) {
  write();
  cudaStreamSynchronize(writer);
  write();
  read();  // expect: gpu-unsynced-peer-read
}

TEST_F(Peer, AnotherStreamIsSynchronised) {
  write();
  cudaStreamSynchronize(nonBlocking);
  read();  // expect: gpu-unsynced-peer-read
}

TEST_F(Peer, LegacyStreamCoversBlockingStreams) {
  write();
  cudaStreamSynchronize(nullptr);
  read();
}

TEST_F(Peer, BlockingDownloadDrainsItsStream) {
  fill<<<1, 32>>>(source);
  int host[64];
  cudaMemcpy(host, spare, kBytes, cudaMemcpyDeviceToHost);
  read();
}

TEST_F(Peer, SyncOnOneBranch) {
  write();
  if (coin()) cudaStreamSynchronize(writer);
  read();  // expect: gpu-unsynced-peer-read
}

TEST_F(Peer, SyncWheneverItWrote) {
  const bool writes = coin();
  if (writes) write();
  if (writes) cudaStreamSynchronize(writer);
  read();
}

TEST_F(Peer, LaterEventIsSynchronised) {
  write();
  cudaEventRecord(event, writer);
  cudaEventSynchronize(event);
  read();
}

TEST_F(Peer, PolledUntilReady) {
  write();
  while (cudaStreamQuery(writer) == cudaErrorNotReady) {
  }
  read();
}

TEST_F(Peer, QueryThatSaysNotReady) {
  write();
  cudaEventRecord(event, writer);
  if (cudaEventQuery(event) == cudaSuccess)
    read();
  else
    read();  // expect: gpu-unsynced-peer-read
}

TEST_F(Peer, EventWait) {
  write();
  cudaEventRecord(event, writer);
  cudaStreamWaitEvent(reader, event);
  read();
}

TEST_F(Peer, EventWaitsAreTransitive) {
  write();
  cudaEventRecord(event, writer);
  cudaStreamWaitEvent(nonBlocking, event);
  cudaEventRecord(event, nonBlocking);
  cudaStreamWaitEvent(reader, event);
  read();
}

TEST_F(Peer, EventRecordedBeforeTheWrite) {
  cudaEventRecord(event, writer);
  write();
  cudaStreamWaitEvent(reader, event);
  read();  // expect: gpu-unsynced-peer-read
}

TEST_F(Peer, EventRecordedAfterTheWait) {
  write();
  cudaStreamWaitEvent(reader, event);
  cudaEventRecord(event, writer);
  read();  // expect: gpu-unsynced-peer-read
}

TEST_F(Peer, DestroyingAStreamWaitsForNothing) {
  write();
  cudaStreamDestroy(writer);
  read();  // expect: gpu-unsynced-peer-read
}

TEST_F(Peer, SecondIterationReadsTheFirstOnesWrite) {
  for (int i = 0; i < 100; ++i) {
    read();  // expect: gpu-unsynced-peer-read
    write();
  }
}

// Copies on the legacy stream.

TEST_F(Peer, LegacyCopiesWaitForBlockingStreams) {
  write();
  cudaSetDevice(1);
  cudaMemcpyPeer(target, 1, source, 0, kBytes);
  cudaMemsetAsync(source, 0, kBytes, writer);
  cudaMemcpy(target, source, kBytes, cudaMemcpyDefault);
  cudaMemsetAsync(source, 0, kBytes, writer);
  cudaMemcpyAsync(target, source, kBytes, cudaMemcpyDefault, nullptr);
}

TEST_F(Peer, LegacyCopyWaitsForThePerThreadStream) {
  fill<<<1, 32, 0, cudaStreamPerThread>>>(source);
  cudaSetDevice(1);
  cudaMemcpyPeer(target, 1, source, 0, kBytes);
}

TEST_F(Peer, LegacyCopyIgnoresNonBlockingStreams) {
  fill<<<1, 32, 0, nonBlocking>>>(source);
  cudaSetDevice(1);
  cudaMemcpyPeer(target, 1, source, 0, kBytes);  // expect: gpu-unsynced-peer-read
}

TEST_F(Peer, PerThreadCopyWaitsForNothing) {
  write();
  cudaSetDevice(1);
  cudaMemcpyAsync(target, source, kBytes, cudaMemcpyDefault,  // expect: gpu-unsynced-peer-read
                  cudaStreamPerThread);
}

TEST_F(Peer, PoolMemoryNeedsAPeerCopy) {
  cudaMallocAsync(&source, kBytes, writer);
  cudaSetDevice(1);
  cudaMemcpy(target, source, kBytes, cudaMemcpyDefault);  // expect: gpu-unsynced-peer-read
}

TEST_F(Peer, PeerCopyOrdersPoolMemory) {
  cudaMallocAsync(&source, kBytes, writer);
  cudaSetDevice(1);
  cudaMemcpyPeer(target, 1, source, 0, kBytes);
}

// Unseen code, and helpers.

TEST_F(Peer, UnseenCodeMaySynchronise) {
  write();
  unseenWait();
  read();
  write();
  EXPECT_TRUE(unseenWait(writer));
  read();
}

TEST_F(Peer, QueriesAndLibraryCallsDoNot) {
  write();
  if (coin()) printf("heads\n");
  printf("written\n");
  cudaGetLastError();
  read();  // expect: gpu-unsynced-peer-read
}

static void wholeRace(int *to, int *from, cudaStream_t writer, cudaStream_t reader) {
  cudaMemsetAsync(from, 0, kBytes, writer);
  cudaMemcpyPeerAsync(to, 1, from, 0, kBytes, reader);  // expect: gpu-unsynced-peer-read
}
TEST_F(Peer, HelperHoldsBothEnds) { wholeRace(target, source, writer, reader); }

template <class Copy>
static void shell(int *from, cudaStream_t stream, Copy copy) {
  cudaMemsetAsync(from, 0, kBytes, stream);
  copy(from);
}
TEST_F(Peer, CopyIsABoundCallable) {
  using std::placeholders::_1;
  shell(source, writer, std::bind(cudaMemcpyPeerAsync, target, 1, _1, 0, kBytes, writer));
}

// Graphs.

TEST_F(Peer, CapturedWorkHappensAtTheLaunch) {
  cudaGraph_t graph;
  cudaGraphExec_t instance;
  cudaStreamBeginCapture(writer, cudaStreamCaptureModeRelaxed);
  write();
  cudaStreamEndCapture(writer, &graph);
  read();
  cudaGraphInstantiate(&instance, graph, 0);
  cudaDeviceSynchronize();
  cudaGraphLaunch(instance, writer);
  read();  // expect: gpu-unsynced-peer-read
}

TEST_F(Peer, NodeReadsAtTheLaunch) {
  cudaGraph_t graph;
  cudaGraphNode_t node;
  cudaGraphExec_t instance;
  write();
  cudaSetDevice(1);
  cudaGraphCreate(&graph, 0);
  cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, target, source, kBytes, cudaMemcpyDefault);
  cudaGraphInstantiate(&instance, graph, 0);
  cudaStreamSynchronize(writer);
  cudaGraphLaunch(instance, reader);
  write();
  cudaGraphLaunch(instance, reader);  // expect: gpu-unsynced-peer-read
}

// Device ids.

void idsInDifferentVariablesDiffer(int owner, int user) {
  int *data;
  cudaSetDevice(owner);
  cudaMalloc(&data, kBytes);
  fill<<<1, 32>>>(data);
  cudaSetDevice(user);
  move<<<1, 32>>>(nullptr, data);  // expect: gpu-unsynced-peer-read
}

void idsKnownToBeEqual(int owner, int user) {
  if (owner != user) return;
  int *data;
  cudaSetDevice(owner);
  cudaMalloc(&data, kBytes);
  fill<<<1, 32>>>(data);
  cudaSetDevice(user);
  move<<<1, 32>>>(nullptr, data);
}

struct OnDevice {
  explicit OnDevice(int device) {
    cudaGetDevice(&before);
    cudaSetDevice(device);
  }
  ~OnDevice() { cudaSetDevice(before); }
  int before;
};
TEST_F(Peer, GuardSwitchesBackBeforeTheSync) {
  write();
  { OnDevice other(1); }
  cudaDeviceSynchronize();
  read();
}

void ringWithNoSync() {
  int *data[4];
  for (int device = 0; device < 4; ++device) {
    cudaSetDevice(device);
    cudaMalloc(&data[device], kBytes);
    fill<<<1, 32>>>(data[device]);
  }
  for (int device = 0; device < 4; ++device) {
    cudaSetDevice(device);
    move<<<1, 32>>>(nullptr, data[(device + 1) % 4]);  // expect: gpu-unsynced-peer-read
  }
}

void ringWithASyncLoop() {
  int count;
  cudaGetDeviceCount(&count);
  std::vector<int *> data(count);
  for (int device = 0; device < count; ++device) {
    cudaSetDevice(device);
    cudaMalloc(&data[device], kBytes);
    fill<<<1, 32>>>(data[device]);
  }
  for (int device = 0; device < count; ++device) {
    cudaSetDevice(device);
    cudaDeviceSynchronize();
  }
  for (int device = 0; device < count; ++device) {
    cudaSetDevice(device);
    move<<<1, 32>>>(nullptr, data[(device + 1) % count]);
  }
}

void eachPeerOfTheFirstDevice() {
  int count, *data;
  cudaGetDeviceCount(&count);
  cudaSetDevice(0);
  cudaMalloc(&data, kBytes);
  cudaMemset(data, 0, kBytes);
  for (int peer = 1; peer < count; ++peer) {
    cudaSetDevice(peer);
    move<<<1, 32>>>(nullptr, data);  // expect: gpu-unsynced-peer-read
  }
}
