#include "model/Paths.h"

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

static Guard without(Guard When, llvm::ArrayRef<Guard> Removed) {
  for (const Guard G : Removed)
    When -= G;
  return When;
}

Guard Paths::passing(Guard When, Moment At) {
  When = without(When, Impossible);
  if (!When)
    return When;
  while (Passed.size() <= At)
    Passed.push_back(Passed.back() - Endings[Passed.size() - 1]);
  return When & Passed[At];
}

Guard Paths::running(Guard When) const {
  return without(without(When, Impossible), Exits);
}

} // namespace gpu_tidy
