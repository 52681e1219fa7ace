/// \file
/// Calls to visible functions, the GPU API, libraries and unseen code.

#include "model/Interpreter.h"
#include "llvm/ADT/Hashing.h"

using namespace llvm;

namespace gpu_tidy {

using ir::Node;

Interpreter::Operands
Interpreter::evaluateOperands(ArrayRef<const Node *> Nodes) {
  Operands Given;
  for (const Node *N : Nodes)
    Given.push_back({evaluate(*N), N});
  return Given;
}

Value Interpreter::valueOf(const Operand &O) {
  return O.Source->has(ir::ByReference) ? load(O.Given, *O.Source) : O.Given;
}

SmallVector<Argument, 8> Interpreter::valuesOf(ArrayRef<Operand> Given) {
  SmallVector<Argument, 8> Loaded;
  for (const Operand &O : Given)
    Loaded.push_back({valueOf(O), O.Source});
  return Loaded;
}

Atom Interpreter::status() {
  ++GpuCalls;
  const Atom Status = S.atLeast(0);
  Status.get<Symbol>()->IsStatus = true;
  return Status;
}

Value Interpreter::method(const Node &N) {
  const Value Default = evaluate(N[1]);
  return P.map(evaluate(N[0]), [&](Atom Object) -> Value {
    const ir::Class *Type = M.pointee(Object).Class;
    if (const ir::Function *F =
            Type ? Type->Overriders.lookup(N.Name) : nullptr)
      return M.closure({F, {}});
    // Some overrider that is not visible may be the one that runs.
    return Type ? Default : S.fresh();
  });
}

Value Interpreter::call(const Node &N) {
  const Value Callee = evaluate(N[0]);
  const Operands Given = evaluateOperands(N.Operands.drop_front());
  if (!P.Current)
    return {};
  if (const std::optional<Atom> Only = Callee.single())
    return call(N, *Only, Given);
  const Guard Before = P.Current;
  Guard After;
  Value Returned;
  for (const Alternative &A : Callee) {
    P.Current = Before & A.When;
    if (P.Current)
      Returned.add(A.When, call(N, A.What, Given));
    After |= P.Current;
  }
  P.Current = After;
  return Returned.on(After);
}

/// Calls a function that is not entered.
Value Interpreter::callOutside(const Node &N, Atom Callee,
                               ArrayRef<Operand> Given) {
  if (Callee.Is == Atom::Api)
    return callApi(N, Callee, Given);
  if (const Closure *Known = Callee.get<Closure>())
    return Spared.Computations.contains(Known->Code) ? callLibrary(N, Given)
                                                     : callUnseen(N, Given);
  // A pointer whose value is not known may be named after its function.
  const StringRef Name = Callee.Is == Atom::String ? Callee.text() : N.Name;
  if (const Api *Row = findApiWithin(Name))
    return callApi(N, {Atom::Api, 0, Row}, Given);
  if (familyOf(Name)) {
    Node Unmodelled = N;
    Unmodelled.Name = Name;
    Unmodelled.Flags = ir::ReturnsStatus;
    return callLibrary(Unmodelled, Given);
  }
  // A functor of a class that is not known is itself an argument.
  if (Callee.Is == Atom::Object)
    escape(Callee, /*MayWrite=*/true);
  return callUnseen(N, Given);
}

Value Interpreter::call(const Node &N, Atom Callee, ArrayRef<Operand> Given) {
  if (const Closure *Known = Callee.get<Closure>();
      Known && Known->Code->Body) {
    unsigned Active = 0;
    for (const Frame *F = Top; F; F = F->Caller)
      Active += F->Code == Known->Code ? 1 : 0;
    if (Active < limits::Recursion &&
        !Spared.Computations.contains(Known->Code))
      return callFunction(N, *Known, Given);
  }
  Value Returned = callOutside(N, Callee, Given);
  if (!N.has(ir::ByReference))
    return Returned;
  // What an unseen function returns a reference to is not ours.
  Cell &Referent = M.pointee(S.fresh());
  M.store(Referent, Returned);
  return Atom::of(Referent);
}

Value Interpreter::enter(const Closure &Callee, const Site *Call,
                         ArrayRef<Operand> Given) {
  const ir::Function &F = *Callee.Code;
  Frame Own;
  Own.Code = &F;
  Own.Caller = Top;
  Own.Call = Call;
  Own.Depth = Top ? Top->Depth + 1 : 0;
  Own.GuardStepsBefore = P.Pool.steps();
  Own.Result = &M.allocate(S.fresh());
  Own.Variables.insert_range(Callee.Captures);
  for (const auto &[Parameter, O] : zip(F.Parameters, Given)) {
    Value &Bound = Own.Variables[Parameter.Variable];
    if (Parameter.Variable == ir::ThisVariable ||
        (Parameter.ByReference && O.Source->has(ir::ByReference))) {
      Bound = O.Given;
    } else {
      Cell &Copy = M.allocate({});
      M.store(Copy, valueOf(O));
      Bound = Atom::of(Copy);
    }
  }
  for (const Operand &O :
       drop_begin(Given, std::min(Given.size(), F.Parameters.size())))
    escape(O.Given, O.Source->has(ir::Writable));
  Result.Entered.insert(&F);
  SawIncompleteCode |= F.Incomplete;

  const SaveAndRestore InFrame(Top, &Own);
  evaluate(*F.Body);
  P.Current |= Own.Returned;
  // What is left jumps backwards, or into a branch, and is not followed.
  for (const auto &Jump : Own.Jumps) {
    P.exit(Jump.second);
    P.Current |= Jump.second;
  }
  return M.load(*Own.Result);
}

/// A helper that gives a handle to its caller has not leaked it.
void Interpreter::moveDebtsToCall(Ledger::Id First, const Value &Carrier,
                                  const Site &Call, StringRef Name) {
  M.walk(Carrier, [&](Atom A) {
    if (!Gpu::resourceOf(A))
      return;
    for (Ledger::Id I = First; I != G.ledger().size(); ++I) {
      if (Debt &D = G.ledger()[I]; D.Key == A) {
        D.At = &Call;
        D.Name = Name;
      }
    }
  });
}

Value Interpreter::callFunction(const Node &N, const Closure &Callee,
                                ArrayRef<Operand> Given) {
  if (Top->Depth >= limits::CallDepth) {
    giveUp(N, "its calls nest too deeply");
    return {};
  }
  const ir::Function &F = *Callee.Code;
  const Site &Call = here(N);
  const Ledger::Id EarlierDebts = G.ledger().size();
  const size_t CallsBefore = GpuCalls, StepsBefore = P.Pool.steps();
  Value Returned = enter(Callee, &Call, Given);
  if (GpuCalls == CallsBefore &&
      P.Pool.steps() - StepsBefore > limits::ComputationSteps)
    Spared.Computations.insert(&F);

  if (N.Where && G.ledger().size() != EarlierDebts) {
    for (const Operand &O : Given.drop_front(F.Owner && !Given.empty() ? 1 : 0))
      if (O.Source->has(ir::Writable))
        moveDebtsToCall(EarlierDebts, O.Given, Call, O.Source->Name);
    moveDebtsToCall(EarlierDebts, Returned, Call, "");
  }
  if (F.ReturnsReference == N.has(ir::ByReference))
    return Returned;
  if (F.ReturnsReference)
    return load(Returned, N);
  Cell &Temporary = M.allocate({});
  M.store(Temporary, Returned);
  return Atom::of(Temporary);
}

Value Interpreter::callApi(const Node &N, Atom Callee,
                           ArrayRef<Operand> Given) {
  const Api *Row =
      static_cast<const Api *>(Callee.Target)->withArity(Given.size());
  if (!Row)
    return callUnseen(N, Given);
  const Site &At = here(N);
  CallKey Key = hash_value(&N);
  for (const Site *Call = &At; Call; Call = Call->Caller)
    Key = hash_combine(Key, Call->At);
  Key = hash_combine(Key, CallCounts[Key]++);

  const Atom Status = status();
  StatusCalls.push_back({Key, Status, P.Current});
  const SmallVector<Argument, 8> Arguments = valuesOf(Given);
  if (Refused.contains(Key)) {
    for (const Argument &A : Arguments)
      M.walk(A.Passed, [&](Atom Part) { Caps.attend(Part); });
    return Status;
  }
  G.call({*Row, At, Arguments, Status,
          Options.PerThreadDefaultStream ||
              (Callee.Number & ir::PerThreadStream) != 0});
  return Status;
}

/// Treats a call that merely wraps an API status as a check of it.
bool Interpreter::checksStatus(ArrayRef<Operand> Given) {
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

Value Interpreter::answer(const Node &N, ArrayRef<Operand> Given) {
  if (!N.has(ir::Repeatable))
    return S.fresh();
  Atom Question = S.derive(ir::keyOf(N.Name), {});
  for (const Operand &O : Given) {
    std::optional<Atom> Only = O.Given.single();
    if (Only && O.Source->has(ir::ByReference) &&
        M.pointee(*Only).Members.empty() && !O.Source->has(ir::Writable))
      Only = M.load(O.Given).single();
    if (!Only)
      return S.fresh();
    Question = S.derive(0, Question, *Only);
  }
  return Question;
}

Value Interpreter::callUnseen(const Node &N, ArrayRef<Operand> Given) {
  if (checksStatus(Given))
    return S.fresh();
  Value Returned = answer(N, Given);
  bool MaySynchronise = !N.has(ir::Query);
  for (const Operand &O : Given) {
    const bool MayWrite = O.Source->has(ir::Writable);
    if (O.Source->has(ir::PoolProperties) && !MayWrite)
      Caps.use(O.Given, here(N), /*Unseen=*/true);
    M.walk(O.Given, [&](Atom A) {
      MaySynchronise |= Gpu::resourceOf(A) || A.Is == Atom::Closure;
    });
    // A loader such as dlsym.
    if (const std::optional<Atom> Loaded =
            Gpu::functionNamed(O.Given.single().value_or(Atom())))
      Returned = *Loaded;
    escape(O.Given, MayWrite);
  }
  // The helpers of a known library undo nothing, whatever their names suggest.
  if (MaySynchronise)
    G.callUnseen(Top->Code->Opaque ? "" : N.Name);
  return Returned;
}

Value Interpreter::callLibrary(const Node &N, ArrayRef<Operand> Given) {
  if (!P.Current)
    return {};
  Value Returned = N.has(ir::ReturnsStatus) ? status() : answer(N, Given);
  // Beside a callback, a pointer is user data and not a place for a result.
  const bool KeepsPointers =
      !N.has(ir::ReturnsStatus) || any_of(Given, [](const Operand &O) {
        const std::optional<Atom> Only = O.Given.single();
        return Only && Only->Is == Atom::Closure;
      });
  for (const Operand &O : Given) {
    const bool MayWrite = O.Source->has(ir::Writable);
    P.split(O.Given, [&](Atom A) {
      if (A.Is == Atom::Closure)
        return escape(A, /*MayWrite=*/true);
      G.enqueueUnmodelled(A);
      Cell *Pointee = A.get<Cell>();
      if (!Pointee)
        return Caps.attend(A);
      if (N.has(ir::ReadsArguments) && !MayWrite)
        load(A, *O.Source);
      if (N.has(ir::ReturnsStatus))
        M.walk(A, [&](Atom Part) { Caps.attend(Part); });
      if (!MayWrite || Gpu::resourceOf(A))
        return;
      // What it held may now be anywhere.
      if (KeepsPointers)
        M.walk(A, M.OnLost);
      M.scramble(N.has(ir::ReturnsStatus) && Pointee->Key != Atom::integer(0)
                     ? *Pointee
                     : Pointee->region(),
                 S.fresh());
    });
  }
  if (N.has(ir::ReturnsStatus))
    G.callUnmodelled(N.Name);
  return Returned;
}

void Interpreter::launch(const Node &N) {
  ++GpuCalls;
  const Value Kernel = evaluate(N[0]);
  const Value Stream = evaluate(N[1]);
  const Operands Given = evaluateOperands(N.Operands.drop_front(2));
  if (P.Current)
    G.launch(here(N), Kernel, Stream, valuesOf(Given),
             Options.PerThreadDefaultStream);
}

} // namespace gpu_tidy
