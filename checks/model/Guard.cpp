#include "model/Guard.h"
#include <bit>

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
};

static constexpr uint64_t LevelGap = uint64_t{1} << 36;

const Guard::Node *Guard::node() const {
  return std::bit_cast<const Node *>(Bits & ~uintptr_t{1});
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
    const Guard::Node &N = *G.node();
    if (N.Top != Top)
      return G;
    return Guard((Holds ? N.IfTrue : N.IfFalse).Bits ^ (G.Bits & 1));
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
    Slot = Guard(std::bit_cast<uintptr_t>(
        new (Arena) Guard::Node{&Top, IfFalse, IfTrue}));
  return Slot;
}

void GuardPool::spreadLevels() {
  uint64_t Level = 0;
  for (Variable *V = Lowest; V; V = V->Above)
    V->Level = Level += LevelGap;
}

Guard GuardPool::fresh() {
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
  if (const Guard::Node *N = Condition.node())
    Pool.Cursor = N->Top;
}

} // namespace gpu_tidy
