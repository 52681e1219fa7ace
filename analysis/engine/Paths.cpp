#include "analysis/engine/Paths.h"
#include "llvm/ADT/Sequence.h"

namespace gpu_tidy {

void Paths::end(Guard When, Extent Is) {
  if (When)
    Endings.push_back({When, Is});
}

void Paths::fail(Guard When) { end(When, Failed); }

void Paths::abort(Guard When) { end(When, Aborted); }

void Paths::exit(Guard When) { end(When, Exited); }

void Paths::ruleOut(Guard When) {
  if (When)
    Impossible.push_back(When);
}

bool Paths::avoids(Guard When, size_t Count, Extent Least) const {
  if (!When)
    return false;
  std::vector<Guard> Sets{When};
  for (const Ending &E : llvm::ArrayRef(Endings).take_front(Count))
    if (E.Is >= Least)
      Sets.push_back(~E.When);
  for (const Guard G : Impossible)
    Sets.push_back(~G);
  return Guard::overlap(Sets);
}

void Paths::keepPassable(Guard Wanted) {
  if (passes(Wanted, now()) || !avoids(Wanted, now(), Exited))
    return;
  // The exits hold from the start, so that only failures are ever the cause.
  for (const Ending &E : Endings)
    if (E.Is == Exited)
      Wanted -= E.When;
  for (size_t Sound = 0, Dropped = 0; Sound < now() && !passes(Wanted, now());
       ++Sound) {
    // Finding each costs as much as all the rest.
    if (++Dropped > limits::RefutedAssertions) {
      for (Ending &E : llvm::drop_begin(Endings, Sound))
        if (E.Is != Exited)
          E.When = Guard::never();
      return;
    }
    Sound = *llvm::partition_point(llvm::seq(Sound, now()), [&](size_t Last) {
      return passes(Wanted, Last + 1);
    });
    Endings[Sound].When = Guard::never();
  }
}

bool Paths::passes(Guard When, Moment At) const {
  assert(At <= now() && "that moment is yet to come");
  return avoids(When, At, Failed);
}

bool Paths::survives(Guard When) const { return avoids(When, now(), Aborted); }

} // namespace gpu_tidy
