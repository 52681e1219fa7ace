/// \file
/// Dispatches API calls, and handles ownership and code that is not modelled.

#include "model/Gpu.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace gpu_tidy {

const Argument *ApiCall::find(Role Part) const {
  const std::optional<unsigned> I = Row.position(Part);
  return I && *I < Arguments.size() ? &Arguments[*I] : nullptr;
}

Value ApiCall::operator[](Role Part) const {
  const Argument *A = find(Part);
  return A ? A->Passed : Atom::integer(0);
}

StringRef ApiCall::nameOf(Role Part) const {
  const Argument *A = find(Part);
  return A ? A->Source->Name : "";
}

Gpu::Gpu(Paths &P, Symbols &S, Memory &M, PoolCaps &Caps)
    : P(P), S(S), M(M), Caps(Caps),
      Anywhere(addDevice(Device::Unknown, "another device")),
      DeviceCount(S.atLeast(1)) {
  push(Atom::of(deviceAt(Atom::integer(0), "").Handle));
}

void Gpu::call(const ApiCall &C) {
  for (const auto &[Parameter, Given] : zip(C.Row.Parameters, C.Arguments)) {
    const StringRef Type = Parameter.Type;
    if (Parameter.Part == Role::None && Type.ends_with("*") &&
        !Type.starts_with("const"))
      P.split(Given.Passed, [&](Atom A) {
        if (Cell *Output = A.get<Cell>(); Output && !resourceOf(A))
          M.scramble(*Output, S.fresh());
      });
  }
  switch (C.Row.Does) {
#define EFFECT(Name, Method)                                                   \
  case Effect::Name:                                                           \
    return Method(C);
#include "model/Effects.def"
  }
}

Atom Gpu::newToken(Device *Home) {
  return Atom::of(Tokens.emplace_back(Token{Home}));
}

Guard Gpu::succeeds(const ApiCall &C) { return ~S.truth(C.Status); }

void Gpu::output(const ApiCall &C, const Value &V, Role Part) {
  P.split(C[Part], [&](Atom Pointer) {
    if (Pointer.constant())
      return;
    Cell &Out = M.pointee(Pointer);
    M.store(C.Row.has(Pitched) ? M.member(Out, Atom::key("ptr")) : Out, V);
  });
}

Ledger::Id Gpu::owe(const ApiCall &C, Resource Kind, Atom Key,
                    const Device *Home, const Twine &Name) {
  const Guard Taken = P.Current & succeeds(C);
  return Debts.open(
      {Kind, Key, Home, nullptr, &C.At, &C.Row, Name.str(), Taken, Taken});
}

void Gpu::deliver(const ApiCall &C, Atom Handle, const Device *Home) {
  // With nowhere to put the handle, the call is refused.
  if (C[Role::Out].constant())
    return;
  if (C.Row.Kind != Resource::None)
    owe(C, C.Row.Kind, Handle, Home, C.nameOf(Role::Out));
  output(C, Handle);
}

std::optional<Atom> Gpu::resourceOf(Atom A) {
  if (A.isHandle())
    return A;
  Cell *Pointee = A.get<Cell>();
  const Buffer *Allocation = Pointee ? Pointee->region().Gpu : nullptr;
  if (!Allocation || !Allocation->Made)
    return std::nullopt;
  return Atom::of(*Allocation->Storage->Members.front().second);
}

void Gpu::handOn(Atom A) {
  Caps.attend(A);
  if (A.Is == Atom::Symbol || resourceOf(A))
    Debts.handOn(resourceOf(A).value_or(A));
}

void Gpu::inspect(const ApiCall &C) {
  Value Answer = S.derive(ir::keyOf(C.Row.Name), {});
  for (const Argument &Given : C.Arguments) {
    if (&Given == C.find(Role::Out))
      continue;
    Answer = P.map(Answer, [&](Atom SoFar) {
      return P.map(Given.Passed, [&](Atom A) { return S.derive(0, SoFar, A); });
    });
  }
  output(C, Answer);
}

void Gpu::alias(const ApiCall &C) { output(C, C[Role::Handle]); }

void Gpu::acquire(const ApiCall &C) {
  // A wrapper made around a native handle may own it.
  P.split(C[Role::Handle], [&](Atom Native) { handOn(Native); });
  deliver(C, newToken(), nullptr);
}

void Gpu::retain(const ApiCall &C) {
  P.split(C[Role::Handle], [&](Atom A) {
    if (resourceOf(A) || (A.Is == Atom::Symbol && !isLost(A)))
      owe(C, C.Row.Kind, A, nullptr, C.nameOf(Role::Handle));
  });
}

void Gpu::release(const ApiCall &C) {
  P.split(C[Role::Stream], [&](Atom A) { enqueueUnmodelled(A); });
  P.split(C[Role::Handle], [&](Atom A) {
    const Atom Key = resourceOf(A).value_or(A);
    const Guard Unmatched = Debts.settleOne(
        C.Row.releases(), [&](const Debt &D) { return D.Key == Key; }, C.At);
    const Symbol *Unknown = A.get<Symbol>();
    // It may be any handle that the model has lost sight of.
    if (Unknown ? Unknown->From != Symbol::Input : A.Is == Atom::Object)
      P.on(Unmatched, [&] { Debts.settleAll(C.Row.releases()); });
    if (Context *Destroyed = A.get<Context>())
      destroyContext(*Destroyed);
    if (!C.Row.has(Drains) || A.constant())
      return;
    if (C.Row.Kind == Resource::Stream)
      forEachStream(A, false, [&](Stream &Queue) { synchronise(Queue); });
    else
      Order.finishAll();
  });
}

void Gpu::discard(const Device &Place, Resources Kinds) {
  Debts.settleAll(Kinds, [&](const Debt &D) {
    // Pool allocations outlive their context.
    return D.Home && !D.By->has(StreamOrdered) &&
           (D.Home == &Place || D.Home == &Anywhere || &Place == &Anywhere);
  });
}

std::optional<Atom> Gpu::functionNamed(Atom Name) {
  if (const Api *Row = findApi(Name.text()))
    return Atom{Atom::Api, 0, Row};
  const bool IsOneWord =
      all_of(Name.text(), [](char C) { return isAlnum(C) || C == '_'; });
  return IsOneWord && familyOf(Name.text()) ? std::optional(Name)
                                            : std::nullopt;
}

void Gpu::lookUp(const ApiCall &C) {
  output(C, P.map(C[Role::Name], [&](Atom Name) {
    return functionNamed(Name).value_or(S.fresh());
  }));
}

static bool mentions(StringRef Name, ArrayRef<StringRef> Words) {
  return any_of(
      Words, [&](StringRef Word) { return Name.contains_insensitive(Word); });
}

void Gpu::callUnmodelled(StringRef Name) {
  if (Name.contains("Begin") && Name.contains("Capture")) {
    // Any stream may join, and what it is given from here on does not run.
    const Atom Into = Atom::of(Graphs.emplace_back());
    for (Stream &Joined : Streams)
      Joined.Capture.replace(P.Current, Into);
  } else if (Name.contains("Graph")) {
    if (mentions(Name, {"Set", "Child", "AddNode", "HostNode", "Semaphore"}))
      loseGraphs();
  } else if (mentions(Name,
                      {"Memcpy", "Enqueue", "Synchronize", "Wait", "Finish"})) {
    Order.finishAll();
  }
}

void Gpu::callUnseen(StringRef Name) {
  Order.finishAll();
  assumeAccess();
  ++GrantCount;
  if (mentions(Name, {"device", "context", "ctx", "gpu"}))
    loseCurrentDevice();
  if (mentions(Name, {"peer", "p2p", "reset", "cleanup", "teardown"}))
    Debts.settleAll(bitOf(Resource::PeerAccess) | bitOf(Resource::PoolGrant));
}

void Gpu::onThread(function_ref<void()> Body) {
  // Threads may order each other in ways that are not tracked.
  Order.finishAll();
  const SaveAndRestore Thread(OnMainThread, false);
  std::vector<StackEntry> Outer = std::exchange(Stack, {});
  push(Atom::of(deviceAt(Atom::integer(0), "").Handle));
  Body();
  Stack = std::move(Outer);
  Order.finishAll();
}

Gpu::Mark Gpu::mark() const {
  return {Debts.size(),       Debts.history().size(),
          Order.writeCount(), Order.awaited().size(),
          Syncs.size(),       Selections,
          GrantCount};
}

void Gpu::assumeTheBest(const Mark &Before, Guard Guessed, Guard Cut) {
  const auto OlderWrites = static_cast<Ordering::WriteId>(Before.Writes);
  const std::vector Settled = Debts.history().drop_front(Before.Settled).vec();
  const ArrayRef Waits = ArrayRef(Syncs).drop_front(Before.Syncs);
  SmallPtrSet<const Device *, 4> Swept(Waits.begin(), Waits.end());
  Swept.erase(nullptr);

  Resources Released = 0;
  P.on(Guessed | Cut, [&] {
    for (const Ledger::Id Which : Settled) {
      if (Which < Before.Debts) {
        Released |= bitOf(Debts[Which].Kind);
        Debts.settle(Which);
      }
    }
    for (const auto Write : Order.awaited().drop_front(Before.Awaited))
      if (Write < OlderWrites)
        Order.finish(Write);
    if (Swept.size() > 1)
      Order.finishFirst(OlderWrites);
  });
  P.on(Cut, [&] {
    for (const Ledger::Id Which : Debts.unsettled().vec())
      if (Which < Before.Debts && (Released & bitOf(Debts[Which].Kind)))
        Debts.settle(Which);
    if (!Waits.empty())
      Order.finishFirst(OlderWrites);
    if (Selections != Before.Selections)
      loseCurrentDevice();
    if (GrantCount != Before.Grants)
      assumeAccess();
  });
}

void Gpu::suspect(Guard When, const Site &At, const Site &Cause, Hazard What) {
  if (!When)
    return;
  SmallPtrSet<const Site *, 8> AroundCause;
  // The cause is itself a call where a known library runs the code that reads.
  for (const Site *Call = &Cause; Call; Call = Call->Caller)
    AroundCause.insert(Call);
  What.Access = What.InnerAccess = At.At;
  for (const Site *Call = At.Caller; Call && !AroundCause.contains(Call);
       Call = Call->Caller)
    if (Call->At->Where)
      What.Access = Call->At;
  What.Cause = Cause.At;
  Suspects.push_back({When, P.now(), std::move(What)});
}

std::vector<Hazard> Gpu::faults() const {
  std::vector<Hazard> Found;
  DenseSet<std::pair<const ir::Node *, unsigned>> Seen;
  for (const auto &[When, At, What] : Suspects) {
    const std::pair<const ir::Node *, unsigned> Key{What.Access, What.Kind};
    if (!Seen.contains(Key) && P.passes(When, At)) {
      Seen.insert(Key);
      Found.push_back(What);
    }
  }
  return Found;
}

} // namespace gpu_tidy
