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

static bool areComparable(const PendingWrite &W, Atom Offset, int64_t Width) {
  return W.Covers.Count != 0 && W.Covers.Width == Width &&
         W.Offset.Target == Offset.Target;
}

// Where its extent is not known, a write covers the rest of the buffer, unless
// the buffer is written in parts.
bool overlaps(const Buffer &B, const PendingWrite &W, Atom Offset,
              int64_t Width) {
  if (areComparable(W, Offset, Width))
    return W.Offset.Number <= Offset.Number &&
           Offset.Number - W.Offset.Number < W.Covers.Count;
  const bool IsAtOrAfter =
      W.Offset == Atom::integer(0) ||
      (W.Offset.Target == Offset.Target && W.Offset.Number <= Offset.Number);
  return W.IsWhole || W.Offset == Offset || (!B.Partitioned && IsAtOrAfter);
}

bool overlaps(const PendingWrite &W, const Access &Read) {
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

} // namespace gpu_tidy
