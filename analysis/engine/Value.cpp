#include "analysis/engine/Value.h"

namespace gpu_tidy {

Value Value::boolean(Guard Holds) {
  Value Result;
  Result.add(Holds, Atom::integer(1));
  Result.add(~Holds, Atom::integer(0));
  return Result;
}

void Value::add(Guard When, Atom What) {
  if (!When)
    return;
  for (Alternative &Known : Alternatives) {
    if (Known.What == What) {
      Known.When |= When;
      return;
    }
  }
  Alternatives.push_back({When, What});
}

void Value::add(Guard When, const Value &Other) {
  for (const Alternative &A : Other)
    add(When & A.When, A.What);
}

void Value::replace(Guard When, const Value &Other) {
  for (Alternative &A : Alternatives)
    A.When -= When;
  llvm::erase_if(Alternatives, [](const Alternative &A) { return !A.When; });
  add(When, Other);
}

Value Value::on(Guard Paths) const {
  if (size() == 1)
    return begin()->What;
  Value Result;
  for (const Alternative &A : Alternatives)
    if (A.When & Paths)
      Result.Alternatives.push_back(A);
  if (Result.size() == 1)
    Result.Alternatives.front().When = Guard::always();
  return Result;
}

} // namespace gpu_tidy
