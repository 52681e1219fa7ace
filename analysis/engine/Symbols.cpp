#include "analysis/engine/Symbols.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace llvm;

namespace gpu_tidy {

using ir::BinaryOp;

static int64_t tagOf(BinaryOp Kind) { return static_cast<int64_t>(Kind); }

static Atom withoutOffset(Atom A) {
  A.Number = 0;
  return A;
}

Atom Symbols::fresh(Symbol::Source From) {
  Symbol &S = All.emplace_back();
  S.From = From;
  return Atom::of(S);
}

Atom Symbols::atLeast(int64_t Minimum) {
  const Atom A = fresh();
  A.get<Symbol>()->Minimum = Minimum;
  return A;
}

Atom Symbols::derive(int64_t Tag, Atom Left, Atom Right) {
  // Equal strings are one value, wherever they are written.
  for (Atom *Side : {&Left, &Right})
    if (Side->Is == Atom::String)
      Side->Target = nullptr;
  const auto [Slot, IsNew] = Derived.try_emplace({Tag, Left, Right});
  if (IsNew) {
    const Symbol *Base = Left.get<Symbol>();
    const Symbol::Source From = Base ? Base->From : Symbol::Unseen;
    Slot->second = fresh(isLost(Right) ? Symbol::Lost : From);
    Slot->second.get<Symbol>()->Depth = Base ? Base->Depth : 0;
  }
  return Slot->second;
}

Atom Symbols::number(Atom A) {
  if (A.Is != Atom::Blank)
    return A;
  return A.constant() ? Atom::integer(0) : lost();
}

// Each bound is built from its neighbours, so that the conditions on one
// symbol are consistent by construction and need no solver.
Guard Symbols::atMost(Atom A, int64_t Bound) {
  Symbol *S = A.get<Symbol>();
  if (!S)
    return Guard::when(A.Number <= Bound);
  Guesses += isLost(A) ? 1 : 0;
  const std::optional<int64_t> Shifted = checkedSub(Bound, A.Number);
  if (!Shifted)
    return P.Pool.fresh();
  if (*Shifted < S->Minimum)
    return Guard::never();
  auto *Next = partition_point(
      S->AtMost, [&](const auto &Known) { return Known.first < *Shifted; });
  if (Next != S->AtMost.end() && Next->first == *Shifted)
    return Next->second;
  const Guard Lower = Next == S->AtMost.begin() ? Guard() : Next[-1].second;
  const Guard Upper = Next == S->AtMost.end() ? Guard::always() : Next->second;
  const Guard Holds = Lower | (Upper & P.Pool.fresh());
  S->AtMost.insert(Next, {*Shifted, Holds});
  return Holds;
}

static bool isNumber(Atom A) {
  return A.Is == Atom::Int || A.Is == Atom::Symbol;
}

static int64_t wrappingSubtract(int64_t Left, int64_t Right) {
  return static_cast<int64_t>(static_cast<uint64_t>(Left) -
                              static_cast<uint64_t>(Right));
}

Atom Symbols::difference(Atom Left, Atom Right) {
  assert(Right.Is == Atom::Int ||
         (Left.Is == Atom::Symbol && Right.Is == Atom::Symbol));
  Atom Result = Left;
  if (Left.Target == Right.Target)
    Result = Atom::integer(0);
  else if (Right.Is == Atom::Symbol)
    Result = derive(tagOf(BinaryOp::Subtract), withoutOffset(Left),
                    withoutOffset(Right));
  Result.Number = wrappingSubtract(Left.Number, Right.Number);
  return Result;
}

Guard Symbols::less(Atom Left, Atom Right) {
  Left = number(Left);
  Right = number(Right);
  if (!isNumber(Left) || !isNumber(Right))
    return truth(derive(tagOf(BinaryOp::Less), Left, Right));
  if (Left.Is == Atom::Int)
    return ~atMost(Right, Left.Number);
  // Both orders of two symbols must share one difference.
  if (Derived.contains({tagOf(BinaryOp::Subtract), withoutOffset(Right),
                        withoutOffset(Left)}))
    return ~atMost(difference(Right, Left), 0);
  return atMost(difference(Left, Right), -1);
}

static bool isNever(Atom Unknown, Atom Number) {
  const Symbol *S = Unknown.get<Symbol>();
  return S && Unknown.Number == 0 && Number.Is == Atom::Int &&
         S->Never == Number.Number;
}

Guard Symbols::equal(Atom Left, Atom Right) {
  Left = number(Left);
  Right = number(Right);
  if (Left == Right)
    return Guard::always();
  if (isNever(Left, Right) || isNever(Right, Left))
    return Guard::never();
  if (isNumber(Left) && isNumber(Right)) {
    const Guard Below = less(Left, Right);
    return ~Below - less(Right, Left);
  }
  if (Left.Is == Atom::String && Right.Is == Atom::String)
    return Guard::when(Left.Number == Right.Number);
  if (Right.Is == Atom::Symbol || Right.Is == Atom::Object)
    std::swap(Left, Right);
  if (Left.Is == Atom::Symbol || Left.Is == Atom::Object)
    return truth(derive(tagOf(BinaryOp::Equal), Left, Right));
  return Guard::never();
}

Guard Symbols::knownEqual(Atom Left, Atom Right) {
  if (Left.Target == Right.Target || !isNumber(Left) || !isNumber(Right))
    return Guard::when(Left == Right);
  if (Left.Is == Atom::Int)
    std::swap(Left, Right);
  const auto WereCompared = [&](Atom A, Atom B) {
    return Derived.contains(
        {tagOf(BinaryOp::Subtract), withoutOffset(A), withoutOffset(B)});
  };
  const bool Constrained =
      Right.Is == Atom::Int
          ? any_of(Left.get<Symbol>()->AtMost,
                   [&](const auto &Bound) {
                     return Bound.first == Right.Number - Left.Number;
                   })
          : WereCompared(Left, Right) || WereCompared(Right, Left);
  return Constrained ? equal(Left, Right) : Guard::never();
}

Guard Symbols::truth(Atom A) {
  return A.Is == Atom::Object ? P.Pool.fresh() : ~equal(A, Atom::integer(0));
}

Guard Symbols::truth(const Value &V) {
  Guard Holds;
  for (const Alternative &A : V) {
    const GuardPool::Neighbourhood Beside(P.Pool, A.When);
    Holds |= A.When & truth(A.What);
  }
  return Holds;
}

void Symbols::assumeUnsigned(Atom A) {
  Symbol *S = A.get<Symbol>();
  if (!S || A.Number != 0 || S->Minimum >= 0)
    return;
  if (!S->AtMost.empty())
    P.ruleOut(atMost(A, -1));
  S->Minimum = 0;
}

static std::optional<int64_t> fold(BinaryOp Kind, int64_t Left, int64_t Right) {
  const bool CanShift = Left >= 0 && Right >= 0 && Right < 63;
  switch (Kind) {
  case BinaryOp::Add:
    return checkedAdd(Left, Right);
  case BinaryOp::Subtract:
    return checkedSub(Left, Right);
  case BinaryOp::Multiply:
    return checkedMul(Left, Right);
  case BinaryOp::Divide:
    return Right > 0 ? std::optional(Left / Right) : std::nullopt;
  case BinaryOp::Remainder:
    return Right > 0 ? std::optional(Left % Right) : std::nullopt;
  case BinaryOp::And:
    return Left & Right;
  case BinaryOp::Or:
    return Left | Right;
  case BinaryOp::Xor:
    return Left ^ Right;
  case BinaryOp::ShiftLeft:
    return CanShift ? checkedMul(Left, int64_t{1} << Right) : std::nullopt;
  case BinaryOp::ShiftRight:
    return CanShift ? std::optional(Left >> Right) : std::nullopt;
  default:
    return std::nullopt;
  }
}

Atom Symbols::arithmetic(BinaryOp Kind, Atom Left, Atom Right) {
  Left = number(Left);
  Right = number(Right);
  const bool Commutes = Kind == BinaryOp::Add || Kind == BinaryOp::Multiply ||
                        Kind == BinaryOp::And || Kind == BinaryOp::Or;
  if (Commutes && Left.Is == Atom::Int)
    std::swap(Left, Right);
  if (isNumber(Left) && Right.Is == Atom::Int) {
    const bool Shifts = Kind == BinaryOp::Add || Kind == BinaryOp::Subtract;
    if (Left.Is == Atom::Int || Shifts)
      if (const auto Folded = fold(Kind, Left.Number, Right.Number))
        return {Left.Is, *Folded, Left.Target};
    if (Right.Number == 0 && Commutes)
      return Kind == BinaryOp::Or ? Left : Right;
    if (Right.Number == 1 && Kind == BinaryOp::Multiply)
      return Left;
  }
  if (Kind == BinaryOp::Subtract && Left.Is == Atom::Symbol &&
      Right.Is == Atom::Symbol)
    return difference(Left, Right);
  return derive(tagOf(Kind), Left, Right);
}

} // namespace gpu_tidy
