#include "analysis/engine/Interpreter.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace gpu_tidy {

using ir::Node;

/// Forgets the numbers that a loop which was cut short would have changed.
void Loops::widen(ArrayRef<Cell *> Previous, ArrayRef<Cell *> Last) {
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
      if (Part->isElement() && !Part->Parent->Note)
        PartlyFilled.insert(Part->Parent);
  }
  for (size_t I = 0; I != PartlyFilled.size(); ++I) {
    Cell &Array = *PartlyFilled[I];
    Forget(Array, [&](Atom A) {
      world().leaveUnfilled(A);
      return A.Is == Atom::Blank ||
             (A.Is == Atom::Int && !Array.Members.empty());
    });
    PartlyFilled.insert_range(make_second_range(Array.Members));
  }
}

void Loops::loop(const Node &N) {
  const Domain::Mark Before = world().mark();
  Domain::Mark BeforeLast = Before;
  const Guard Entered = P.Current;
  const size_t CallsBefore = Run.Effects;
  std::vector<Cell *> Stored;
  std::vector<Cell *> *OuterJournal = std::exchange(M.Journal, &Stored);
  SetVector<const Node *> Untaken;
  SetVector<const Node *> *OuterUntaken = std::exchange(PassedBy, &Untaken);
  size_t PreviousStart = 0, LastStart = 0;
  Guard Left, Guessed, Cut;
  uint64_t Limit = limits::OtherIterations;
  // A loop that branches on data and has no effect on the domain is run only
  // once.
  bool StopsEarly = false;

  for (uint64_t Iteration = 0; P.Current; ++Iteration) {
    if (Iteration != 0 || !N.has(ir::BodyFirst)) {
      const SaveAndRestore Polling(IsPolling, !N.has(ir::Counted));
      Run.Ops.LastComparison = {};
      const Guard Continues = S.truth(Run.evaluate(N[0]));
      Guard Leaves = P.Current - Continues;
      P.Current &= Continues;
      if (Run.How.FollowsOneArm && Iteration == 0 && Leaves && P.Current)
        world().abandon(std::exchange(Leaves, Guard()));
      Left |= Leaves;
      const auto [IsConcrete, Distance] = Run.Ops.LastComparison;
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
    BeforeLast = world().mark();
    const size_t Conditions = P.Pool.conditions();
    Run.evaluate(N[1]);
    // A front end may bound the effects that are worth following.
    const bool IsCostly =
        N.Int != 0 && std::cmp_greater(Run.Effects - CallsBefore, N.Int);
    StopsEarly =
        Run.How.LoopsOnce || IsCostly ||
        (Run.Effects == CallsBefore && P.Pool.conditions() != Conditions);
  }

  M.Journal = OuterJournal;
  PassedBy = OuterUntaken;
  if (PassedBy)
    PassedBy->insert_range(Untaken);
  if (OuterJournal)
    append_range(*OuterJournal, Stored);
  const ArrayRef Last = ArrayRef(Stored).drop_front(LastStart);
  P.on(StopsEarly && Cut ? Entered : Cut, [&] {
    widen(StopsEarly ? Last
                     : ArrayRef(Stored).slice(PreviousStart,
                                              LastStart - PreviousStart),
          Last);
  });
  P.on(Cut, [&] {
    for (const Node *Arm : Untaken)
      world().mayHaveRun(*Arm);
  });
  world().leftLoop(Before, BeforeLast, Guessed, Cut);
  P.Current = Left | Cut;
  // Only a jump leaves such a loop, so the paths that were cut are not real.
  const bool IsEndless = !Left && N[0].Kind == ir::Op::Int;
  const bool WasJumpedOutOf = Stack.Top->Returned || !Stack.Top->Jumps.empty();
  if (IsEndless && WasJumpedOutOf && (Entered - Cut))
    P.exit(Cut);
}

} // namespace gpu_tidy
