// Shapes of host code that once gave a false alarm or ran out of budget.
#include <cuda.h>
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <stdexcept>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

int pick(int);

TEST(Copies, BetweenHostBuffersAreDoneAtOnce) {
  int from[4] = {}, to[4];
  cudaMemcpyAsync(to, from, sizeof to, cudaMemcpyHostToHost);
  EXPECT_EQ(to[0], 0);
}

TEST(Pools, AnyStreamMayAllocate) {
  cudaMemPoolProps props{};
  props.location = {cudaMemLocationTypeDevice, 0};
  props.maxSize = 1 << 20;
  cudaMemPool_t pool;
  cudaMemPoolCreate(&pool, &props);
  cudaSetDevice(1);
  void *memory;
  cudaMallocFromPoolAsync(&memory, 64, pool, nullptr);
  cudaFreeAsync(memory, nullptr);
  cudaMemPoolDestroy(pool);
}

TEST(Processes, AChildLeaksNothing) {
  CUcontext context;
  cuDevicePrimaryCtxRetain(&context, 0);
  if (fork() != 0) {
    wait(nullptr);
    cuDevicePrimaryCtxRelease(0);
  }
}

TEST(Processes, ButItsParentCan) {
  CUcontext context;
  cuDevicePrimaryCtxRetain(&context, 0);  // expect: gpu-leaked-context
  if (fork() == 0) cuDevicePrimaryCtxRelease(0);
}

struct Link {
  Link *next;
  int value;
};

TEST(Loops, CheckingDataCostsLittle) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
  Link *bins;
  cudaMallocHost(&bins, 4096);
  int total = 0;
  for (int round = 0; round < 4; ++round)
    for (int bin = 0; bin < 16; ++bin)
      for (Link *link = bins[bin].next; link; link = link->next)
        if (link->value % 16 == bin && ++total > pick(bin)) total -= link->value;
  EXPECT_EQ(total, pick(0));
}

struct View {
  CUcontext context = nullptr;
};
struct Owner : View {
  View &view() { return *this; }
  ~Owner() {
    if (owns) cuCtxDestroy(context);
  }
  bool owns = true;
};

TEST(Objects, AssigningToABaseKeepsTheRest) {
  View made;
  cuCtxCreate(&made.context, nullptr, 0, 0);
  Owner owner;
  owner.view() = made;
}

struct Pushed {
  explicit Pushed(CUcontext context) {
    if (cuCtxPushCurrent(context) != CUDA_SUCCESS) throw std::runtime_error("push");
  }
  ~Pushed() { cuCtxPopCurrent(nullptr); }
};
struct PushedTwice {
  explicit PushedTwice(CUcontext context) : first(context), second(context) {}
  Pushed first, second;
};

TEST(Objects, AThrowingConstructorUnwindsItsMembers) {
  CUcontext context;
  cuCtxGetCurrent(&context);
  const PushedTwice both(context);
}

struct Listener {
  CUcontext context = nullptr;
};
extern "C" CUresult cuVendorListen(void (*callback)(void *), void *data);
void onEvent(void *) {}

TEST(Callbacks, UserDataKeepsItsHandles) {
  Listener listener;
  cuCtxCreate(&listener.context, nullptr, 0, 0);
  cuVendorListen(onEvent, &listener);
  if (listener.context) cuCtxDestroy(listener.context);
}

struct Layout {
  int devices[2];
};
struct Plan {
  Layout *layout;
};
Plan *planFor(int device);
__global__ void scale(int *data) { *data *= 2; }

TEST(Devices, ALibraryRepeatsTheOnesItWasGiven) {
  const Plan *plan = planFor(0);
  int *data;
  cudaSetDevice(0);
  cudaMalloc(&data, 4);
  cudaSetDevice(plan->layout->devices[0]);
  scale<<<1, 1>>>(data);
}

extern "C" cudaError_t cudaVendorBeginCapture(cudaStream_t);

TEST(Graphs, AnUnknownCaptureOnlyRecords) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  int *data;
  cudaMallocManaged(&data, 4);
  cudaVendorBeginCapture(stream);
  cudaMemsetAsync(data, 1, 4, stream);
  EXPECT_EQ(*data, 0);
}

TEST(Extents, AWholeCopyMeetsEveryPart) {
  char *data, *copy;
  cudaStream_t writer, reader;
  cudaSetDevice(0);
  cudaMalloc(&data, 64);
  cudaStreamCreate(&writer);
  cudaMemsetAsync(data, 1, 8, writer);
  cudaStreamSynchronize(writer);
  cudaMemsetAsync(data + 8, 1, 8, writer);
  cudaSetDevice(1);
  cudaMalloc(&copy, 64);
  cudaStreamCreate(&reader);
  cudaMemcpyAsync(copy, data, 8, cudaMemcpyDefault, reader);
  cudaMemcpyAsync(copy, data, 64, cudaMemcpyDefault, reader);  // expect: gpu-unsynced-peer-read
}

bool has(int feature);
int level(int feature);

struct FilledLate : ::testing::Test {
  static void require(int feature) {
    if (!has(feature)) GTEST_SKIP();
    if (level(feature) < 2) GTEST_SKIP();
  }
  void SetUp() override {
    cuCtxCreate(&context, nullptr, 0, 0);
    require(1);
    require(2);
    require(3);
    require(4);
    require(5);
    require(6);
    require(7);
    require(8);
    if (IsSkipped()) return;
    parts.push_back(1);
  }
  void TearDown() override {
    for (int part : parts)
      if (IsSkipped() && part) return;
    cuCtxDestroy(context);
  }
  CUcontext context;
  std::vector<int> parts;
};

TEST_F(FilledLate, AContainerIsEmptyAfterASkip) {}

__global__ void store(int *target) { *target = 1; }

TEST(Streams, AnyWorkOnABlockingOneFollowsTheDefaultStream) {
  int *managed, *scratch;
  cudaMallocManaged(&managed, 4);
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaMallocAsync(&scratch, 4, stream);
  store<<<1, 1>>>(managed);
  cudaStreamAttachMemAsync(stream, managed);
  cudaStreamSynchronize(stream);
  EXPECT_EQ(*managed, 1);
  store<<<1, 1>>>(managed);
  cudaFreeAsync(scratch, stream);
  cudaStreamSynchronize(stream);
  EXPECT_EQ(*managed, 1);
}

#define EACH(DO)                                                                      \
  DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7) DO(8) DO(9) DO(10) DO(11) DO(12)    \
  DO(13) DO(14) DO(15) DO(16) DO(17) DO(18) DO(19) DO(20) DO(21)
#define LEFT(i) const bool left##i = pick(i) > 0;
#define RIGHT(i) const bool right##i = pick(-i) < 0;
#define BOTH(i) || (left##i && right##i)

// Telling its paths apart takes exponential time.
static bool anyPair() {
  EACH(LEFT)
  EACH(RIGHT)
  return false EACH(BOTH);
}

TEST(Budgets, AreNotSpentOnAReferenceComputation) {
  CUcontext context;
  cuDevicePrimaryCtxRetain(&context, 0);  // expect: gpu-leaked-context
  EXPECT_TRUE(anyPair());
}

int typeCode();
template <class T> void leakFor() {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0); // expect: gpu-leaked-context
}
#define FOR_TYPE(Name, ...)                                                    \
  switch (typeCode()) {                                                        \
  case 0: { using Name = char; __VA_ARGS__; break; }                           \
  case 1: { using Name = short; __VA_ARGS__; break; }                          \
  case 2: { using Name = int; __VA_ARGS__; break; }                            \
  case 3: { using Name = long; __VA_ARGS__; break; }                           \
  default: { using Name = float; __VA_ARGS__; }                                \
  }

TEST(Budgets, AreNotSpentOnEachArmOfASwitchOnTypes) {
  FOR_TYPE(Outer, FOR_TYPE(Inner, leakFor<Inner>()));
}
