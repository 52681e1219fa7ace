#include "analysis/engine/Paths.h"

namespace gpu_tidy {

void Paths::fail(Guard When) {
  if (When)
    Endings.push_back(When);
}

void Paths::exit(Guard When) {
  fail(When);
  Exits.push_back(When);
}

void Paths::ruleOut(Guard When) {
  if (When)
    Impossible.push_back(When);
}

bool Paths::avoids(Guard When, llvm::ArrayRef<Guard> Ended) const {
  if (!When)
    return false;
  std::vector<Guard> Sets{When};
  for (const Guard G : llvm::concat<const Guard>(Ended, Impossible))
    Sets.push_back(~G);
  return Guard::overlap(Sets);
}

bool Paths::passes(Guard When, Moment At) const {
  assert(At <= now() && "that moment is yet to come");
  return avoids(When, llvm::ArrayRef(Endings).take_front(At));
}

bool Paths::survives(Guard When) const { return avoids(When, Exits); }

} // namespace gpu_tidy
