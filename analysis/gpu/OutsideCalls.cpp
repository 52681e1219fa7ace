#include "analysis/gpu/Gpu.h"

using namespace llvm;

namespace gpu_tidy {

using ir::Node;

void OutsideCalls::expose(const Value &V) {
  M.walk(V, [&](Atom A) { G.emit(&Observer::exposed, A); });
}

Value OutsideCalls::call(const Node &N, Atom Callee, Operands Given) {
  if (Callee.Is == Atom::Primitive)
    return callApi(N,
                   Api::of(*static_cast<const ir::Primitive *>(Callee.Target)),
                   Callee.Number, Given);
  if (const Closure *Declared = Callee.get<Closure>()) {
    if (Declared->Code->MayDoAnything)
      G.Assume.anythingDone();
    return callUnseen(N, Given);
  }
  // A pointer whose value is not known may be named after its function.
  const StringRef Name = Callee.Is == Atom::String ? Callee.text()
                         : N.has(ir::OwnName)      ? ""
                                                   : N.Name;
  if (const Api *Row = findApiWithin(Name))
    return callApi(N, *Row, 0, Given);
  if (familyOf(Name)) {
    Node Unmodelled = N;
    Unmodelled.Name = Name;
    Unmodelled.Flags = ir::ReturnsStatus;
    return callLibrary(Unmodelled, Given);
  }
  // A functor of a class that is not known is itself an argument.
  if (Callee.Is == Atom::Object)
    G.Run.escape(Callee, /*MayWrite=*/true);
  return callUnseen(N, Given);
}

Value OutsideCalls::callApi(const Node &N, const Api &Named, unsigned OwnHints,
                            Operands Given) {
  const Api *Row = Named.withArity(Given.size());
  if (!Row)
    return callUnseen(N, Given);
  const Site &At = G.Run.Stack.here(N);
  if (Row->has(ReportsLastError)) {
    const Atom Last = lastError();
    G.emit(&Observer::called, ApiCall{*Row, At, {}, Last, false});
    return Last;
  }
  Atom Status = Atom::integer(0);
  bool IsRefused = false;
  if ((Row->has(Intrinsic) && Row->Kind != Resource::LibraryHandle) ||
      (OwnHints & CannotFail)) {
    ++G.Run.Effects;
  } else {
    const Statuses::StatusCall Begun = G.Run.Status.begin(N, At);
    Status = Begun.Status;
    Status.get<Symbol>()->Never = outdatedDriverStatus(Row->Name);
    if (WithoutDevice && Row->Kind != Resource::None)
      P.ruleOut(P.Current & (WithoutDevice - S.truth(Status)));
    IsRefused = G.Run.How.Refused.contains(Begun.Key);
  }
  Latest = Row->From == Family::Runtime || Row->From == Family::Hip ? Status
                                                                    : Latest;
  SmallVector<Argument, 8> Arguments;
  for (const Operand &O : Given)
    Arguments.push_back({G.Run.Call.valueOf(O), O.Source});
  const ApiCall Call{*Row, At, Arguments, Status,
                     ((Hints | OwnHints) & PerThreadStream) != 0};
  if (!IsRefused) {
    apply(Call);
    return Status;
  }
  for (const Argument &A : Arguments)
    expose(A.Passed);
  G.emit(&Observer::refused, Call);
  // A capture ends even where that reports an error.
  if (Row->Does == Effect::EndCapture)
    G.Graphs.endCapture(Call);
  return Status;
}

void OutsideCalls::noteTest(Atom Status, int64_t Against) {
  // cudaErrorNoDevice, CUDA_ERROR_NO_DEVICE and hipErrorNoDevice.
  constexpr int64_t NoDevice = 100;
  if (Against == NoDevice)
    WithoutDevice |= P.Current & S.equal(Status, Atom::integer(NoDevice));
}

/// A test that has not looked at a call's status is asking for it now.
Atom OutsideCalls::lastError() {
  const Atom Status = std::exchange(Latest, Atom());
  const Symbol *Unknown = Status.get<Symbol>();
  return Unknown && !Unknown->IsCompared ? Status : G.Run.Status.fresh();
}

/// Whether the function writes through it something that is not modelled.
static bool isOtherOutput(const ApiParameter &Parameter) {
  const StringRef Type = Parameter.Type;
  return Parameter.Part == Role::None && Type.ends_with("*") &&
         !Type.starts_with("const");
}

void OutsideCalls::apply(const ApiCall &C) {
  for (const auto &[Parameter, Given] : zip(C.Row.Parameters, C.Arguments))
    if (isOtherOutput(Parameter))
      P.split(Given.Passed, [&](Atom A) {
        if (Cell *Output = A.get<Cell>(); Output && !resourceOf(A))
          M.scramble(*Output, S.fresh());
      });
  G.emit(&Observer::called, C);
  switch (C.Row.Does) {
#define EFFECT(Name, Part, Method)                                             \
  case Effect::Name:                                                           \
    return G.Part.Method(C);
#include "analysis/gpu/Effects.def"
  }
}

/// A tracer that is given a status, and returns one, passes it on.
Atom OutsideCalls::statusAmong(Operands Given) {
  for (const Operand &O : Given) {
    const Atom Passed = G.Run.Call.valueOf(O).single().value_or(Atom());
    if (const Symbol *Unknown = Passed.get<Symbol>();
        Unknown && Unknown->IsStatus)
      return Passed;
  }
  return S.fresh();
}

Value OutsideCalls::callUnseen(const Node &N, Operands Given) {
  bool IsGivenHandle = false;
  for (const Operand &O : Given)
    M.walk(O.Given,
           [&](Atom A) { IsGivenHandle |= resourceOf(A).has_value(); });
  if (G.Run.Status.checksStatus(Given) && !IsGivenHandle)
    return N.has(ir::ReturnsStatus) ? statusAmong(Given) : S.fresh();
  Value Returned = G.Run.Call.answer(N, Given);
  const Atom Answer = *Returned.single();
  Answer.get<Symbol>()->IsAnswer = true;
  G.Streams.noteSources(Answer, Given);
  for (const Operand &O : Given) {
    if (const Descriptor *Type = Descriptor::of(*O.Source);
        Type && !O.Source->has(ir::Writable))
      G.emit(&Observer::shown, *Type, O.Given, G.Run.Stack.here(N));
    // A loader such as dlsym.
    if (const std::optional<Atom> Loaded =
            HandleTable::functionNamed(O.Given.single().value_or(Atom())))
      Returned = *Loaded;
  }
  // The helpers of a known library undo nothing, whatever their names suggest.
  const bool IsLibrarys = G.Run.Stack.Top->Code->Opaque;
  const bool QueuesWork = !IsLibrarys && (G.Queued.presumeWork(N, Given) ||
                                          G.Queued.presumeArrayWork(N, Given));
  // A conversion to a type that is not known has no name, and is no callback.
  // Any other call with none may do anything, as a model's may be meant to.
  const bool DoesLittle =
      N.Name.empty() ? (N.Int & Constructs) != 0 : IsLibrarys;
  G.Assume.unseenCall(DoesLittle ? Suggestion() : Suggestion::of(N.Name),
                      IsLibrarys ? 0 : N.Int, Given,
                      /*FirstWritten=*/N[0].Kind == ir::Op::Function ? 1 : 0,
                      QueuesWork);
  G.Children.noteUse(!Given.empty());
  // A handler is there for what allocates, which nothing in a capture may do.
  if (G.Run.Control.catchesUnseen() &&
      none_of(G.Debts.unsettled(), [&](Ledger::Id Which) {
        return G.Debts[Which].Kind == Resource::Capture;
      }))
    G.Run.Control.mayThrow();
  return Returned;
}

Value OutsideCalls::callLibrary(const Node &N, Operands Given) {
  Value Returned = N.has(ir::ReturnsStatus) ? G.Run.Status.fresh()
                                            : G.Run.Call.answer(N, Given);
  if (N.has(ir::ReturnsStatus))
    Returned.begin()->What.get<Symbol>()->Never = outdatedDriverStatus(N.Name);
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
        return G.Run.escape(A, /*MayWrite=*/true);
      G.Streams.enqueueUnmodelled(A);
      Cell *Pointee = A.get<Cell>();
      if (!Pointee)
        return G.emit(&Observer::exposed, A);
      if (N.has(ir::ReadsArguments) && !MayWrite) {
        const SaveAndRestore Asserting(G.Run.Control.InAssertion,
                                       G.Run.Control.InAssertion ||
                                           N.Name.starts_with("assert"));
        G.Run.load(A, *O.Source);
      }
      if (N.has(ir::ReturnsStatus))
        expose(A);
      if (MayWrite && (N.Int & FillsFirst) && &O == Given.begin())
        G.Queued.noteHostWrite(*Pointee, N);
      if (!MayWrite || resourceOf(A))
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
    G.Assume.unmodelledCall(N.Name, Given);
  else if (N.Int & MayBlock)
    G.Streams.awaitCallbacks();
  return Returned;
}

} // namespace gpu_tidy
