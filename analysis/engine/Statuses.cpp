#include "analysis/engine/Interpreter.h"
#include "llvm/ADT/Hashing.h"

using namespace llvm;

namespace gpu_tidy {

using ir::Node;

Atom Statuses::fresh() {
  ++Run.Effects;
  const Atom Status = S.atLeast(0);
  Status.get<Symbol>()->IsStatus = true;
  return Status;
}

Statuses::StatusCall Statuses::begin(const Node &N, const Site &At) {
  CallKey Key = hash_value(&N);
  for (const Site *Call = &At; Call; Call = Call->Caller)
    Key = hash_combine(Key, Call->At);
  Key = hash_combine(Key, CallCounts[Key]++);
  return StatusCalls.emplace_back(StatusCall{Key, fresh(), P.Current});
}

void Statuses::test(const Value &V, const Node &By,
                    std::optional<int64_t> Against) {
  for (const Alternative &A : V)
    if (const Symbol *Unknown = A.What.get<Symbol>();
        Against && Unknown && Unknown->IsStatus)
      world().tested(A.What, *Against, By);
}

void Statuses::fail(Guard When) {
  if (!When)
    return;
  P.fail(When);
  // A call that the test fails on exactly when it succeeds is meant to fail.
  constexpr size_t Recent = 4;
  for (const StatusCall &Call : ArrayRef(StatusCalls).take_back(Recent)) {
    if (Call.Status.get<Symbol>()->AtMost.empty())
      continue;
    const Guard Passes = Call.When - When;
    if (Passes && !(Passes - S.truth(Call.Status)))
      FoundRefused.insert(Call.Key);
  }
}

void Statuses::expectAnything(Atom Status) {
  if (!StatusCalls.empty() && StatusCalls.back().Status == Status)
    refuseLatest();
}

bool Statuses::checksStatus(ArrayRef<Operand> Given) {
  const Node *Expected = nullptr;
  std::optional<Atom> Status;
  for (const Operand &O : Given) {
    const Node &Written = (*O.Source)[0];
    if (Written.Kind == ir::Op::Int && Written.has(ir::ErrorCode))
      Expected = &Written;
    const std::optional<Atom> Only =
        (O.Source->has(ir::ByReference) ? M.load(O.Given) : O.Given).single();
    if (Only && Only->Is == Atom::Symbol && Only->get<Symbol>()->IsStatus)
      Status = Only;
  }
  if (!Status)
    return false;
  const Guard Failed = S.truth(*Status);
  // Only a check that is given the call itself is known to insist on it.
  const bool WrapsCall = any_of(Given, [](const Operand &O) {
    return (*O.Source)[0].Kind == ir::Op::Call;
  });
  if (Expected || WrapsCall)
    fail(P.Current & (Expected ? ~Failed : Failed));
  return true;
}

} // namespace gpu_tidy
