#include "model/PoolCaps.h"

using namespace llvm;

namespace gpu_tidy {

/// CU_MEM_ALLOCATION_TYPE_MANAGED and its twins. Such a pool refuses a cap.
static constexpr int64_t ManagedAllocation = 2;

static Atom allocationTypeKey() {
  static const Atom Key = Atom::key("allocType");
  return Key;
}

static ArrayRef<Atom> capKeys() {
  static const SmallVector<Atom> Keys(map_range(capFields(), Atom::key));
  return Keys;
}

bool PoolCaps::isCap(const Cell &C) { return is_contained(capKeys(), C.Key); }

void PoolCaps::attend(Atom A) {
  if (const Origin *From = A.get<Origin>())
    Attended.insert(From->Made->At);
}

void PoolCaps::noteStore(const Cell &To, const Value &V) {
  static const Atom GraphProperties = Atom::key("poolProps");
  if (To.Key == GraphProperties)
    M.walk(V, [&](Atom A) { attend(A); });

  for (const Alternative &Old : To.Content) {
    const Origin *From = Old.What.get<Origin>();
    if (!From)
      continue;
    const auto IsOld = [&](const Alternative &A) { return A.What == Old.What; };
    const bool IsWhole =
        !To.Parent || To.isElement() || none_of(To.Parent->Content, IsOld);
    const bool MayBeManaged =
        To.Key == allocationTypeKey() &&
        V.constant().value_or(ManagedAllocation) == ManagedAllocation;
    if (isCap(To) || IsWhole)
      Capped.insert(From->Made->At);
    if (isCap(To) || IsWhole || MayBeManaged)
      attend(Old.What);
  }
}

void PoolCaps::use(Cell &Properties, const Site &At, bool Unseen) {
  const Value Type = M.load(M.member(Properties, allocationTypeKey()));
  Guard Exempt;
  for (const Alternative &A : Type)
    if (A.What.Is != Atom::Blank)
      Exempt |=
          A.When &
          (isLost(A.What) ? Guard::always()
                          : S.equal(A.What, Atom::integer(ManagedAllocation)));

  // Only one of the cap's names exists, and it is the one that was touched.
  const auto *Touched = find_if(
      capKeys(), [&](Atom Key) { return Properties.Members.contains(Key); });
  const Value Cap = Touched == capKeys().end()
                        ? Properties.Content
                        : Properties.Members.lookup(*Touched)->Content;
  P.split(Cap, [&](Atom A) {
    attend(A);
    if (const Origin *From = A.get<Origin>())
      Suspects.push_back({P.Current - Exempt,
                          P.now(),
                          {From->Made->At, From->Cleared->At, At.At, Unseen}});
  });
}

void PoolCaps::use(const Value &Properties, const Site &At, bool Unseen) {
  P.split(Properties, [&](Atom A) {
    if (A.Is == Atom::Address || A.Is == Atom::Object)
      use(M.pointee(A), At, Unseen);
    else if (A.Is == Atom::Blank)
      use(M.allocate(A), At, Unseen);
  });
}

std::vector<UncappedPool> PoolCaps::faults() const {
  std::vector<UncappedPool> Found;
  for (const Suspect &Candidate : Suspects)
    if (P.passes(Candidate.When, Candidate.At))
      Found.push_back(Candidate.What);
  return Found;
}

} // namespace gpu_tidy
