// Where an uncapped value is made, and how it travels to a pool creation.
#include <cuda.h>
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

using Props = cudaMemPoolProps;
constexpr size_t kMiB = 1 << 20;
bool coin();
size_t budget();
void unseenEdit(Props *props);
void unseenEditByReference(Props &props);
void unseenRead(const Props *props);
void unseenCopy(Props props);

static void spend(const Props &props) {
  cudaMemPool_t pool;
  cudaMemPoolCreate(&pool, &props);
  cudaMemPoolDestroy(pool);
}

// Ways to make the value.

void emptyBraces() {
  Props props = {};  // expect: gpu-uncapped-pool
  spend(props);
}

void uninitialised() {
  Props props;  // expect: gpu-uncapped-pool
  props.allocType = cudaMemAllocationTypePinned;
  spend(props);
}

void zeroedThenCapped() {
  Props props;
  std::memset(&props, 0, sizeof props);
  props.maxSize = 4 * kMiB;
  spend(props);
}

void cappedThenZeroed() {
  Props props{};
  props.maxSize = kMiB;
  std::memset(&props, 0, sizeof props);  // expect: gpu-uncapped-pool
  spend(props);
}

void cappedThenReassigned() {
  Props props{};
  props.maxSize = kMiB;
  props = {};  // expect: gpu-uncapped-pool
  spend(props);
}

void capTakenBack() {
  Props props{};
  props.maxSize = kMiB;
  spend(props);
  props.maxSize = 0;  // expect: gpu-uncapped-pool
  spend(props);
}

void designated() {
  Props capped{.allocType = cudaMemAllocationTypePinned, .maxSize = kMiB};
  Props bare{.allocType = cudaMemAllocationTypePinned};  // expect: gpu-uncapped-pool
  Props zero{.maxSize = kMiB - kMiB};                    // expect: gpu-uncapped-pool
  spend(capped);
  spend(bare);
  spend(zero);
}

void positional() {
  Props capped{cudaMemAllocationTypePinned, cudaMemHandleTypeNone, {}, nullptr, kMiB};
  Props bare{cudaMemAllocationTypePinned, cudaMemHandleTypeNone};  // expect: gpu-uncapped-pool
  spend(capped);
  spend(bare);
}

void temporary() {
  spend(Props{});  // expect: gpu-uncapped-pool
}

void driverAliases() {
  typedef CUmemPoolProps_v1 Versioned;
  Versioned props{};  // expect: gpu-uncapped-pool
  CUmemoryPool pool;
  cuMemPoolCreate(&pool, &props);
  cuMemPoolDestroy(pool);
}

void neverUsed() {
  Props idle{};  // expect: gpu-uncapped-pool
  Props capped{};
  capped.maxSize = kMiB;
}

// Paths.

void cappedTooLate() {
  Props props{};  // expect: gpu-uncapped-pool
  spend(props);
  props.maxSize = kMiB;
}

void cappedOnOneBranch() {
  Props props{};  // expect: gpu-uncapped-pool
  if (coin()) props.maxSize = kMiB;
  spend(props);
}

void cappedOnBothBranches() {
  Props props{};
  if (coin())
    props.maxSize = kMiB;
  else
    props.maxSize = 2 * kMiB;
  spend(props);
}

void cappedWheneverUsed() {
  const bool wanted = coin();
  Props props{};
  if (wanted) props.maxSize = kMiB;
  if (wanted) spend(props);
}

void chosenByAConditional(bool capped) {
  Props props{};  // expect: gpu-uncapped-pool
  if (capped) props.maxSize = kMiB;
  Props other{};
  other.maxSize = coin() ? kMiB : 2 * kMiB;
  spend(coin() ? props : other);
}

void switchWithAGap(int size) {
  Props props{};  // expect: gpu-uncapped-pool
  switch (size) {
    case 1: props.maxSize = kMiB; break;
    case 2: break;
    default: props.maxSize = 8 * kMiB;
  }
  spend(props);
}

void switchWithFallThrough(int size) {
  Props props{};
  switch (size) {
    case 1: [[fallthrough]];
    case 2: props.maxSize = kMiB; break;
    default: return;
  }
  spend(props);
}

void firstIterationIsUncapped() {
  Props props{};  // expect: gpu-uncapped-pool
  for (int i = 0; i < 3; ++i) {
    spend(props);
    props.maxSize = kMiB;
  }
}

void siblingScopesShareAName() {
  {
    Props props{};
    props.maxSize = kMiB;
    spend(props);
  }
  {
    Props props{};  // expect: gpu-uncapped-pool
    spend(props);
  }
}

void capComputedAtRunTime(size_t given) {
  Props asked{}, passed{}, added{};
  asked.maxSize = std::min(budget(), 64 * kMiB);
  passed.maxSize = given;
  added.maxSize += kMiB;
  spend(asked);
  spend(passed);
  spend(added);
}

// Copies, aliases and helpers.

void copyIsCappedButNotTheOriginal() {
  Props original{};  // expect: gpu-uncapped-pool
  Props copy = original;
  copy.maxSize = kMiB;
  spend(original);
}

void onlyTheCappedCopyIsUsed() {
  const Props base{};
  Props copy = base;
  copy.maxSize = kMiB;
  spend(copy);
}

void copiedWithMemcpy() {
  Props from{}, to{};
  from.maxSize = kMiB;
  std::memcpy(&to, &from, sizeof to);
  spend(to);
}

void cappedThroughAliases() {
  Props a{}, b{}, c{};
  Props &reference = a;
  Props *pointer = &b;
  size_t &field = c.maxSize;
  reference.maxSize = pointer->maxSize = field = kMiB;
  spend(a);
  spend(b);
  spend(c);
}

static void capACopy(Props props) { props.maxSize = kMiB; }
void helperCapsOnlyItsCopy() {
  Props props{};  // expect: gpu-uncapped-pool
  capACopy(props);
  spend(props);
}

static Props sized(size_t cap = kMiB) {
  Props props{};
  props.maxSize = cap;
  return props;
}
void factoryCaps() {
  spend(sized());
  spend(sized(2 * kMiB));
}

static std::pair<int, Props> withDevice() {
  Props props{};  // expect: gpu-uncapped-pool
  return {0, props};
}
void structuredBinding() {
  auto [device, props] = withDevice();
  spend(props);
}

void unseenCodeMayCap() {
  Props a{}, b{};
  unseenEdit(&a);
  unseenEditByReference(b);
  spend(a);
  spend(b);
}

void unseenCodeCannotCap() {
  Props a{};  // expect: gpu-uncapped-pool
  Props b{};  // expect: gpu-uncapped-pool
  unseenRead(&a);
  unseenCopy(b);
}

void lambdas() {
  Props byReference{};
  Props byValue{};  // expect: gpu-uncapped-pool
  [&] { byReference.maxSize = kMiB; }();
  [=]() mutable { byValue.maxSize = kMiB; }();
  spend(byReference);
  spend(byValue);
}

void cappedByAStoredCallable() {
  const std::function<void(Props &)> cap = [](Props &props) { props.maxSize = kMiB; };
  Props props{};
  cap(props);
  spend(props);
}

template <bool Capped>
static void maybeCapped() {
  Props props{};  // expect: gpu-uncapped-pool
  if constexpr (Capped) props.maxSize = kMiB;
  spend(props);
}
template <size_t Cap>
static void alwaysCapped() {
  Props props{};
  props.maxSize = Cap;
  spend(props);
}
void templates() {
  maybeCapped<true>();
  maybeCapped<false>();
  alwaysCapped<kMiB>();
}

// Other homes.

static Props filledOnce;
static void fill() { filledOnce.maxSize = kMiB; }
TEST(FileScope, FilledByAnInitFunction) {
  fill();
  spend(filledOnce);
}

namespace shared {
const Props kPlain{};  // expect: gpu-uncapped-pool
}
TEST(FileScope, Constant) { spend(shared::kPlain); }

void functionStatic() {
  static Props props;  // expect: gpu-uncapped-pool
  spend(props);
}

void heap() {
  auto *raw = new Props();                 // expect: gpu-uncapped-pool
  auto smart = std::make_unique<Props>();  // expect: gpu-uncapped-pool
  auto capped = std::make_shared<Props>();
  capped->maxSize = kMiB;
  spend(*raw);
  spend(*smart);
  spend(*capped);
  delete raw;
}

void oneArrayElementIsMissed() {
  Props props[2] = {};  // expect: gpu-uncapped-pool
  props[0].maxSize = kMiB;
  spend(props[0]);
  spend(props[1]);
}

void everyElementIsCapped(int count) {
  std::array<Props, 3> fixed{};
  for (Props &props : fixed) props.maxSize = kMiB;
  for (const Props &props : fixed) spend(props);
  std::vector<Props> many(count);
  for (int i = 0; i < count; ++i) many[i].maxSize = kMiB;
  for (int i = 0; i < count; ++i) spend(many[i]);
}

void storedInContainers() {
  Props listed{};  // expect: gpu-uncapped-pool
  std::vector<Props> all;
  all.push_back(listed);
  listed.maxSize = kMiB;
  spend(all.back());
  std::optional<Props> maybe = sized();
  spend(*maybe);
  std::map<int, Props> byDevice;
  byDevice[0].maxSize = kMiB;
  spend(byDevice[0]);
}

struct Request {
  int device;
  Props props;
};
void fieldOfAnotherStruct() {
  Request bare{};  // expect: gpu-uncapped-pool
  Request capped{};
  capped.props.maxSize = kMiB;
  spend(bare.props);
  spend(capped.props);
}

class CappedInSetUp : public testing::Test {
 protected:
  void SetUp() override { props_.maxSize = kMiB; }
  Props props_{};
};
TEST_F(CappedInSetUp, Creates) { spend(props_); }

class CappedInOneTest : public testing::Test {
 protected:
  Props props_{};  // expect: gpu-uncapped-pool
};
TEST_F(CappedInOneTest, Caps) {
  props_.maxSize = kMiB;
  spend(props_);
}
TEST_F(CappedInOneTest, Forgets) { spend(props_); }

// Exemptions.

void managedPoolsTakeNoCap() {
  Props props{};
  props.allocType = cudaMemAllocationTypeManaged;
  spend(props);
}

void onlyThePinnedKindIsCapped(bool managed) {
  Props props{};
  props.allocType = managed ? cudaMemAllocationTypeManaged : cudaMemAllocationTypePinned;
  if (!managed) props.maxSize = kMiB;
  spend(props);
}

void graphAllocationNodes(cudaGraph_t graph) {
  cudaMemAllocNodeParams params{};
  params.poolProps.allocType = cudaMemAllocationTypePinned;
  cudaGraphNode_t node;
  cudaGraphAddMemAllocNode(&node, graph, nullptr, 0, &params);
  Props copiedIn{};
  params.poolProps = copiedIn;
  cudaGraphAddMemAllocNode(&node, graph, nullptr, 0, &params);
}

TEST(Negative, CreationMustBeRefused) {
  Props props{};
  props.location.id = -1;
  cudaMemPool_t pool;
  EXPECT_EQ(cudaMemPoolCreate(&pool, &props), cudaErrorInvalidValue);
  ASSERT_NE(cudaSuccess, cudaMemPoolCreate(&pool, &props));
}

namespace lookalike {
struct PoolProps {
  size_t maxSize;
};
void create(const PoolProps &props);
void notAGpuPool() { create(PoolProps{}); }
}  // namespace lookalike
