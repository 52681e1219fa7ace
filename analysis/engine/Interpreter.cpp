/// \file
/// Evaluates values, addresses and storage, and hands the rest to its parts.

#include "analysis/engine/Interpreter.h"

using namespace llvm;

namespace gpu_tidy {

using ir::Node;
using ir::Op;

InterpreterPart::InterpreterPart(Interpreter &Run)
    : Run(Run), P(Run.P), S(Run.S), M(Run.M), Stack(Run.Stack) {}

Domain &InterpreterPart::world() const { return *Run.World; }

Interpreter::Interpreter(Attempt How)
    : How(std::move(How)),
      P(this->How.LoopsOnce ? limits::GuardSteps : limits::FirstGuardSteps) {
  M.OnLost = [this](Atom A) { World->loseSightOf(A); };
}

Interpreter::Results Interpreter::run(const ir::Function &Entry, Domain &In) {
  assert(!World && "an interpreter runs one entry");
  World = &In;
  Closure Start{&Entry, {}};
  Cell *Object = nullptr;
  if (Entry.Owner) {
    Object = &M.allocate(S.fresh(Symbol::Input));
    Object->Class = Entry.Owner;
    Start.Captures.emplace_back(ir::ThisVariable, Atom::of(*Object));
  }
  for (const ir::Parameter &Input :
       drop_begin(Entry.Parameters, Object ? 1 : 0))
    if (!Input.ByReference)
      Start.Captures.emplace_back(Input.Variable,
                                  Atom::of(M.allocate(S.fresh(Symbol::Input))));

  Value Returned = Call.enter(Start, nullptr, {});
  Control.finish(Entry.Kind == ir::EntryKind::Test);
  return {std::move(Returned), Object};
}

Value Interpreter::evaluate(const Node &N) {
  // Paths may jump to a label inside these from elsewhere.
  const bool HoldsLabels =
      N.Kind == Op::Label || N.Kind == Op::Sequence || N.Kind == Op::Scope;
  if (!Effort.spend(N) || (!P.Current && !HoldsLabels))
    return {};
  const SaveAndRestore Running(Stack.Running, &N);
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
  case Atom::Primitive:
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
  case Op::Instance:
    return Call.instance(N);
  case Op::Primitive:
    return Atom{Atom::Primitive, N.Int, N.Known};
  case Op::Variable:
    return variable(N);
  case Op::Global:
    return global(N);
  case Op::New:
    return Control.allocate(static_cast<ir::Lifetime>(N.Int));
  case Op::Field:
    return M.member(evaluate(N[0]), {Atom::String, N.Int});
  case Op::Index:
    return index(N);
  case Op::Bind: {
    Value Bound = evaluate(N[0]);
    return Stack.Top->Variables[N.Int] = std::move(Bound);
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
    return Ops.binary(N);
  case Op::Not:
    return Value::boolean(~Control.truthOf(N));
  case Op::Choice:
    return choice(N);
  case Op::Is:
    return P.map(evaluate(N[0]), [&](Atom A) {
      if (N.Name.empty())
        return Atom::integer((shapeOf(A) & N.Int) != 0);
      const ir::Class *Of = A.Is == Atom::Object ? M.pointee(A).Class : nullptr;
      return Atom::integer(Of && Of->Name == N.Name);
    });
  case Op::Sequence:
    return Control.sequence(N);
  case Op::Scope:
    return Control.scope(N);
  case Op::Defer:
    Stack.Top->Cleanups.push_back({P.Current, &N});
    break;
  case Op::If:
    return Control.branch(N);
  case Op::Loop:
    Loop.loop(N);
    break;
  case Op::Jump:
    Stack.Top->Jumps[N.Int] |= std::exchange(P.Current, Guard::never());
    break;
  case Op::Label:
    P.Current |= Stack.Top->Jumps.lookup(N.Int);
    Stack.Top->Jumps.erase(N.Int);
    break;
  case Op::Return:
    Control.returnFrom(N);
    break;
  case Op::Try:
    Control.tryBlock(N);
    break;
  case Op::Throw:
    Control.throwError(N);
    break;
  case Op::Exit:
    Status.fail(P.Current);
    N.has(ir::Throws) ? P.abort(P.Current) : P.exit(P.Current);
    break;
  case Op::Forked:
    Control.fork();
    break;
  case Op::Thread:
  case Op::Process:
    Control.thread(N);
    break;
  case Op::Argument:
    return evaluate(N[0]);
  case Op::Call:
    return Call.call(N);
  case Op::Method:
    return Call.method(N);
  case Op::Library:
    return Call.library(N);
  case Op::Assert:
    Control.assertion(N);
    break;
  case Op::Skip:
    Control.skip(N);
    break;
  case Op::Contain:
    Control.contain(N);
    break;
  case Op::Section:
    Control.section(N);
    break;
  case Op::Stopped:
    return Control.stopped(N);
  }
  return Atom::integer(0);
}

Value Interpreter::blank(const Node &N) {
  const Site &Made = Stack.here(N);
  World->blanked(N, Made, InMutableGlobal);
  return M.blank(Made, N.Kind == Op::Zero);
}

Value Interpreter::closure(const Node &N) {
  Closure C{N.Callee, {}};
  for (const Node *Capture : N.Operands)
    C.Captures.emplace_back(Capture->Int, evaluate((*Capture)[0]));
  return M.closure(std::move(C));
}

Value Interpreter::variable(const Node &N) {
  const auto [Slot, IsUnbound] = Stack.Top->Variables.try_emplace(N.Int);
  // A lambda that is analysed alone has nothing behind its captures.
  if (IsUnbound)
    Slot->second = Atom::of(M.pointee(S.fresh(Symbol::Input)));
  return Slot->second.on(P.Current);
}

Value Interpreter::global(const Node &N) {
  if (const Cell *Known = Globals.lookup(N.Storage))
    return Atom::of(*Known);
  const SaveAndRestore Everywhere(P.Current, Guard::always());
  const Atom Earlier = S.fresh(Symbol::Input);
  Earlier.get<Symbol>()->Usual = N.Storage->Usual;
  Cell &Storage = M.allocate(Earlier);
  Globals[N.Storage] = &Storage;
  if (N.Storage->Initialiser) {
    const ir::Function Initialiser;
    Frame Own;
    Own.Code = &Initialiser;
    const SaveAndRestore InFrame(Stack.Top, &Own);
    const SaveAndRestore Initialising(InGlobal, true);
    const SaveAndRestore Mutable(InMutableGlobal, N.Storage->IsMutable);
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
    World->read(From, N, Loop.isPolling());
    return M.load(From);
  });
}

Value Interpreter::store(const Node &N) {
  const bool Names = !N.Name.empty() && !Stack.Top->Code->IsModel;
  const Obligations Earlier = Names ? World->obligations() : Obligations();
  // The right side goes first, as in both languages' assignments.
  const Value Stored = evaluate(N[1]);
  Value Address = evaluate(N[0]);
  if (Names) {
    World->name(Earlier.Opened, N.Name);
    World->nameModelled(Earlier.Modelled, N.Name, Stored);
  }
  P.split(Address,
          [&](Atom Pointer) { World->store(M.pointee(Pointer), Stored, N); });
  return Address;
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
    World->loseSightOf(A);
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
