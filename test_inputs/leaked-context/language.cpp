// C++ features that move a handle, or decide whether its release runs.
#include <cuda.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <stack>
#include <string>
#include <thread>
#include <tuple>
#include <unordered_map>
#include <variant>
#include <vector>

bool coin();
int deviceCount();
std::string mode();

static CUcontext make(int device = 0) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, device);
  return context;
}

// Each of these is clean.

TEST(Clean, ThroughAnInteger) {
  const auto bits = reinterpret_cast<std::uintptr_t>(make());
  cuCtxDestroy(reinterpret_cast<CUcontext>(bits));
}

TEST(Clean, ThroughAUnion) {
  union {
    CUcontext typed;
    void *opaque;
  } handle;
  handle.typed = make();
  cuCtxDestroy(static_cast<CUcontext>(handle.opaque));
}

TEST(Clean, ThroughAVariant) {
  std::variant<int, CUcontext> held = make();
  if (std::holds_alternative<CUcontext>(held)) cuCtxDestroy(std::get<CUcontext>(held));
}

TEST(Clean, ThroughTie) {
  CUcontext first, second;
  std::tie(first, second) = std::make_pair(make(), make());
  for (CUcontext context : {first, second}) cuCtxDestroy(context);
}

TEST(Clean, ThroughOtherContainers) {
  std::set<CUcontext> set{make()};
  set.insert(make());
  for (CUcontext context : set) cuCtxDestroy(context);
  std::stack<CUcontext> stack;
  stack.push(make());
  for (; !stack.empty(); stack.pop()) cuCtxDestroy(stack.top());
  std::deque<CUcontext> deque;
  deque.push_front(make());
  for (auto it = deque.rbegin(); it != deque.rend(); ++it) cuCtxDestroy(*it);
  std::unordered_map<std::string, CUcontext> named;
  named.emplace("main", make());
  if (auto found = named.find("main"); found != named.end()) cuCtxDestroy(found->second);
}

TEST(Clean, ErasedWhileIterating) {
  std::list<CUcontext> all{make(), make()};
  for (auto it = all.begin(); it != all.end(); it = all.erase(it)) cuCtxDestroy(*it);
}

TEST(Clean, FilledByAlgorithms) {
  std::vector<CUcontext> all, copy;
  std::generate_n(std::back_inserter(all), 3, [] { return make(); });
  all.push_back(make());
  std::reverse(all.begin(), all.end());
  copy.insert(copy.end(), all.begin(), all.end());
  for (size_t i = 0; i < copy.size(); ++i) cuCtxDestroy(copy.at(i));
}

TEST(Clean, ListOfCleanups) {
  std::vector<std::function<void()>> cleanups;
  for (int device = 0; device < deviceCount(); ++device)
    cleanups.push_back([context = make(device)] { cuCtxDestroy(context); });
  for (const auto &cleanup : cleanups) cleanup();
}

TEST(Clean, NullSharedPointerAsAGuard) {
  CUcontext context = make();
  const std::shared_ptr<void> guard(nullptr, [&](void *) { cuCtxDestroy(context); });
}

TEST(Clean, StringIsComparedTwice) {
  const std::string chosen = mode();
  CUcontext context;
  if (chosen == "own") context = make();
  if (chosen == "own") cuCtxDestroy(context);
}

TEST(Clean, FlagsAreTestedTwice) {
  const unsigned flags = deviceCount();
  const double ratio = flags / 3.0;
  CUcontext first, second;
  if (flags & 4) first = make();
  if (ratio > 0.5) second = make();
  if ((flags & 4) != 0) cuCtxDestroy(first);
  if (ratio > 0.5) cuCtxDestroy(second);
}

TEST(Clean, CountedAsTheyAreMade) {
  CUcontext all[8];
  int made = 0;
  while (made < 8 && cuCtxCreate(&all[made], nullptr, 0, made) == CUDA_SUCCESS) ++made;
  while (made--) cuCtxDestroy(all[made]);
}

TEST(Clean, MadeInTheFirstIterationAndFreedInTheLast) {
  const int count = deviceCount();
  CUcontext context;
  for (int i = 0; i < count; ++i) {
    if (i == 0) context = make();
    if (i == count - 1) cuCtxDestroy(context);
  }
}

TEST(Clean, OneThreadMakesAndAnotherDestroys) {
  std::vector<CUcontext> all(4);
  std::vector<std::thread> threads;
  for (int i = 0; i < 4; ++i) threads.emplace_back([&all, i] { all[i] = make(); });
  for (std::thread &thread : threads) thread.join();
  for (CUcontext context : all) cuCtxDestroy(context);
}

struct Manual {
  void open() { context = make(); }
  void close() { cuCtxDestroy(context); }
  operator CUcontext() const { return context; }
  CUcontext context;
};
TEST(Clean, PointerToMemberAndConversion) {
  Manual first, second, third;
  first.open();
  second.open();
  third.open();
  const auto close = &Manual::close;
  (first.*close)();
  std::invoke(close, second);
  cuCtxDestroy(third);
}

template <class Derived>
struct Closes {
  ~Closes() { cuCtxDestroy(context); }
  void start() { context = static_cast<Derived *>(this)->choose(); }
  CUcontext context;
};
struct Chooses : Closes<Chooses> {
  CUcontext choose() { return make(); }
};
TEST(Clean, StaticPolymorphism) { Chooses().start(); }

struct Counted {
  Counted() : context(make()), users(new int(1)) {}
  Counted(const Counted &other) : context(other.context), users(other.users) { ++*users; }
  ~Counted() {
    if (--*users == 0) cuCtxDestroy(context);
  }
  CUcontext context;
  int *users;
};
static Counted passThrough(Counted value) { return value; }
TEST(Clean, ReferenceCountOfItsOwn) {
  const Counted &extended = passThrough(Counted());
  Counted several[2];
  delete[] new Counted[2];
}

TEST(Clean, StaticOwnerIsDestroyedAtExit) { static Counted shared; }

template <class... Contexts>
static void destroyAll(Contexts... contexts) {
  (cuCtxDestroy(contexts), ...);
}
TEST(Clean, FoldExpression) { destroyAll(make(), make()); }

TEST(Clean, StatementExpression) {
  cuCtxDestroy(({
    CUcontext context = make();
    context;
  }));
}

// Each of these leaks.

TEST(Leaks, CleanupIsNeverCalled) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
  const auto cleanup = [&] { cuCtxDestroy(context); };
}

TEST(Leaks, DestroyIsNotEvaluated) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
  EXPECT_EQ(sizeof cuCtxDestroy(context), sizeof(CUresult));
}

TEST(Leaks, DestroyIsInAFailureMessage) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
  EXPECT_TRUE(coin()) << cuCtxDestroy(context);
}

TEST(Leaks, InnerVariableShadowsTheOuter) {
  CUcontext context = nullptr;
  {
    CUcontext context;
    cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
  }
  if (context) cuCtxDestroy(context);
}

TEST(Leaks, OneIsDestroyedTwice) {
  CUcontext first, second;
  cuCtxCreate(&first, nullptr, 0, 0);
  cuCtxCreate(&second, nullptr, 0, 1);  // expect: gpu-leaked-context
  cuCtxDestroy(first);
  cuCtxDestroy(first);
}

TEST(Leaks, LocksAndStringsOwnNothing) {
  std::mutex mutex;
  const std::lock_guard<std::mutex> lock(mutex);
  std::optional<CUcontext> held;
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
  held = context;
  SCOPED_TRACE(std::to_string(reinterpret_cast<std::uintptr_t>(context)));
  held.reset();
}

struct ThrowsHalfWay {
  ThrowsHalfWay() {
    cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
    if (coin()) throw 1;
  }
  ~ThrowsHalfWay() { cuCtxDestroy(context); }
  CUcontext context;
};
TEST(Leaks, ConstructorThrows) { EXPECT_THROW(ThrowsHalfWay(), int); }

namespace mock {
inline int cuCtxDestroy(CUcontext) { return 0; }
}  // namespace mock
TEST(Leaks, LookalikeDestroysNothing) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
  mock::cuCtxDestroy(context);
}

static void finish(CUcontext context) { cuCtxDestroy(context); }
static void finish(int) {}

TEST(GenericLambda, EachCallTakesItsOwnInstance) {
  CUcontext closed, open;
  cuCtxCreate(&closed, nullptr, 0, 0);
  cuCtxCreate(&open, nullptr, 0, 0);  // expect: gpu-leaked-context
  const auto end = [&](auto what) { finish(what); };
  end(closed);
  end(open != nullptr);
}
