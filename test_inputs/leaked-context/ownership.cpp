// What counts as giving a context back, and who may do it.
#include <cuda.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

bool coin();
void adopt(CUcontext context);
struct Registry {
  void add(CUcontext context);
};

// Counting.

TEST(Count, TwoRetainsOneRelease) {
  CUcontext primary;
  cuDevicePrimaryCtxRetain(&primary, 0);  // expect: gpu-leaked-context
  cuDevicePrimaryCtxRetain(&primary, 0);
  cuDevicePrimaryCtxRelease(0);
}

TEST(Count, ReleaseOfAnotherDevice) {
  CUcontext primary;
  cuDevicePrimaryCtxRetain(&primary, 1);  // expect: gpu-leaked-context
  cuDevicePrimaryCtxRelease(0);
}

TEST(Count, DeviceHandleIsLookedUpTwice) {
  CUdevice first, again;
  cuDeviceGet(&first, 1);
  CUcontext primary;
  cuDevicePrimaryCtxRetain(&primary, first);
  cuDeviceGet(&again, 1);
  cuDevicePrimaryCtxRelease(again);
}

TEST(Stack, PushIsBalancedByPopDestroyOrSettingNull) {
  CUcontext primary, own;
  cuDevicePrimaryCtxRetain(&primary, 0);
  cuCtxPushCurrent(primary);
  cuCtxPopCurrent(nullptr);
  cuCtxPushCurrent(primary);
  cuCtxSetCurrent(nullptr);
  cuCtxCreate(&own, nullptr, 0, 0);
  cuCtxPopCurrent(nullptr);
  cuCtxPushCurrent(own);
  cuCtxDestroy(own);
  cuDevicePrimaryCtxRelease(0);
}

TEST(Stack, ReleaseDoesNotPop) {
  CUcontext primary;
  cuDevicePrimaryCtxRetain(&primary, 0);
  cuCtxPushCurrent(primary);  // expect: gpu-leaked-context
  cuDevicePrimaryCtxRelease(0);
}

TEST(Stack, SettingAcquiresNothing) {
  CUcontext primary;
  cuDevicePrimaryCtxRetain(&primary, 0);
  cuCtxSetCurrent(primary);
  cuDevicePrimaryCtxRelease(0);
}

TEST(Stack, DestroyedThroughWhatWasPoppedOrQueried) {
  CUcontext made, popped, current;
  cuCtxCreate(&made, nullptr, 0, 0);
  cuCtxPopCurrent(&popped);
  cuCtxDestroy(popped);
  cuCtxCreate(&made, nullptr, 0, 0);
  cuCtxGetCurrent(&current);
  cuCtxDestroy(current);
}

TEST(Green, NeedsItsOwnDestroy) {
  CUgreenCtx kept, freed;
  cuGreenCtxCreate(&kept, nullptr, 0, 1);  // expect: gpu-leaked-context
  cuGreenCtxCreate(&freed, nullptr, 0, 1);
  cuGreenCtxDestroy(freed);
}

// Paths.

TEST(Path, DestroyedUnderTheOppositeFlag) {
  const bool own = coin();
  CUcontext context = nullptr;
  if (own) cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
  if (!own) cuCtxDestroy(context);
}

TEST(Path, FlagChangesInBetween) {
  bool own = coin();
  CUcontext context = nullptr;
  if (own) cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
  own = own && coin();
  if (own) cuCtxDestroy(context);
}

TEST(Path, GuardedByTheHandle) {
  CUcontext context = nullptr;
  if (coin()) cuCtxCreate(&context, nullptr, 0, 0);
  if (context != nullptr) cuCtxDestroy(context);
}

TEST(Path, GuardedByTheStatus) {
  CUcontext context;
  const bool made = !cuCtxCreate(&context, nullptr, 0, 0);
  made && cuCtxDestroy(context);
}

TEST(Path, StatusIsSwitchedOn) {
  CUcontext context;
  switch (cuCtxCreate(&context, nullptr, 0, 0)) {
    case CUDA_SUCCESS: break;
    case CUDA_ERROR_OUT_OF_MEMORY: GTEST_SKIP();
    default: return;
  }
  cuCtxDestroy(context);
}

TEST(Path, RetriedUntilItSucceeds) {
  CUcontext context;
  while (cuCtxCreate(&context, nullptr, 0, 0) != CUDA_SUCCESS) {
  }
  cuCtxDestroy(context);
}

TEST(Path, ContinueSkipsTheDestroy) {
  int count;
  cuDeviceGetCount(&count);
  for (int device = 0; device < count; ++device) {
    CUcontext context;
    cuCtxCreate(&context, nullptr, 0, device);  // expect: gpu-leaked-context
    if (coin()) continue;
    cuCtxDestroy(context);
  }
}

TEST(Path, OnlyTheLastOfALoopIsDestroyed) {
  CUcontext context;
  for (int i = 0; i < 2; ++i) cuCtxCreate(&context, nullptr, 0, i);  // expect: gpu-leaked-context
  cuCtxDestroy(context);
}

TEST(Path, ReturnInALambdaDoesNotLeaveTheTest) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);
  [] {
    if (coin()) return;
    cuCtxSynchronize();
  }();
  cuCtxDestroy(context);
}

TEST(Path, CaughtExceptionSkipsTheDestroy) {
  CUcontext context;
  try {
    cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
    if (coin()) throw std::runtime_error("unsupported");
    cuCtxDestroy(context);
  } catch (const std::exception &) {
  }
}

TEST(Path, HandlerDestroysToo) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);
  try {
    if (coin()) throw 1;
  } catch (...) {
    cuCtxDestroy(context);
    return;
  }
  cuCtxDestroy(context);
}

TEST(Path, NoTestFollowsAnAbort) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);
  if (coin()) std::abort();
  cuCtxDestroy(context);
}

// Helpers.

static CUcontext makeContext() {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);
  return context;
}
TEST(Helper, ResultIsDestroyed) { cuCtxDestroy(makeContext()); }
TEST(Helper, ResultIsDropped) {
  makeContext();  // expect: gpu-leaked-context
}

static std::tuple<CUresult, CUcontext> tryToMake() {
  CUcontext context = nullptr;
  const CUresult status = cuCtxCreate(&context, nullptr, 0, 0);
  return {status, context};
}
TEST(Helper, StatusAndHandleTravelTogether) {
  auto [status, context] = tryToMake();
  if (status != CUDA_SUCCESS) GTEST_SKIP();
  cuCtxDestroy(context);
}

static void useAndForget() {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
}
TEST(Helper, LosesItsOwn) { useAndForget(); }

static void justLooks(CUcontext context) { std::printf("%p\n", static_cast<void *>(context)); }
TEST(Helper, VisibleAndLibraryCodeTakeNothingOver) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
  justLooks(context);
  unsigned version;
  cuCtxGetApiVersion(context, &version);
  EXPECT_NE(context, nullptr);
}

TEST(Helper, UnseenCodeMayTakeOver) {
  adopt(makeContext());
  Registry registry;
  registry.add(makeContext());
}

static void nest(int depth) {
  if (depth == 0) return;
  CUcontext context = makeContext();
  nest(depth - 1);
  cuCtxDestroy(context);
}
TEST(Helper, Recursion) { nest(1000); }

TEST(Pointer, CreateAndDestroyThroughPointers) {
  auto *create = &cuCtxCreate;
  const std::function<CUresult(CUcontext)> destroy = cuCtxDestroy;
  CUcontext kept, freed;
  create(&kept, nullptr, 0, 0);  // expect: gpu-leaked-context
  create(&freed, nullptr, 0, 0);
  destroy(freed);
}

TEST(Pointer, LookedUpByName) {
  void *address = nullptr;
  cuGetProcAddress("cuDevicePrimaryCtxRetain", &address, 12000, 0, nullptr);
  const auto retain = reinterpret_cast<CUresult (*)(CUcontext *, CUdevice)>(address);
  CUcontext primary;
  retain(&primary, 0);  // expect: gpu-leaked-context
}

template <class Function, class... Arguments>
static void checked(Function function, Arguments... arguments) {
  if (function(arguments...) != CUDA_SUCCESS) std::exit(1);
}
TEST(Pointer, PassedToAVariadicTemplate) {
  CUcontext context;
  checked(cuCtxCreate, &context, nullptr, 0U, 0);
  checked(cuCtxDestroy, context);
}

// Owners.

class Owner {
 public:
  Owner() { cuCtxCreate(&context_, nullptr, 0, 0); }
  Owner(Owner &&other) noexcept : context_(std::exchange(other.context_, nullptr)) {}
  ~Owner() {
    if (context_) cuCtxDestroy(context_);
  }

 private:
  CUcontext context_ = nullptr;
};
TEST(Owner, MovedStoredAndSkipped) {
  Owner first;
  Owner second = std::move(first);
  std::vector<Owner> many(2);
  many.emplace_back();
  std::optional<Owner> maybe;
  if (coin()) maybe.emplace();
  auto shared = std::make_shared<Owner>();
  if (coin()) GTEST_SKIP();
  delete new Owner;
}

struct Slot {
  CUcontext *out() { return &context; }
  ~Slot() { cuCtxDestroy(context); }
  CUcontext context = nullptr;
};
TEST(Owner, FilledThroughAnAccessor) {
  Slot slot;
  cuCtxCreate(slot.out(), nullptr, 0, 0);
}
TEST(Owner, NeverDeleted) {
  auto *slot = new Slot;
  cuCtxCreate(slot->out(), nullptr, 0, 0);  // expect: gpu-leaked-context
}

struct Destroy {
  void operator()(CUcontext context) const { cuCtxDestroy(context); }
};
TEST(Owner, SmartPointers) {
  std::unique_ptr<CUctx_st, Destroy> unique(makeContext());
  unique.reset(makeContext());
  std::shared_ptr<CUctx_st> shared(makeContext(), [](CUcontext c) { cuCtxDestroy(c); });
}
TEST(Owner, SmartPointerLetsGo) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
  std::unique_ptr<CUctx_st, Destroy> unique(context);
  unique.release();
}

template <class Action>
struct Finally {
  Action action;
  bool armed = true;
  ~Finally() {
    if (armed) action();
  }
};
template <class Action>
Finally(Action) -> Finally<Action>;
TEST(Owner, ScopeGuard) {
  CUcontext context = makeContext();
  Finally guard{[&] { cuCtxDestroy(context); }};
  if (coin()) GTEST_SKIP();
}
TEST(Owner, ScopeGuardComesTooLate) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
  if (coin()) GTEST_SKIP();
  Finally guard{[&] { cuCtxDestroy(context); }};
}
TEST(Owner, ScopeGuardIsDisarmed) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
  Finally guard{[&] { cuCtxDestroy(context); }};
  guard.armed = false;
}

struct Base {
  virtual ~Base() = default;
};
struct Derived : Base {
  Slot slot;
};
TEST(Owner, VirtualDestructorReachesAMember) {
  auto derived = std::make_unique<Derived>();
  cuCtxCreate(derived->slot.out(), nullptr, 0, 0);
  std::unique_ptr<Base> base = std::move(derived);
}

// Containers.

TEST(Container, ClearingDestroysNothing) {
  std::vector<CUcontext> all;
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
  all.push_back(context);
  all.clear();
}

TEST(Container, DrainedInEveryWay) {
  int count;
  cuDeviceGetCount(&count);
  std::vector<CUcontext> stack, list;
  std::map<int, CUcontext> byDevice;
  for (int device = 0; device < count; ++device) {
    stack.push_back(makeContext());
    list.push_back(makeContext());
    byDevice[device] = makeContext();
  }
  for (; !stack.empty(); stack.pop_back()) cuCtxDestroy(stack.back());
  std::for_each(list.begin(), list.end(), cuCtxDestroy);
  for (auto &[device, context] : byDevice) cuCtxDestroy(context);
}

TEST(Container, ReleaseLoopStopsShort) {
  std::array<CUcontext, 3> all;
  for (int i = 0; i < 3; ++i) cuCtxCreate(&all[i], nullptr, 0, i);  // expect: gpu-leaked-context
  for (int i = 0; i < 2; ++i) cuCtxDestroy(all[i]);
}

TEST(Container, LongLoopsAreWidened) {
  CUcontext all[500];
  for (CUcontext &context : all) cuCtxCreate(&context, nullptr, 0, 0);
  for (int i = 499; i >= 0; --i) cuCtxDestroy(all[i]);
}

TEST(Container, ReleaseLoopRunsBackwards) {
  int count;
  cuDeviceGetCount(&count);
  CUcontext primary;
  for (int device = 0; device < count; ++device) cuDevicePrimaryCtxRetain(&primary, device);
  for (int device = count - 1; device >= 0; --device) cuDevicePrimaryCtxRelease(device);
}

// Threads.

TEST(Thread, DestroysAndIsJoined) {
  CUcontext context = makeContext();
  std::thread([context] { cuCtxDestroy(context); }).join();
  std::async(std::launch::async, cuCtxDestroy, makeContext()).get();
}

TEST(Thread, ItsPushEndsWithIt) {
  CUcontext context = makeContext();
  std::thread worker([&] { cuCtxPushCurrent(context); });
  worker.join();
  cuCtxDestroy(context);
}

TEST(Thread, ItsContextOutlivesIt) {
  std::thread worker([] {
    CUcontext context;
    cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
  });
  worker.join();
}
