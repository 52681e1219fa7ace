#include "analysis/gpu/Gpu.h"

using namespace llvm;

namespace gpu_tidy {

static constexpr Resources OwnedByContext =
    PlainHandles | bitOf(Resource::IpcMemory) | bitOf(Resource::IpcEvent) |
    bitOf(Resource::Capture) | bitOf(Resource::Registration);

ContextStack::ContextStack(Gpu &G) : GpuPart(G) { pushFirstDevice(); }

void ContextStack::pushFirstDevice() {
  push(Atom::of(G.Devices.deviceAt(Atom::integer(0)).Handle));
}

void ContextStack::onThread(function_ref<void()> Body) {
  const SaveAndRestore Thread(OnMainThread, false);
  const SaveAndRestore Own(Stack, {});
  pushFirstDevice();
  Body();
}

Guard ContextStack::failedPush() {
  Guard Failed;
  forEachTop([&](StackEntry &Top) { Failed |= P.Current & Top.Failed; });
  return Failed;
}

void ContextStack::forEachTop(function_ref<void(StackEntry &)> Visit) {
  assert(!Stack.empty() && "the bottom entry is never removed");
  Guard Rest = P.Current;
  for (size_t I = Stack.size(); I-- != 0 && Rest;) {
    const Guard Present = Stack[I].Present;
    P.on(Rest & Present, [&] { Visit(Stack[I]); });
    Rest -= Present;
  }
  std::erase_if(Stack, [](const StackEntry &E) { return !E.Present; });
}

Value ContextStack::currentContext() {
  constexpr size_t MostCandidates = 8;
  Value Result;
  Guard Rest = P.Current;
  for (const StackEntry &Entry : reverse(Stack)) {
    Result.add(Rest & Entry.Present, Entry.Context);
    if (Result.size() > MostCandidates)
      return Atom::of(G.Devices.Anywhere.Handle);
    Rest -= Entry.Present;
    if (!Rest)
      break;
  }
  return Result.on(P.Current);
}

void ContextStack::push(const Value &Context, const ApiCall *By,
                        std::optional<Ledger::Id> Debt) {
  Stack.push_back({Context, Stack.empty() ? Guard::always() : P.Current, Debt,
                   By ? ~By->succeeds(S) : Guard(), By ? &By->At : nullptr});
}

void ContextStack::remove(StackEntry &Entry) {
  if (&Entry == &Stack.front()) {
    append_range(Borrowed, map_range(Entry.Context, [&](const Alternative &A) {
                   return Alternative{A.When & P.Current, A.What};
                 }));
    return Entry.Context.replace(P.Current,
                                 Atom::of(G.Devices.Anywhere.Handle));
  }
  Entry.Present -= P.Current;
  if (Entry.Push)
    G.Debts.settle(*Entry.Push);
}

void ContextStack::select(const Value &Context) {
  ++Selections;
  if (OnMainThread)
    G.Debts.settleAll(bitOf(Resource::CurrentDevice));
  forEachTop([&](StackEntry &Top) {
    if (Top.Context.size() > limits::LoadedAlternatives)
      Top.Context = Atom::of(G.Devices.Anywhere.Handle);
    Top.Context.replace(P.Current, Context);
  });
}

void ContextStack::setDevice(const ApiCall &C) {
  G.Devices.forEachPlace(C, [&](Device &D) {
    select(Atom::of(D.Handle));
    if (D.Is != Device::Known)
      return;
    G.Devices.require(D);
    if (OnMainThread)
      P.on(P.Current & S.truth(D.Ordinal),
           [&] { G.Handles.owe(C, Resource::CurrentDevice, {}, &D); });
  });
}

void ContextStack::resetDevice(const ApiCall &C) {
  G.Devices.forEachPlace(C, [&](Device &D) {
    G.Streams.synchronise(D);
    discard(D, OwnedByContext);
    G.Peers.reset(D);
    G.Debts.settleAll(bitOf(Resource::Setting));
    if (C.Row.has(ResetsPools))
      G.Debts.settleAll(bitOf(Resource::Pool), [&](const Debt &Owing) {
        const Pool *Created = Owing.Key.get<Pool>();
        return !Created || mayBeSame(*Created->Home, D);
      });
  });
}

void ContextStack::createContext(const ApiCall &C) {
  if (C[Role::Out].constant())
    return;
  // One context, whichever device it is on, keeps the stack simple.
  const std::optional<Atom> Ordinal = C[Role::Device].single();
  Device &On = Ordinal ? G.Devices.deviceAt(*Ordinal, C.nameOf(Role::Device))
                       : G.Devices.Anywhere;
  Context *Created = &Contexts.emplace_back(Context{&On});
  if (C.Row.has(ContextIsPlace) && !C.Row.has(Detached)) {
    const StringRef Name = C.nameOf(Role::Out);
    Device &Own = G.Devices.addDevice(
        Device::Known,
        {Name.empty() ? PlaceName::CreatedContext : PlaceName::ContextIn,
         Name});
    Own.Physical = &On;
    Created = &Own.Handle;
  }
  G.Handles.deliver(C, Atom::of(*Created), &On);
  if (!C.Row.has(Detached))
    push(Atom::of(*Created), &C);
}

void ContextStack::destroyContext(Context &Destroyed) {
  Device &Place = *Destroyed.Place;
  if (Place.Physical != &Place) {
    G.Order.synchroniseDevice(Place.Legacy.Line);
    discard(Place, OwnedByContext | bitOf(Resource::PeerAccess));
    G.Debts.settleAll(bitOf(Resource::PeerAccess),
                      [&](const Debt &Link) { return Link.Peer == &Place; });
  }
  // CUDA pops it only from the top, so a push further down is still owed.
  Guard OnTop = P.Current;
  for (StackEntry &Entry : reverse(Stack)) {
    const Guard Here = Entry.Present;
    for (const Alternative &A : Value(Entry.Context))
      if (A.What.Target == &Destroyed)
        P.on((Entry.Push && Place.Physical != &Place ? OnTop : P.Current) &
                 A.When,
             [&] { remove(Entry); });
    OnTop -= Here;
  }
  std::erase_if(Stack, [](const StackEntry &E) { return !E.Present; });
}

void ContextStack::retainPrimary(const ApiCall &C) {
  G.Devices.forEachPlace(
      C, [&](Device &D) { G.Handles.deliver(C, Atom::of(D.Handle), &D); });
}

// It frees nothing: in a shared process, no test knows that it is the last.
void ContextStack::releasePrimary(const ApiCall &C) {
  const Resources Kind = C.Row.releases();
  G.Devices.forEachPlace(C, [&](Device &D) {
    const Guard Unmatched = G.Debts.settleOne(
        Kind, [&](const Debt &R) { return R.Home == &D; }, C.At);
    P.on(Unmatched, [&] {
      G.Assume.released(Reason::UnknownDevice, Kind,
                        [&](const Debt &R) { return mayBeSame(*R.Home, D); });
    });
  });
}

void ContextStack::getContext(const ApiCall &C) {
  if (!C.find(Role::Stream))
    return G.Handles.output(C, P.map(currentContext(), [&](Atom Handle) {
      if (G.Run.Stack.Top->Code->isLinked())
        G.Debts.mark(Handle, &Debt::IsLookedUp);
      return Handle.Target == &G.Devices.Anywhere.Handle ? S.lost() : Handle;
    }));
  G.Streams.forEachStream(C, [&](const Stream &Asked) {
    G.Handles.output(C, Asked.Home == &G.Devices.Anywhere
                            ? S.lost()
                            : Atom::of(Asked.Home->Handle));
  });
}

void ContextStack::setContext(const ApiCall &C) {
  P.split(C[Role::Context], [&](Atom Handle) {
    if (Handle.constant())
      forEachTop([&](StackEntry &Top) { remove(Top); });
    else
      select(Handle);
  });
}

void ContextStack::pushContext(const ApiCall &C) {
  P.split(C[Role::Context], [&](Atom Handle) {
    if (Handle.constant())
      return;
    // What comes out of a container that was not followed may be what went in.
    const Symbol *Unknown = Handle.get<Symbol>();
    Guard PutsBack =
        Unknown && Unknown->From != Symbol::Input && !Unknown->IsAnswer
            ? HasPopped
            : Guard();
    for (const Alternative &Popped : Borrowed)
      if (Popped.What == Handle || Handle.Is == Atom::Symbol)
        PutsBack |= Popped.When;
    P.on(P.Current & PutsBack, [&] { select(Handle); });
    P.on(P.Current - PutsBack, [&] {
      std::optional<Ledger::Id> Debt;
      if (OnMainThread)
        Debt = G.Handles.owe(C, C.Row.Kind, Handle, nullptr,
                             C.nameOf(Role::Context));
      push(Handle, &C, Debt);
    });
  });
}

void ContextStack::popContext(const ApiCall &C) {
  getContext(C);
  HasPopped |= P.Current;
  forEachTop([&](StackEntry &Top) {
    // A teardown's pop is meant for the set-up's push, whatever is on top. And
    // where the call that made the top failed, so is any other pop.
    const bool UndoesPush =
        Top.Push || (Top.At && phaseOf(*Top.At) != phaseOf(C.At));
    P.on(UndoesPush ? P.Current : P.Current & Top.Failed,
         [&] { G.Debts.settleOne(C.Row.releases(), Ledger::any, C.At); });
    const SaveAndRestore Settled(Top.Push, std::optional<Ledger::Id>());
    remove(Top);
  });
}

void ContextStack::discard(const Device &Place, Resources Kinds) {
  G.Debts.settleAll(Kinds, [&](const Debt &D) {
    // Pool allocations outlive their context.
    return D.Home && !D.By->has(StreamOrdered) &&
           (D.Home == &Place || D.Home == &G.Devices.Anywhere ||
            &Place == &G.Devices.Anywhere);
  });
}

} // namespace gpu_tidy
