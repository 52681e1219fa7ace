/// \file
/// Branches, loops, cleanups and the ways to leave a test.

#include "model/Interpreter.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace gpu_tidy {

using ir::Node;

Value Interpreter::sequence(const Node &N) {
  Value Last = Atom::integer(0);
  for (const Node *Step : N.Operands) {
    if (!P.Current && Top->Jumps.empty())
      break;
    Last = evaluate(*Step);
  }
  return Last;
}

Value Interpreter::scope(const Node &N) {
  const size_t Outer = Top->Cleanups.size();
  Value Last = sequence(N);
  while (Top->Cleanups.size() > Outer) {
    const Deferred Cleanup = Top->Cleanups.pop_back_val();
    // Set aside where each path is going, and run the cleanup on them all.
    const Guard Falling = P.Current;
    const Guard Returned = std::exchange(Top->Returned, Guard());
    const Guard WasThrown = std::exchange(Thrown, Guard());
    const Guard WasUnwinding = std::exchange(Unwinding, Guard());
    const auto Jumps = std::exchange(Top->Jumps, {});
    Guard All = WasThrown | WasUnwinding;
    if (!Cleanup.Defer->has(ir::Throws)) {
      All |= Falling | Returned;
      for (const auto &Jump : Jumps)
        All |= Jump.second;
    }
    All &= Cleanup.When;
    P.Current = All;
    evaluate((*Cleanup.Defer)[0]);

    const Guard Diverted = All - P.Current;
    P.Current = Falling - Diverted;
    Top->Returned |= Returned - Diverted;
    Thrown |= WasThrown - Diverted;
    Unwinding |= WasUnwinding - Diverted;
    for (const auto &[Label, When] : Jumps)
      Top->Jumps[Label] |= When - Diverted;
  }
  return Last;
}

Value Interpreter::branch(const Node &N) {
  const size_t Guesses = S.guesses();
  const Guard Holds = S.truth(evaluate(N[0]));
  const bool IsGuess = S.guesses() != Guesses;
  const Guard Then = P.Current & Holds, Else = P.Current - Holds;
  if (!Then || !Else)
    return evaluate(Then ? N[1] : N[2]);

  const GuardPool::Neighbourhood Beside(P.Pool, Holds);
  const Gpu::Mark Before = G.mark();
  P.Current = Then;
  const Value IfTrue = evaluate(N[1]);
  const Guard AfterThen = std::exchange(P.Current, Else);
  const Value IfFalse = evaluate(N[2]);
  P.Current |= AfterThen;
  // On a value that was lost, take the branch that tidies up to be the real
  // one.
  if (IsGuess)
    G.assumeTheBest(Before, P.Current, Guard::never());
  Value Joined;
  Joined.add(Holds, IfTrue);
  Joined.add(~Holds, IfFalse);
  return Joined.on(P.Current);
}

/// Forgets the numbers that a loop which was cut short would have changed.
void Interpreter::widen(ArrayRef<Cell *> Previous, ArrayRef<Cell *> Last) {
  const auto Forget = [&](Cell &C, auto Is) {
    Guard When;
    for (const Alternative &A : C.Content)
      if (Is(A.What))
        When |= A.When;
    C.Content.replace(When & P.Current, S.lost());
  };
  const SmallPtrSet<Cell *, 16> Repeated(Previous.begin(), Previous.end());
  SmallSetVector<Cell *, 8> PartlyFilled;
  for (Cell *C : SmallSetVector<Cell *, 16>(Last.begin(), Last.end())) {
    if (Repeated.contains(C))
      Forget(*C,
             [](Atom A) { return A.Is == Atom::Int || A.Is == Atom::Symbol; });
    for (const Cell *Part = C; Part->Parent; Part = Part->Parent)
      if (Part->isElement() && !Part->Parent->Gpu)
        PartlyFilled.insert(Part->Parent);
  }
  for (size_t I = 0; I != PartlyFilled.size(); ++I) {
    Cell &Array = *PartlyFilled[I];
    Forget(Array, [&](Atom A) {
      Caps.attend(A);
      return A.Is == Atom::Blank ||
             (A.Is == Atom::Int && !Array.Members.empty());
    });
    PartlyFilled.insert_range(make_second_range(Array.Members));
  }
}

void Interpreter::loop(const Node &N) {
  const Gpu::Mark Before = G.mark();
  Gpu::Mark BeforeLast = Before;
  const Guard Entered = P.Current;
  const size_t CallsBefore = GpuCalls;
  std::vector<Cell *> Stored;
  std::vector<Cell *> *OuterJournal = std::exchange(M.Journal, &Stored);
  size_t PreviousStart = 0, LastStart = 0;
  Guard Left, Guessed, Cut;
  uint64_t Limit = limits::OtherIterations;
  // A loop that branches on data and calls no GPU API is run only once.
  bool StopsEarly = false;

  for (uint64_t Iteration = 0; P.Current; ++Iteration) {
    if (Iteration != 0 || !N.has(ir::BodyFirst)) {
      const SaveAndRestore Polling(InLoopCondition, true);
      LastComparison = {};
      const Guard Continues = S.truth(evaluate(N[0]));
      const Guard Leaves = P.Current - Continues;
      P.Current &= Continues;
      Left |= Leaves;
      const auto [IsConcrete, Distance] = LastComparison;
      if (!IsConcrete && P.Current)
        Guessed |= Leaves;
      // One more allows for a bound that is inclusive.
      if (IsConcrete && Iteration <= 1 &&
          Distance + Iteration <= limits::CountedIterations &&
          Distance * IterationsAround <= limits::NestedCountedIterations)
        Limit = std::max(Limit, Distance + Iteration + 1);
    }
    if (Iteration >= Limit || StopsEarly) {
      Cut = P.Current;
      break;
    }
    const SaveAndRestore Nested(IterationsAround, IterationsAround * Limit);
    PreviousStart = std::exchange(LastStart, Stored.size());
    BeforeLast = G.mark();
    const size_t Conditions = P.Pool.conditions();
    evaluate(N[1]);
    StopsEarly = Spared.LoopsOnce ||
                 (GpuCalls == CallsBefore && P.Pool.conditions() != Conditions);
  }

  M.Journal = OuterJournal;
  if (OuterJournal)
    append_range(*OuterJournal, Stored);
  const ArrayRef Last = ArrayRef(Stored).drop_front(LastStart);
  P.on(StopsEarly && Cut ? Entered : Cut, [&] {
    widen(StopsEarly ? Last
                     : ArrayRef(Stored).slice(PreviousStart,
                                              LastStart - PreviousStart),
          Last);
  });
  G.assumeTheBest(Before, Guessed, Cut);
  // What one iteration acquires, a later one may release.
  G.assumeTheBest(BeforeLast, Cut, Guard::never());
  P.Current = Left | Cut;
  // Only a jump leaves such a loop, so the paths that were cut are not real.
  if (!Left && N[0].Kind == ir::Op::Int &&
      (Top->Returned || !Top->Jumps.empty()) && (Entered - Cut))
    P.exit(Cut);
}

void Interpreter::tryBlock(const Node &N) {
  const size_t FirstCall = StatusCalls.size();
  const Guard Outer = std::exchange(Thrown, Guard());
  ++TryDepth;
  evaluate(N[0]);
  --TryDepth;
  Guard Caught = std::exchange(Thrown, Outer);

  if (N.has(ir::ExpectsThrow) && Caught)
    fail(P.Current);
  else if (N.has(ir::ExpectsThrow) && StatusCalls.size() > FirstCall)
    FoundRefused.insert(StatusCalls.back().Key);

  Guard After = P.Current;
  for (const Node *Handler : N.Operands.drop_front()) {
    P.Current = Handler == N.Operands.back() ? Caught : Caught & P.Pool.fresh();
    Caught -= P.Current;
    evaluate(*Handler);
    After |= P.Current;
  }
  P.Current = After;
}

/// Whether to follow the paths that fail here out of the test. Failures with
/// the same debts and the same cleanups leak the same, so one stands for all.
bool Interpreter::followsFailure(const Node &N, Guard When) {
  if (!Options.Strict || !When)
    return false;
  const bool Returns = N.has(ir::Returns);
  const FailureState Now{G.ledger().size(), G.ledger().history().size(),
                         Returns ? Top->Call : nullptr,
                         Returns ? Top->Cleanups.size() : 0};
  if (std::exchange(LastFailure, Now) != Now)
    FailureFollowed = Guard::never();
  if (!(When - FailureFollowed) || G.ledger().unsettled().empty()) {
    P.exit(When);
    return false;
  }
  // It stands for the paths around it, or around the call that it checks,
  // unless that is the acquiring call itself.
  if (When & G.ledger()[G.ledger().unsettled().back()].Owed)
    FailureFollowed |= StatusCalls.empty() || (When - StatusCalls.back().When)
                           ? P.Current
                           : P.Current | StatusCalls.back().When;
  return true;
}

void Interpreter::throwError(const Node &N) {
  if (TryDepth != 0) {
    Thrown |= std::exchange(P.Current, Guard());
    return;
  }
  fail(P.Current);
  if (followsFailure(N, P.Current)) {
    depart(N, P.Current, WayOut::Failure);
    Unwinding |= std::exchange(P.Current, Guard());
  }
}

void Interpreter::returnFrom(const Node &N) {
  if (!N.Operands.empty()) {
    const Value Returned = evaluate(N[0]);
    if (P.Current)
      M.store(*Top->Result, Returned);
  }
  if (!Top->Code->Opaque)
    depart(N, P.Current, WayOut::Return);
  Top->Returned |= std::exchange(P.Current, Guard());
}

void Interpreter::depart(const Node &N, Guard When, WayOut How) {
  if (When && !G.ledger().unsettled().empty())
    Departures.push_back({When, How, &here(N), G.ledger().size()});
}

void Interpreter::leave(const Node &N, Guard When, WayOut How) {
  depart(N, When, How);
  (N.has(ir::Throws) ? Unwinding : Top->Returned) |= When;
  P.Current -= When;
}

void Interpreter::fail(Guard When) {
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

void Interpreter::assertion(const Node &N) {
  const Guard Holds = S.truth(evaluate(N[0]));
  // Real tests can pass, so this is the model's mistake and not theirs.
  if (!Holds && N[0].Kind != ir::Op::Int)
    return;
  const Guard Fails = P.Current - Holds;
  fail(Fails);
  if ((N.has(ir::Returns) || N.has(ir::Throws)) && followsFailure(N, Fails)) {
    FatallyFailed |= Fails;
    leave(N, Fails, WayOut::Failure);
  }
}

void Interpreter::section(const Node &N) {
  const Guard Enters = (P.Current - Sections.back().Taken) & P.Pool.fresh();
  Sections.back().Offered |= P.Current;
  Sections.back().Taken |= Enters;
  const Guard Passes = P.Current - Enters;
  P.Current = Enters;
  Sections.emplace_back();
  evaluate(N[0]);
  closeSections();
  P.Current |= Passes;
}

void Interpreter::closeSections() {
  const SectionLevel Level = Sections.pop_back_val();
  P.ruleOut(Level.Offered - Level.Taken);
}

void Interpreter::contain(const Node &N) {
  const SaveAndRestore OutOfReach(TryDepth, 0U);
  const Guard Outer = std::exchange(Unwinding, Guard());
  evaluate(N[0]);
  P.Current |= std::exchange(Unwinding, Outer);
}

void Interpreter::process(const Node &N) {
  const Ledger::Id EarlierDebts = G.ledger().size();
  thread(N);
  for (Ledger::Id I = EarlierDebts; I != G.ledger().size(); ++I)
    G.ledger().settle(I);
}

void Interpreter::thread(const Node &N) {
  const Guard Starts = P.Current;
  G.onThread([&] {
    evaluate(N[0]);
    P.Current = Starts - Thrown - Unwinding;
  });
}

} // namespace gpu_tidy
