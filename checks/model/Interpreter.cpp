/// \file
/// Evaluates values, addresses and storage.

#include "model/Interpreter.h"

using namespace llvm;

namespace gpu_tidy {

using ir::BinaryOp;
using ir::Node;
using ir::Op;

Interpreter::Interpreter(const RunOptions &Options, const CallKeys &Refused,
                         Economies Spared)
    : Options(Options), Refused(Refused), Spared(std::move(Spared)),
      P(this->Spared.LoopsOnce ? limits::GuardSteps : limits::FirstGuardSteps) {
  M.OnLost = [this](Atom A) { G.handOn(A); };
}

const Site &Interpreter::here(const Node &N) {
  if (Top->Code->Opaque && Top->Call)
    return *Top->Call;
  return Sites.emplace_back(Site{&N, Top->Call});
}

void Interpreter::giveUp(const Node &N, StringRef Reason) {
  if (GaveUp)
    return;
  ir::Location Where = N.Where;
  for (const Site *Call = Top->Call; Call; Call = Call->Caller)
    if (Call->At->Where)
      Where = Call->At->Where;
  GaveUp = {nullptr, Where, Reason, 0};
  for (const Frame *F = Top; F->Caller && !Result.TooCostly; F = F->Caller)
    if (P.Pool.steps() - F->GuardStepsBefore > P.Pool.steps() / 2 &&
        !Options.ReachesGpu(*F->Code))
      Result.TooCostly = F->Code;
}

Value Interpreter::evaluate(const Node &N) {
  if (++Steps > limits::Steps)
    giveUp(N, "it takes too many steps");
  else if (P.Pool.exhausted())
    giveUp(N, "too many of its conditions depend on each other");
  // Paths may jump to a label inside these from elsewhere.
  const bool HoldsLabels =
      N.Kind == Op::Label || N.Kind == Op::Sequence || N.Kind == Op::Scope;
  if (GaveUp || (!P.Current && !HoldsLabels))
    return {};
  return dispatch(N);
}

static ir::Shape shapeOf(Atom A) {
  switch (A.Is) {
  case Atom::Symbol:
    return A.get<Symbol>()->IsStatus ? ir::StatusShape : ir::UnknownShape;
  case Atom::Int:
    return ir::NumberShape;
  case Atom::Blank:
    return A.constant() ? ir::ZeroShape : ir::UnsetShape;
  case Atom::Address:
    return A.get<Cell>()->Class ? ir::InstanceShape : ir::PointerShape;
  case Atom::Object:
    return ir::InstanceShape;
  case Atom::Closure:
  case Atom::Api:
    return ir::FunctionShape;
  case Atom::String:
    return ir::StringShape;
  default:
    return ir::HandleShape;
  }
}

Value Interpreter::dispatch(const Node &N) {
  switch (N.Kind) {
  case Op::Int:
    return Atom::integer(N.Int);
  case Op::String:
    return Atom{Atom::String, N.Int, &N};
  case Op::Unknown:
    return S.fresh();
  case Op::Zero:
  case Op::Uninitialised:
    return blank(N);
  case Op::Function:
    return closure(N);
  case Op::Api:
    return Atom{Atom::Api, N.Flags, N.Row};
  case Op::Variable:
    return variable(N);
  case Op::Global:
    return global(N);
  case Op::New:
    return Atom::of(M.allocate(S.fresh()));
  case Op::Field:
    return M.member(evaluate(N[0]), {Atom::String, N.Int});
  case Op::Index:
    return index(N);
  case Op::Bind: {
    Value Bound = evaluate(N[0]);
    return Top->Variables[N.Int] = std::move(Bound);
  }
  case Op::Load:
    return load(evaluate(N[0]), N);
  case Op::Store:
    return store(N);
  case Op::SetClass:
    P.split(evaluate(N[0]), [&](Atom A) { M.pointee(A).Class = N.Type; });
    break;
  case Op::Escape:
    escape(evaluate(N[0]), /*MayWrite=*/true);
    break;
  case Op::Binary:
    return binary(N);
  case Op::Not:
    return Value::boolean(~S.truth(evaluate(N[0])));
  case Op::Choice:
    return choice(N);
  case Op::Is:
    return P.map(evaluate(N[0]), [&](Atom A) {
      return Atom::integer((shapeOf(A) & N.Int) != 0);
    });
  case Op::Sequence:
    return sequence(N);
  case Op::Scope:
    return scope(N);
  case Op::Defer:
    Top->Cleanups.push_back({P.Current, &N});
    break;
  case Op::If:
    return branch(N);
  case Op::Loop:
    loop(N);
    break;
  case Op::Jump:
    Top->Jumps[N.Int] |= std::exchange(P.Current, Guard::never());
    break;
  case Op::Label:
    P.Current |= Top->Jumps.lookup(N.Int);
    Top->Jumps.erase(N.Int);
    break;
  case Op::Return:
    returnFrom(N);
    break;
  case Op::Try:
    tryBlock(N);
    break;
  case Op::Throw:
    throwError(N);
    break;
  case Op::Exit:
    fail(P.Current);
    P.exit(P.Current);
    break;
  case Op::Forked:
    Forked |= P.Current;
    break;
  case Op::Thread:
    thread(N);
    break;
  case Op::Share: {
    const Value Shared = evaluate(N[0]);
    ++GpuCalls;
    G.share(here(N), Shared);
    break;
  }
  case Op::Process:
    process(N);
    break;
  case Op::Argument:
    return evaluate(N[0]);
  case Op::Call:
    return call(N);
  case Op::Method:
    return method(N);
  case Op::Library:
    return callLibrary(N, evaluateOperands(N.Operands));
  case Op::Launch:
    launch(N);
    break;
  case Op::Assert:
    assertion(N);
    break;
  case Op::Skip:
    Skipped |= P.Current;
    leave(N, P.Current, WayOut::Skip);
    break;
  case Op::Contain:
    contain(N);
    break;
  case Op::Section:
    section(N);
    break;
  case Op::Stopped:
    return Value::boolean(
        (N.Int & ir::Skipped ? Skipped : Guard()) |
        (N.Int & ir::FatallyFailed ? FatallyFailed : Guard()));
  }
  return Atom::integer(0);
}

Value Interpreter::blank(const Node &N) {
  const Site &Made = here(N);
  if (N.has(ir::PoolProperties))
    Result.Properties.insert(Made.At);
  if (InMutableGlobal)
    Result.MutableGlobals.insert(Made.At);
  return M.blank(Made, N.Kind == Op::Zero);
}

Value Interpreter::closure(const Node &N) {
  Closure C{N.Callee, {}};
  for (const Node *Capture : N.Operands)
    C.Captures.emplace_back(Capture->Int, evaluate((*Capture)[0]));
  return M.closure(std::move(C));
}

Value Interpreter::variable(const Node &N) {
  const auto [Slot, IsUnbound] = Top->Variables.try_emplace(N.Int);
  // A lambda that is analysed alone has nothing behind its captures.
  if (IsUnbound)
    Slot->second = Atom::of(M.pointee(S.fresh(Symbol::Input)));
  return Slot->second.on(P.Current);
}

Value Interpreter::global(const Node &N) {
  if (const Cell *Known = Globals.lookup(N.Storage))
    return Atom::of(*Known);
  const SaveAndRestore Everywhere(P.Current, Guard::always());
  Cell &Storage = M.allocate(S.fresh(Symbol::Input));
  Globals[N.Storage] = &Storage;
  if (N.Storage->Initialiser) {
    const ir::Function Initialiser;
    Frame Own;
    Own.Code = &Initialiser;
    const SaveAndRestore InFrame(Top, &Own);
    const SaveAndRestore InGlobal(InMutableGlobal, N.Storage->IsMutable);
    evaluate(*N.Storage->Initialiser);
  }
  return Atom::of(Storage);
}

Value Interpreter::index(const Node &N) {
  const Value Container = evaluate(N[0]);
  return P.map(evaluate(N[1]), [&](Atom Key) {
    return M.member(Container, Key.Is == Atom::Object ? S.lost() : Key);
  });
}

Value Interpreter::load(const Value &Address, const Node &N) {
  return P.map(Address, [&](Atom A) {
    Cell &From = M.pointee(A);
    G.hostRead(
        From, [&]() -> const Site & { return here(N); }, InLoopCondition);
    return M.load(From);
  });
}

Value Interpreter::store(const Node &N) {
  const Ledger::Id EarlierDebts = G.ledger().size();
  // The right side goes first, as in both languages' assignments.
  const Value Stored = evaluate(N[1]);
  Value Address = evaluate(N[0]);
  for (Ledger::Id I = EarlierDebts; I != G.ledger().size(); ++I)
    if (G.ledger()[I].Name.empty())
      G.ledger()[I].Name = N.Name;

  P.split(Address, [&](Atom Pointer) {
    Cell &To = M.pointee(Pointer);
    if (N[1].Kind == Op::Zero && Stored.single()) {
      // Zeroing what is blank already makes no new properties.
      if (To.Content.empty() || To.Content.begin()->What.Is == Atom::Blank)
        Caps.attend(Stored.begin()->What);
      return M.clear(To, Stored.begin()->What);
    }
    if (!PoolCaps::isCap(To)) {
      Caps.noteStore(To, Stored);
      return M.store(To, Stored);
    }
    P.split(Stored, [&](Atom Cap) {
      if (Cap == Atom::integer(0))
        return M.clear(To, M.blank(here(N), /*Zeroed=*/true));
      Caps.noteStore(To, Cap);
      M.store(To, Cap);
    });
  });
  return Address;
}

Value Interpreter::binary(BinaryOp Kind, Atom Left, Atom Right) {
  // A wrapper around one status or handle compares as what it wraps.
  for (Atom *Side : {&Left, &Right})
    if (Side->Is == Atom::Object && M.pointee(*Side).Members.size() == 1)
      *Side = M.load(*M.pointee(*Side).Members.front().second)
                  .single()
                  .value_or(*Side);
  Cell *LeftCell = Left.get<Cell>(), *RightCell = Right.get<Cell>();
  if (LeftCell && RightCell && Kind != BinaryOp::Add) {
    if (!LeftCell->isElement() || LeftCell->Parent != RightCell->Parent)
      return Kind == BinaryOp::Equal ? Atom::integer(Left == Right) : S.lost();
    Left = LeftCell->Key;
    Right = RightCell->Key;
  } else if (Kind == BinaryOp::Add && (LeftCell || RightCell)) {
    return Atom::of(LeftCell ? M.advance(*LeftCell, Right)
                             : M.advance(*RightCell, Left));
  } else if (Kind == BinaryOp::Subtract && LeftCell) {
    return Atom::of(
        M.advance(*LeftCell, S.arithmetic(Kind, Atom::integer(0), Right)));
  }
  if (Kind < BinaryOp::Equal)
    return S.arithmetic(Kind, Left, Right);

  LastComparison.IsConcrete &=
      Left.Target == Right.Target || (Left.constant() && Right.constant());
  const auto [Low, High] = std::minmax(Left.Number, Right.Number);
  LastComparison.Distance =
      std::max(LastComparison.Distance,
               static_cast<uint64_t>(High) - static_cast<uint64_t>(Low));
  if (Kind == BinaryOp::Equal)
    return Value::boolean(S.equal(Left, Right));
  if (Kind == BinaryOp::UnsignedLess) {
    if (Left.Is == Atom::Int && Right.Is == Atom::Int)
      return Atom::integer(static_cast<uint64_t>(Left.Number) <
                           static_cast<uint64_t>(Right.Number));
    S.assumeUnsigned(Left);
    S.assumeUnsigned(Right);
  }
  return Value::boolean(S.less(Left, Right));
}

Value Interpreter::binary(const Node &N) {
  const auto Kind = static_cast<BinaryOp>(N.Int);
  const Value Left = evaluate(N[0]);
  const Value Right = evaluate(N[1]);
  if (Kind >= BinaryOp::Equal)
    LastComparison = {/*IsConcrete=*/true, 0};
  if (Left.size() * Right.size() > limits::StoredAlternatives)
    return S.lost();
  // Sizes that are computed from unknowns need not be told apart by path.
  const auto IsSymbol = [](const Alternative &A) {
    return A.What.Is == Atom::Symbol;
  };
  if (Kind > BinaryOp::Subtract && Kind < BinaryOp::Equal &&
      Left.size() * Right.size() > 1 &&
      (any_of(Left, IsSymbol) || any_of(Right, IsSymbol))) {
    Atom Merged = S.derive(N.Int, {});
    for (const Alternative &A : concat<const Alternative>(Left, Right))
      Merged = S.derive(N.Int, Merged, A.What);
    return Merged;
  }
  return P.map(Left, [&](Atom L) {
    return P.map(Right, [&](Atom R) { return binary(Kind, L, R); });
  });
}

Value Interpreter::choice(const Node &N) {
  if (const auto Known = Choices.find(&N); Known != Choices.end())
    return Known->second.on(P.Current);
  Value Chosen;
  Guard Rest = Guard::always();
  for (const Node *Option : N.Operands) {
    const Guard Takes =
        Option == N.Operands.back() ? Rest : Rest & P.Pool.fresh();
    Chosen.add(Takes, evaluate(*Option));
    Rest -= Takes;
  }
  return Choices[&N] = Chosen;
}

void Interpreter::escape(const Value &V, bool MayWrite) {
  SmallVector<std::pair<Guard, Cell *>> Exposed;
  const auto Expose = [&](Atom A) {
    if (Cell *Pointee = A.get<Cell>();
        Pointee && !(Pointee->Class && Pointee->Class->IsImmutable))
      Exposed.emplace_back(P.Current, &Pointee->region());
  };
  M.walk(V, [&](Atom A) {
    G.handOn(A);
    if (MayWrite)
      Expose(A);
    else if (const Closure *Callback = A.get<Closure>())
      for (const auto &Capture : Callback->Captures)
        P.split(Capture.second, Expose);
  });
  for (const auto &[When, Pointee] : Exposed)
    P.on(When, [&] { M.scramble(*Pointee, S.fresh()); });
}

} // namespace gpu_tidy
