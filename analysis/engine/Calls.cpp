#include "analysis/engine/Interpreter.h"

using namespace llvm;

namespace gpu_tidy {

using ir::Node;

Calls::Operands Calls::evaluateOperands(ArrayRef<const Node *> Nodes) {
  Operands Given;
  for (const Node *N : Nodes)
    Given.push_back({Run.evaluate(*N), N});
  return Given;
}

Value Calls::valueOf(const Operand &O) {
  return O.Source->has(ir::ByReference) ? Run.load(O.Given, *O.Source)
                                        : O.Given;
}

Value Calls::method(const Node &N) {
  const Value Default = Run.evaluate(N[1]);
  return P.map(Run.evaluate(N[0]), [&](Atom Object) -> Value {
    const ir::Class *Type = M.pointee(Object).Class;
    if (const ir::Function *F =
            Type ? Type->Overriders.lookup(N.Name) : nullptr)
      return M.closure({F, {}});
    // Some overrider that is not visible may be the one that runs.
    return Type ? Default : S.fresh();
  });
}

Value Calls::instance(const Node &N) {
  return P.map(Run.evaluate(N[0]), [&](Atom A) -> Value {
    const Closure *Generic = A.get<Closure>();
    if (!Generic)
      return A;
    Entered.insert(Generic->Code);
    return M.closure({N.Callee, Generic->Captures});
  });
}

Value Calls::library(const Node &N) {
  const Operands Given = evaluateOperands(N.Operands);
  return P.Current ? world().callLibrary(N, Given) : Value();
}

bool Calls::recursesTooDeeply(const ir::Function &F) const {
  unsigned Active = 0;
  for (const Frame *Outer = Stack.Top; Outer; Outer = Outer->Caller)
    Active += Outer->Code == &F ? 1 : 0;
  return Active >= limits::Recursion;
}

/// A macro that switches on types makes one call in each of its arms, and those
/// after the first few tell nothing new.
bool Calls::isFurtherArm(const Node &N, const ir::Function &F) {
  if (!N.Where || F.Opaque)
    return false;
  auto &[Followed, Made] =
      Stack.Top->Expanded[{N.Where.point(), F.End.point()}];
  if (is_contained(Made, &N) || (Followed & P.Current))
    return false;
  if (Made.size() == limits::ExpandedCalls)
    return true;
  Followed |= P.Current;
  Made.push_back(&N);
  return false;
}

Value Calls::call(const Node &N) {
  const Value Callee = Run.evaluate(N[0]);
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

Value Calls::call(const Node &N, Atom Callee, ArrayRef<Operand> Given) {
  const Closure *Known = Callee.get<Closure>();
  const bool IsSpared = Known && Run.How.Spared.contains(Known->Code);
  if (Known && Known->Code->Body && !IsSpared &&
      !(Run.How.StaysInUnit && Known->Code->isLinked()) &&
      !recursesTooDeeply(*Known->Code))
    return callFunction(N, *Known, Given);
  // A computation reads what it is given.
  for (const auto &[I, O] : enumerate(Given))
    if (IsSpared && I < Known->Code->Parameters.size() &&
        O.Source->has(ir::ByReference) && !O.Source->has(ir::Writable))
      Run.load(O.Given, *O.Source);
  Value Returned =
      IsSpared ? world().callLibrary(N, Given) : world().call(N, Callee, Given);
  if (!N.has(ir::ByReference))
    return Returned;
  // What an unseen function returns a reference to is not ours.
  Cell &Referent = M.pointee(S.fresh());
  M.store(Referent, Returned);
  return Atom::of(Referent);
}

Value Calls::enter(const Closure &Callee, const Site *Call,
                   ArrayRef<Operand> Given) {
  const ir::Function &F = *Callee.Code;
  assert(F.Body && "only visible code is entered");
  Frame Own;
  Own.Code = &F;
  Own.Caller = Stack.Top;
  Own.Call = Call;
  Own.Depth = Stack.Top ? Stack.Top->Depth + 1 : 0;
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
    Run.escape(O.Given, O.Source->has(ir::Writable));
  Entered.insert(&F);

  const SaveAndRestore InFrame(Stack.Top, &Own);
  Run.evaluate(*F.Body);
  P.Current |= Own.Returned;
  // What is left jumps backwards, or into a branch, and is not followed.
  for (const auto &Jump : Own.Jumps) {
    P.exit(Jump.second);
    P.Current |= Jump.second;
  }
  return M.load(*Own.Result);
}

Value Calls::callFunction(const Node &N, const Closure &Callee,
                          ArrayRef<Operand> Given) {
  if (Stack.Top->Depth >= limits::CallDepth) {
    Run.Effort.giveUp(N, "its calls nest too deeply");
    return {};
  }
  const ir::Function &F = *Callee.Code;
  if (isFurtherArm(N, F)) {
    world().abandon(std::exchange(P.Current, Guard()));
    return {};
  }
  const Site &Call = Stack.here(N);
  const Obligations Before = world().obligations();
  const size_t Earlier = Before.Opened;
  const size_t CallsBefore = Run.Effects, StepsBefore = P.Pool.steps();
  Value Returned = enter(Callee, &Call, Given);
  if (Run.Effects == CallsBefore &&
      P.Pool.steps() - StepsBefore > limits::ComputationSteps &&
      Run.How.IsComputation(F))
    Run.How.Spared.insert(&F);

  if (F.IsModel && F.Owner)
    world().nameModelled(Before.Modelled, Given[0].Source->Name,
                         Given[0].Given);
  if (N.Where && world().obligations().Opened != Earlier) {
    for (const Operand &O : Given.drop_front(F.Owner && !Given.empty() ? 1 : 0))
      if (O.Source->has(ir::Writable))
        world().passUp(Earlier, O.Given, Call, O.Source->Name);
    world().passUp(Earlier, Returned, Call, "");
  }
  if (F.ReturnsReference == N.has(ir::ByReference))
    return Returned;
  if (F.ReturnsReference)
    return Run.load(Returned, N);
  Cell &Temporary = M.allocate({});
  M.store(Temporary, Returned);
  return Atom::of(Temporary);
}

Value Calls::answer(const Node &N, ArrayRef<Operand> Given) {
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

} // namespace gpu_tidy
