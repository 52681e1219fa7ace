// Code that resembles an early read, and is in order.
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <atomic>
#include <thread>
#include <vector>

int chunkCount();
__global__ void fill(int *data) { data[threadIdx.x] = 1; }

static void download(int *host, cudaStream_t stream) {
  int *device;
  cudaMalloc(&device, sizeof(int));
  cudaMemcpyAsync(host, device, sizeof(int), cudaMemcpyDeviceToHost, stream);
}

TEST(InOrder, EachHalfIsReadAfterItsOwnStream) {
  cudaStream_t streams[2];
  int results[2];
  for (int i = 0; i < 2; ++i) {
    cudaStreamCreateWithFlags(&streams[i], cudaStreamNonBlocking);
    download(&results[i], streams[i]);
  }
  for (int i = 0; i < 2; ++i) {
    cudaStreamSynchronize(streams[i]);
    EXPECT_EQ(results[i], 0);
  }
}

TEST(InOrder, AnyNumberOfStreams) {
  const int count = chunkCount();
  std::vector<cudaStream_t> streams(count);
  std::vector<int> results(count);
  for (cudaStream_t &stream : streams) cudaStreamCreate(&stream);
  for (int i = 0; i < count; ++i) download(&results[i], streams[i]);
  for (cudaStream_t stream : streams) cudaStreamSynchronize(stream);
  for (int result : results) EXPECT_EQ(result, 0);
}

TEST(InOrder, DoubleBuffering) {
  int buffers[2][1];
  cudaStream_t streams[2];
  for (cudaStream_t &stream : streams) cudaStreamCreate(&stream);
  download(buffers[0], streams[0]);
  for (int i = 0; i < 1000; ++i) {
    download(buffers[(i + 1) % 2], streams[(i + 1) % 2]);
    cudaStreamSynchronize(streams[i % 2]);
    EXPECT_EQ(buffers[i % 2][0], 0);
  }
  cudaDeviceSynchronize();
}

TEST(InOrder, CallbackSaysWhenItIsDone) {
  std::atomic<bool> done{false};
  int result;
  download(&result, nullptr);
  cudaLaunchHostFunc(nullptr, [](void *flag) { *static_cast<std::atomic<bool> *>(flag) = true; }, &done);
  while (!done) std::this_thread::yield();
  EXPECT_EQ(result, 0);
}

TEST(InOrder, AnotherThreadWaits) {
  int result;
  download(&result, nullptr);
  std::thread(cudaStreamSynchronize, nullptr).join();
  EXPECT_EQ(result, 0);
}

struct Drain {
  ~Drain() { cudaDeviceSynchronize(); }
};
TEST(InOrder, DestructorWaits) {
  int result;
  {
    Drain drain;
    download(&result, nullptr);
  }
  EXPECT_EQ(result, 0);
}

TEST(InOrder, StreamsJoinThroughAnEvent) {
  cudaStream_t side, main;
  cudaEvent_t joined;
  int result;
  cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&main, cudaStreamNonBlocking);
  cudaEventCreate(&joined);
  download(&result, side);
  cudaEventRecord(joined, side);
  cudaStreamWaitEvent(main, joined);
  ASSERT_EQ(cudaStreamSynchronize(main), cudaSuccess);
  EXPECT_EQ(result, 0);
}

TEST(InOrder, PointerIsReusedForOtherMemory) {
  int *data;
  cudaMallocManaged(&data, 128);
  fill<<<1, 32>>>(data);
  cudaMallocManaged(&data, 128);
  EXPECT_EQ(data[0], 0);
}

class Node : public testing::Test {
 protected:
  void SetUp() override {
    cudaMalloc(&device, 4);
    cudaGraphCreate(&graph, 0);
    cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, &first, device, 4, cudaMemcpyDefault);
  }
  void launchAndReadTheOldTarget() {
    cudaGraphLaunch(instance, nullptr);
    EXPECT_EQ(first, 0);
    cudaDeviceSynchronize();
  }
  int *device, first = 0, second = 0;
  cudaGraph_t graph;
  cudaGraphNode_t node;
  cudaGraphExec_t instance;
};

TEST_F(Node, IsRetargetedInTheInstance) {
  cudaGraphInstantiate(&instance, graph, 0);
  cudaGraphExecMemcpyNodeSetParams1D(instance, node, &second, device, 4, cudaMemcpyDefault);
  launchAndReadTheOldTarget();
}

TEST_F(Node, IsRetargetedInTheGraph) {
  cudaGraphMemcpyNodeSetParams1D(node, &second, device, 4, cudaMemcpyDefault);
  cudaGraphInstantiate(&instance, graph, 0);
  cudaGraphLaunch(instance, nullptr);
  EXPECT_EQ(first, 0);
  cudaDeviceSynchronize();
}

struct Delay : testing::Test {
  void SetUp() override {
    cudaMallocHost(&host, sizeof(int));
    cudaMalloc(&device, sizeof(int));
  }
  int *host, *device;
};

TEST_F(Delay, IsWhatTheTestIsAbout) {
  cudaMemcpyAsync(host, device, sizeof(int), cudaMemcpyDeviceToHost);
  EXPECT_NE(*host, 7);
  cudaDeviceSynchronize();
  EXPECT_EQ(*host, 7);
}

TEST_F(Delay, IsNotIfTheTestNeverLooksAgain) {
  cudaMemcpyAsync(host, device, sizeof(int), cudaMemcpyDeviceToHost);
  EXPECT_NE(*host, 0); // expect: gpu-unsynced-host-read
  cudaDeviceSynchronize();
}

cudaStream_t getDefaultStream();
void downloadOthers(cudaStream_t);

TEST_F(Delay, EndsWhereTheDefaultStreamIsAskedForAgain) {
  cudaMemcpyAsync(host, device, sizeof(int), cudaMemcpyDeviceToHost, getDefaultStream());
  downloadOthers(getDefaultStream());
  EXPECT_EQ(*host, 7);
}
