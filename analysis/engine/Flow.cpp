#include "analysis/engine/Interpreter.h"

using namespace llvm;

namespace gpu_tidy {

using ir::Node;

Value Flow::sequence(const Node &N) {
  Value Last = Atom::integer(0);
  for (const Node *Step : N.Operands) {
    if (!P.Current && Stack.Top->Jumps.empty())
      break;
    Last = Run.evaluate(*Step);
  }
  return Last;
}

Atom Flow::allocate(ir::Lifetime Lasts) {
  const Cell &Made = M.allocate(S.fresh());
  if (Lasts != ir::Unlimited)
    (Lasts == ir::UntilScopeEnds ? InScopes : InEntry).push_back(&Made);
  return Atom::of(Made);
}

void Flow::expire(std::vector<const Cell *> &Objects, size_t First) {
  for (const Cell *Object : drop_begin(Objects, First))
    P.on(Object->Born, [&] { world().expired(*Object); });
  Objects.resize(First);
}

Value Flow::scope(const Node &N) {
  const size_t Outer = Stack.Top->Cleanups.size(), Older = InScopes.size();
  Value Last = sequence(N);
  while (Stack.Top->Cleanups.size() > Outer) {
    const Frame::Deferred Cleanup = Stack.Top->Cleanups.pop_back_val();
    // Set aside where each path is going, and run the cleanup on them all.
    const Guard Falling = P.Current;
    const Guard Returned = std::exchange(Stack.Top->Returned, Guard());
    const Guard WasThrown = std::exchange(Thrown, Guard());
    const Guard WasUnwinding = std::exchange(Unwinding, Guard());
    const auto Jumps = std::exchange(Stack.Top->Jumps, {});
    Guard All = WasThrown | WasUnwinding;
    if (!Cleanup.Defer->has(ir::Throws)) {
      All |= Falling | Returned;
      for (const auto &Jump : Jumps)
        All |= Jump.second;
    }
    All &= Cleanup.When;
    P.Current = All;
    Run.evaluate((*Cleanup.Defer)[0]);

    const Guard Diverted = All - P.Current;
    P.Current = Falling - Diverted;
    Stack.Top->Returned |= Returned - Diverted;
    Thrown |= WasThrown - Diverted;
    Unwinding |= WasUnwinding - Diverted;
    for (const auto &[Label, When] : Jumps)
      Stack.Top->Jumps[Label] |= When - Diverted;
  }
  expire(InScopes, Older);
  return Last;
}

Guard Flow::truthOf(const Node &Test) {
  const Value Condition = Run.evaluate(Test[0]);
  Run.Status.test(Condition, Test);
  return S.truth(Condition);
}

static bool holds(const Node &N, ir::Op Kind) {
  return N.Kind == Kind || any_of(N.Operands, [&](const Node *Part) {
           return holds(*Part, Kind);
         });
}

/// A way out of code that uses the GPU may leak, and so counts as more.
bool Flow::onlyComputes(const Node &Arm) const {
  return !world().isTouchedBy(Arm) && !holds(Arm, ir::Op::Skip) &&
         (Run.How.IsComputation(*Stack.Top->Code) ||
          !holds(Arm, ir::Op::Return));
}

Value Flow::branch(const Node &N) {
  const size_t Guesses = S.guesses();
  const Guard Holds = truthOf(N);
  const bool IsGuess = S.guesses() != Guesses;
  const Guard Then = P.Current & Holds, Else = P.Current - Holds;
  if (!Then || !Else) {
    Run.Loop.passBy(Then ? N[2] : N[1]);
    return Run.evaluate(Then ? N[1] : N[2]);
  }

  const GuardPool::Neighbourhood Beside(P.Pool, Holds);
  const Domain::Mark Before = IsGuess ? world().mark() : 0;
  const Guard Returned = Stack.Top->Returned;
  P.Current = Then;
  Value IfTrue = Run.evaluate(N[1]);
  if (Run.How.FollowsOneArm &&
      (P.Current || (Stack.Top->Returned != Returned &&
                     Run.How.IsComputation(*Stack.Top->Code))) &&
      (Run.Effort.isShort() || (onlyComputes(N[1]) && onlyComputes(N[2])))) {
    world().abandon(Else);
    return IfTrue;
  }
  const Guard AfterThen = std::exchange(P.Current, Else);
  const Value IfFalse = Run.evaluate(N[2]);
  P.Current |= AfterThen;
  if (IsGuess)
    world().guessedBranch(Before);

  Value Joined;
  Joined.add(Holds, IfTrue);
  Joined.add(~Holds, IfFalse);
  return Joined.on(P.Current);
}

static bool skips(const Node *N) { return holds(*N, ir::Op::Skip); }

static bool alwaysFails(const Node *N) {
  if (N->Kind == ir::Op::Assert)
    return (*N)[0].Kind == ir::Op::Int && (*N)[0].Int == 0;
  return N->Kind != ir::Op::If && any_of(N->Operands, alwaysFails);
}

/// Whether its handlers do a framework's job: one kind of exception skips the
/// test, and the rest fail it.
static bool givesVerdict(const Node &Try) {
  return Try.Operands.size() > 2 && alwaysFails(Try.Operands.back()) &&
         all_of(Try.Operands.drop_front().drop_back(), skips);
}

void Flow::tryBlock(const Node &N) {
  // Types are not followed, so an exception is not known to be one that skips.
  if (givesVerdict(N)) {
    const SaveAndRestore Uncaught(TryDepth, 0U);
    Run.evaluate(N[0]);
    return;
  }
  const size_t FirstCall = Run.Status.calls().size();
  const Guard Outer = std::exchange(Thrown, Guard());
  {
    const SaveAndRestore Deeper(TryDepth, TryDepth + 1);
    const SaveAndRestore Catches(CatchesUnseen, N.has(ir::Throws));
    Run.evaluate(N[0]);
  }
  Guard Caught = std::exchange(Thrown, Outer);

  if (N.has(ir::ExpectsThrow) && Caught)
    Run.Status.fail(P.Current);
  else if (N.has(ir::ExpectsThrow) && Run.Status.calls().size() > FirstCall)
    Run.Status.refuseLatest();

  Guard After = P.Current;
  for (const Node *Handler : N.Operands.drop_front()) {
    P.Current = Handler == N.Operands.back() ? Caught : Caught & P.Pool.fresh();
    Caught -= P.Current;
    Run.evaluate(*Handler);
    After |= P.Current;
  }
  P.Current = After;
}

/// Whether to follow the paths that fail here out of the test. Failures with
/// the same obligations and the same cleanups leak the same, so one stands for
/// all.
bool Flow::followsFailure(const Node &N, Guard When) {
  if (!Run.How.Strict || !When)
    return false;
  const bool Returns = N.has(ir::Returns);
  const Obligations Open = world().obligations();
  const FailureState Now{Open.Opened, Open.Closed,
                         Returns ? Stack.Top->Call : nullptr,
                         Returns ? Stack.Top->Cleanups.size() : 0};
  if (std::exchange(LastFailure, Now) != Now)
    FailureFollowed = Guard::never();
  if (!(When - FailureFollowed) || !Open.Latest) {
    P.abort(When);
    return false;
  }
  // It stands for the paths around it, or around the call that it checks,
  // unless that is the acquiring call itself.
  const ArrayRef StatusCalls = Run.Status.calls();
  if (When & *Open.Latest)
    FailureFollowed |= StatusCalls.empty() || (When - StatusCalls.back().When)
                           ? P.Current
                           : P.Current | StatusCalls.back().When;
  return true;
}

void Flow::throwError(const Node &N) {
  if (TryDepth != 0) {
    Thrown |= std::exchange(P.Current, Guard());
    return;
  }
  Run.Status.fail(P.Current);
  if (followsFailure(N, P.Current)) {
    depart(N, P.Current, WayOut::Failure);
    Unwinding |= std::exchange(P.Current, Guard());
  }
}

void Flow::mayThrow() {
  if (!catchesUnseen() || Run.How.FollowsOneArm)
    return;
  const Guard Throws = P.Current & P.Pool.fresh();
  Thrown |= Throws;
  P.Current -= Throws;
}

void Flow::returnFrom(const Node &N) {
  if (!N.Operands.empty()) {
    const Value Returned = Run.evaluate(N[0]);
    if (P.Current)
      M.store(*Stack.Top->Result, Returned);
  }
  if (!Stack.Top->Code->Opaque)
    depart(N, P.Current, WayOut::Return);
  if (!Stack.Top->Call || !Stack.Top->Call->At->Where)
    ReturnedEarly |= P.Current;
  Stack.Top->Returned |= std::exchange(P.Current, Guard());
}

void Flow::depart(const Node &N, Guard When, WayOut How) {
  if (const Obligations Open = world().obligations(); When && Open.Latest)
    Departures.push_back({When, How, &Stack.here(N), Open.Opened});
}

void Flow::leave(const Node &N, Guard When, WayOut How) {
  depart(N, When, How);
  (N.has(ir::Throws) ? Unwinding : Stack.Top->Returned) |= When;
  P.Current -= When;
}

static bool isInequality(const Node &N, bool IsNegated = false) {
  if (N.Kind == ir::Op::Not)
    return isInequality(N[0], !IsNegated);
  return IsNegated && N.Kind == ir::Op::Binary &&
         static_cast<ir::BinaryOp>(N.Int) == ir::BinaryOp::Equal;
}

void Flow::assertion(const Node &N) {
  const SaveAndRestore Asserting(InAssertion, true);
  const SaveAndRestore Differing(InInequality, isInequality(N[0]));
  const Guard Holds = S.truth(Run.evaluate(N[0]));
  // Real tests can pass, so this is the model's mistake and not theirs.
  if (!Holds && N[0].Kind != ir::Op::Int)
    return;
  const Guard Fails = P.Current - Holds;
  Run.Status.fail(Fails);
  if ((N.has(ir::Returns) || N.has(ir::Throws)) && followsFailure(N, Fails)) {
    FatallyFailed |= Fails;
    leave(N, Fails, WayOut::Failure);
  }
}

void Flow::skip(const Node &N) {
  Skipped |= P.Current;
  leave(N, P.Current, WayOut::Skip);
}

Value Flow::stopped(const Node &N) const {
  return Value::boolean((N.Int & ir::Skipped ? Skipped : Guard()) |
                        (N.Int & ir::FatallyFailed ? FatallyFailed : Guard()));
}

void Flow::section(const Node &N) {
  const Guard Enters = (P.Current - Sections.back().Taken) & P.Pool.fresh();
  Sections.back().Offered |= P.Current;
  Sections.back().Taken |= Enters;
  const Guard Passes = P.Current - Enters;
  P.Current = Enters;
  Sections.emplace_back();
  Run.evaluate(N[0]);
  closeSections();
  P.Current |= Passes;
}

void Flow::closeSections() {
  const SectionLevel Level = Sections.pop_back_val();
  P.ruleOut(Level.Offered - Level.Taken);
}

void Flow::contain(const Node &N) {
  const SaveAndRestore OutOfReach(TryDepth, 0U);
  const Guard Outer = std::exchange(Unwinding, Guard());
  Run.evaluate(N[0]);
  P.Current |= std::exchange(Unwinding, Outer);
}

void Flow::thread(const Node &N) {
  const Guard Starts = P.Current;
  const auto Body = [&] {
    Run.evaluate(N[0]);
    P.Current = Starts - Thrown - Unwinding;
  };
  world().runThread(Body, N.Kind == ir::Op::Process);
}

void Flow::finish(bool IsTest) {
  P.Current = Guard::always();
  closeSections();
  assert(Sections.empty() && TryDepth == 0 && "something was left open");
  expire(InEntry, 0);
  P.exit(Forked);
  const Guard ToTheEnd = ~Skipped - ReturnedEarly;
  if (IsTest)
    P.keepPassable(ToTheEnd ? ToTheEnd : ~Skipped);
}

} // namespace gpu_tidy
