#include "analysis/gpu/Objects.h"

namespace gpu_tidy {

std::optional<Atom> resourceOf(Atom A) {
  if (A.isHandle())
    return A;
  Cell *Pointee = A.get<Cell>();
  const Buffer *Allocation = Pointee ? Buffer::in(Pointee->region()) : nullptr;
  if (!Allocation || !Allocation->Made)
    return std::nullopt;
  return Atom::of(*Allocation->Storage->Members.front().second);
}

bool mayBeSame(const Device &A, const Device &B) {
  if (&A == &B || A.Is != Device::Known || B.Is != Device::Known)
    return true;
  return A.Physical == &A && B.Physical == &B &&
         (A.Ordinal.Is != Atom::Int || B.Ordinal.Is != Atom::Int);
}

bool mayBeSameLink(const Device &From, const Device &To, const Device &User,
                   const Device &Owner) {
  // No device is its own peer.
  const bool IsReversed = (&From == &Owner && From.Is == Device::Known) ||
                          (&To == &User && To.Is == Device::Known);
  return !IsReversed && mayBeSame(From, User) && mayBeSame(To, Owner);
}

static bool areComparable(const PendingUse &W, Atom Offset, int64_t Width) {
  return W.Covers.Count != 0 && W.Covers.Width == Width &&
         W.Offset.Target == Offset.Target;
}

// Where its extent is not known, a write covers the rest of the buffer, unless
// the buffer is written in parts.
bool overlaps(const Buffer &B, const PendingUse &W, Atom Offset,
              int64_t Width) {
  if (areComparable(W, Offset, Width))
    return W.Offset.Number <= Offset.Number &&
           Offset.Number - W.Offset.Number < W.Covers.Count;
  const bool IsAtOrAfter =
      W.Offset == Atom::integer(0) ||
      (W.Offset.Target == Offset.Target && W.Offset.Number <= Offset.Number);
  return W.IsWhole || W.Offset == Offset || (!B.Partitioned && IsAtOrAfter);
}

bool overlaps(const PendingUse &W, const Access &Read) {
  const Buffer &B = *Read.Memory;
  if (areComparable(W, Read.Offset, Read.Covers.Width) &&
      Read.Covers.Count != 0)
    return W.Offset.Number - Read.Offset.Number < Read.Covers.Count &&
           Read.Offset.Number - W.Offset.Number < W.Covers.Count;
  const bool RunsIntoWrite =
      Read.Offset == Atom::integer(0) && !B.Partitioned && W.Offset.constant();
  return Read.IsWhole || RunsIntoWrite ||
         overlaps(B, W, Read.Offset, /*Width=*/0);
}

/// Whether the numbers of one launch may all mean the same as the other's.
static bool agree(const Selection &A, const Selection &B) {
  if (A.Numbers.size() > B.Numbers.size())
    return agree(B, A);
  return A.Numbers.size() == B.Numbers.size()
             ? A.Numbers == B.Numbers
             : llvm::all_of(A.Numbers, [&](Atom N) {
                 return llvm::count(A.Numbers, N) <= llvm::count(B.Numbers, N);
               });
}

bool surelyOverlap(const Access &A, const Access &B) {
  if (A.IsWhole || B.IsWhole)
    return true;
  if (A.Picks.IsUntracked || B.Picks.IsUntracked || isLost(A.Offset) ||
      A.Offset.Target != B.Offset.Target)
    return false;
  if (A.ByKernel && B.ByKernel && !agree(A.Picks, B.Picks))
    return false;
  if (A.Memory->IsUsedInParts &&
      !(A.Picks.Numbers.empty() && B.Picks.Numbers.empty()) &&
      A.Picks != B.Picks)
    return false;
  const auto [First, Second] = A.Offset.Number <= B.Offset.Number
                                   ? std::pair(&A, &B)
                                   : std::pair(&B, &A);
  const int64_t Distance = Second->Offset.Number - First->Offset.Number;
  return Distance == 0 || (Distance < First->Covers.Count &&
                           (Second->Covers.Width == 0 ||
                            Second->Covers.Width == First->Covers.Width));
}

} // namespace gpu_tidy
