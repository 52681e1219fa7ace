#include "analysis/engine/Guard.h"
#include "llvm/ADT/STLExtras.h"
#include <bit>
#include <numeric>

namespace gpu_tidy {

struct GuardPool::Variable {
  GuardPool *Owner;
  Variable *Above;
  /// Higher levels are tested first. Gaps leave room for insertion.
  uint64_t Level;
};

struct Guard::Node {
  GuardPool::Variable *Top;
  Guard IfFalse;
  /// Never complemented, which makes the representation unique.
  Guard IfTrue;
  unsigned Complexity;
};

static constexpr uint64_t LevelGap = uint64_t{1} << 36;

const Guard::Node *Guard::node() const {
  return std::bit_cast<const Node *>(Bits & ~uintptr_t{1});
}

unsigned Guard::complexity() const { return node() ? node()->Complexity : 0; }

Guard Guard::given(bool Holds) const {
  return Guard((Holds ? node()->IfTrue : node()->IfFalse).Bits ^ (Bits & 1));
}

Guard Guard::operator&(Guard Other) const {
  if (*this == Other || Other == always())
    return *this;
  if (*this == always())
    return Other;
  if (!*this || !Other || *this == ~Other)
    return never();
  return node()->Top->Owner->conjoin(*this, Other);
}

Guard GuardPool::conjoin(Guard Left, Guard Right) {
  const std::pair<uintptr_t, uintptr_t> Key =
      std::minmax(Left.Bits, Right.Bits);
  if (const auto Known = Conjunctions.find(Key); Known != Conjunctions.end())
    return Known->second;
  if (exhausted())
    return Guard::never();

  Variable *Top = Left.node()->Top;
  if (Right.node()->Top->Level > Top->Level)
    Top = Right.node()->Top;
  const auto Given = [Top](Guard G, bool Holds) {
    return G.node()->Top == Top ? G.given(Holds) : G;
  };
  const Guard IfFalse = Given(Left, false) & Given(Right, false);
  const Guard IfTrue = Given(Left, true) & Given(Right, true);
  return Conjunctions[Key] = decide(*Top, IfFalse, IfTrue);
}

Guard GuardPool::decide(Variable &Top, Guard IfFalse, Guard IfTrue) {
  if (IfFalse == IfTrue)
    return IfTrue;
  if (IfTrue.Bits & 1)
    return ~decide(Top, ~IfFalse, ~IfTrue);
  Guard &Slot = Unique[{&Top, IfFalse.Bits, IfTrue.Bits}];
  if (!Slot)
    Slot = Guard(std::bit_cast<uintptr_t>(new (Arena) Guard::Node{
        &Top, IfFalse, IfTrue,
        std::min(IfFalse.complexity() + IfTrue.complexity() + 1, 1U << 20)}));
  return Slot;
}

void GuardPool::spreadLevels() {
  uint64_t Level = 0;
  for (Variable *V = Lowest; V; V = V->Above)
    V->Level = Level += LevelGap;
}

Guard GuardPool::fresh() {
  ++Conditions;
  auto *New = new (Arena) Variable{this, nullptr, LevelGap};
  Variable *Below = Cursor ? Cursor : Highest;
  if (!Below) {
    Lowest = Highest = New;
  } else if (Below == Highest) {
    New->Level += Below->Level;
    Highest = Below->Above = New;
  } else {
    // Later neighbours go above this one, so leave most of the gap there.
    constexpr uint64_t Share = 256;
    if (Below->Above->Level - Below->Level < Share)
      spreadLevels();
    New->Level = Below->Level + ((Below->Above->Level - Below->Level) / Share);
    New->Above = Below->Above;
    Below->Above = New;
  }
  if (Cursor)
    Cursor = New;
  return decide(*New, Guard::never(), Guard::always());
}

GuardPool::Neighbourhood::Neighbourhood(GuardPool &Pool, Guard Condition)
    : Pool(Pool), Outer(Pool.Cursor) {
  const Guard::Node *N = Condition.node();
  HasMoved = N && N->Top != (Outer ? Outer : Pool.Highest);
  if (HasMoved)
    Pool.Cursor = N->Top;
}

GuardPool::Neighbourhood::~Neighbourhood() {
  if (HasMoved)
    Pool.Cursor = Outer;
}

// Eliminates variables from the top down. Most conditions are the status of
// one call, which nothing else mentions, so they drop out at once and the
// conjunction of all the sets is never built.
bool Guard::overlap(llvm::ArrayRef<Guard> Sets) {
  std::vector<Guard> Heap;
  const auto IsLower = [](Guard A, Guard B) {
    return A.node()->Top->Level < B.node()->Top->Level;
  };
  const auto Add = [&](Guard G) {
    if (G.node()) {
      Heap.push_back(G);
      std::ranges::push_heap(Heap, IsLower);
    }
    return static_cast<bool>(G);
  };
  if (!llvm::all_of(Sets, Add))
    return false;
  llvm::SmallVector<Guard> IfFalse, IfTrue;
  while (!Heap.empty()) {
    const GuardPool::Variable *Top = Heap.front().node()->Top;
    IfFalse.clear();
    IfTrue.clear();
    while (!Heap.empty() && Heap.front().node()->Top == Top) {
      std::ranges::pop_heap(Heap, IsLower);
      IfFalse.push_back(Heap.back().given(false));
      IfTrue.push_back(Heap.back().given(true));
      Heap.pop_back();
    }
    const auto AllAre = [](llvm::ArrayRef<Guard> Side) {
      return llvm::all_of(Side, [](Guard G) { return G == always(); });
    };
    const auto Conjoin = [](llvm::ArrayRef<Guard> Side) {
      return std::accumulate(Side.begin(), Side.end(), always(),
                             std::bit_and());
    };
    // Where one value is ruled out, the other's sets can stay apart.
    if (llvm::is_contained(IfFalse, never()) ||
        llvm::is_contained(IfTrue, never())) {
      if (!llvm::all_of(llvm::is_contained(IfFalse, never()) ? IfTrue : IfFalse,
                        Add))
        return false;
    } else if (!AllAre(IfFalse) && !AllAre(IfTrue) &&
               !Add(Conjoin(IfFalse) | Conjoin(IfTrue))) {
      return false;
    }
  }
  return true;
}

} // namespace gpu_tidy
