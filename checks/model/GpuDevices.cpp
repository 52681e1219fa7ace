/// \file
/// Devices, the context stack and peer access.

#include "model/Gpu.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace gpu_tidy {

static constexpr Resources OwnedByContext =
    bitOf(Resource::Stream) | bitOf(Resource::Event) | bitOf(Resource::Memory);

Device &Gpu::addDevice(Device::Identity Is, std::string Name) {
  Device &D = Devices.emplace_back();
  D.Is = Is;
  D.Name = std::move(Name);
  D.Legacy.Home = D.PerThread.Home = D.DefaultPool.Home = &D;
  D.Legacy.Line = Order.addDevice();
  D.Legacy.Name = "the default stream";
  D.PerThread.Line = Order.addStream(D.Legacy.Line, /*Blocking=*/true);
  D.PerThread.Name = "the per-thread stream";
  D.DefaultPool.IsDefault = true;
  D.CurrentPool = Atom::of(D.DefaultPool);
  return D;
}

/// A number deep in a library's own structures tends to repeat one that the
/// caller gave it, so it cannot count as a device of its own.
static bool isKeptByLibrary(const Symbol &Ordinal) {
  return Ordinal.From == Symbol::Unseen && Ordinal.Depth > 1;
}

Device &Gpu::deviceAt(Atom Ordinal, StringRef Name) {
  const std::optional<int64_t> Number = Ordinal.constant();
  if (Number)
    Ordinal = Atom::integer(*Number);
  else if (Ordinal.Is != Atom::Symbol || isLost(Ordinal) ||
           isKeptByLibrary(*Ordinal.get<Symbol>()))
    return Anywhere;
  for (const auto &[Known, D] : ByOrdinal)
    if (!(P.Current - S.knownEqual(Known, Ordinal)))
      return *D;
  std::string Called = Number ? "device " + std::to_string(*Number)
                              : ("device '" + Name + "'").str();
  // The elements of one array share its name.
  const auto IsNamesake = [&](const Device &D) { return D.Name == Called; };
  if (!Number && (Name.empty() || any_of(Devices, IsNamesake)))
    Called = "another device";
  Device &D = addDevice(Device::Known, std::move(Called));
  D.Ordinal = Ordinal;
  return *(ByOrdinal[Ordinal] = &D);
}

Device &Gpu::placeOf(Atom Handle) {
  if (const Context *Known = Handle.get<Context>())
    return *Known->Place;
  if (Handle.Is != Atom::Symbol || isLost(Handle))
    return Anywhere;
  Device *&D = UnseenContexts[Handle];
  if (!D) {
    D = &addDevice(Device::Anonymous, "another context");
    D->Physical = &Anywhere;
  }
  return *D;
}

Guard Gpu::differ(const Device &A, const Device &B) {
  if (&A == &B || A.Is != B.Is)
    return Guard::never();
  const bool AreDevices = A.Physical == &A && B.Physical == &B;
  return AreDevices ? ~S.knownEqual(A.Ordinal, B.Ordinal) : Guard::always();
}

bool Gpu::mayBeSame(const Device &A, const Device &B) {
  if (&A == &B || A.Is != Device::Known || B.Is != Device::Known)
    return true;
  return A.Physical == &A && B.Physical == &B &&
         (A.Ordinal.Is != Atom::Int || B.Ordinal.Is != Atom::Int);
}

bool Gpu::mayBeSameLink(const Device &From, const Device &To,
                        const Device &User, const Device &Owner) {
  // No device is its own peer.
  const bool IsReversed = (&From == &Owner && From.Is == Device::Known) ||
                          (&To == &User && To.Is == Device::Known);
  return !IsReversed && mayBeSame(From, User) && mayBeSame(To, Owner);
}

void Gpu::forEachTop(function_ref<void(StackEntry &)> Visit) {
  Guard Rest = P.Current;
  for (size_t I = Stack.size(); I-- != 0 && Rest;) {
    const Guard Present = Stack[I].Present;
    P.on(Rest & Present, [&] { Visit(Stack[I]); });
    Rest -= Present;
  }
  std::erase_if(Stack, [](const StackEntry &E) { return !E.Present; });
}

Value Gpu::currentContext() {
  constexpr size_t MostCandidates = 8;
  Value Result;
  Guard Rest = P.Current;
  for (const StackEntry &Entry : reverse(Stack)) {
    Result.add(Rest & Entry.Present, Entry.Context);
    if (Result.size() > MostCandidates)
      return Atom::of(Anywhere.Handle);
    Rest -= Entry.Present;
    if (!Rest)
      break;
  }
  return Result.on(P.Current);
}

void Gpu::forEachPlace(const ApiCall &C, function_ref<void(Device &)> Visit) {
  if (C.find(Role::Device))
    return P.split(C[Role::Device], [&](Atom Ordinal) {
      Visit(deviceAt(Ordinal, C.nameOf(Role::Device)));
    });
  P.split(C[Role::Context], [&](Atom Named) {
    P.split(Named.constant() ? currentContext() : Named,
            [&](Atom Handle) { Visit(placeOf(Handle)); });
  });
}

void Gpu::push(const Value &Context, const ApiCall *By,
               std::optional<Ledger::Id> Debt) {
  Stack.push_back({Context, Stack.empty() ? Guard::always() : P.Current, Debt,
                   By ? ~succeeds(*By) : Guard(), By ? &By->At : nullptr});
}

void Gpu::remove(StackEntry &Entry) {
  if (&Entry == &Stack.front())
    return Entry.Context.replace(P.Current, Atom::of(Anywhere.Handle));
  Entry.Present -= P.Current;
  if (Entry.Push)
    Debts.settle(*Entry.Push);
}

void Gpu::select(const Value &Context) {
  ++Selections;
  if (OnMainThread)
    Debts.settleAll(bitOf(Resource::CurrentDevice));
  forEachTop([&](StackEntry &Top) {
    if (Top.Context.size() > limits::LoadedAlternatives)
      Top.Context = Atom::of(Anywhere.Handle);
    Top.Context.replace(P.Current, Context);
  });
}

void Gpu::loseCurrentDevice() { select(Atom::of(Anywhere.Handle)); }

void Gpu::countDevices(const ApiCall &C) { output(C, DeviceCount); }

void Gpu::getDevice(const ApiCall &C) {
  const auto Report = [&](const Device &Place) {
    const Device &D = *Place.Physical;
    output(C, D.Is == Device::Known ? D.Ordinal : S.lost());
  };
  if (C.find(Role::Stream))
    forEachStream(C, [&](const Stream &Asked) { Report(*Asked.Home); });
  else
    forEachPlace(C, Report);
}

void Gpu::setDevice(const ApiCall &C) {
  forEachPlace(C, [&](Device &D) {
    select(Atom::of(D.Handle));
    if (D.Is != Device::Known)
      return;
    // A test that uses a device is one that has it.
    if (D.Ordinal.Is == Atom::Int && D.Ordinal.Number > 0)
      P.ruleOut(P.Current - S.less(D.Ordinal, DeviceCount));
    if (OnMainThread)
      P.on(P.Current & S.truth(D.Ordinal),
           [&] { owe(C, Resource::CurrentDevice, {}, &D, D.Name); });
  });
}

void Gpu::resetDevice(const ApiCall &C) {
  forEachPlace(C, [&](Device &D) {
    synchronise(D);
    discard(D, OwnedByContext | bitOf(Resource::IpcMemory));
    Debts.settleAll(bitOf(Resource::PeerAccess), [&](const Debt &Link) {
      return mayBeSame(*Link.Home, D) || mayBeSame(*Link.Peer, D);
    });
  });
}

void Gpu::createContext(const ApiCall &C) {
  if (C[Role::Out].constant())
    return;
  // One context, whichever device it is on, keeps the stack simple.
  const std::optional<Atom> Ordinal = C[Role::Device].single();
  Device &On = Ordinal ? deviceAt(*Ordinal, C.nameOf(Role::Device)) : Anywhere;
  Context *Created = &Contexts.emplace_back(Context{&On});
  if (C.Row.From == Family::Driver && !C.Row.has(Detached)) {
    const StringRef Name = C.nameOf(Role::Out);
    Device &Own = addDevice(Device::Known,
                            Name.empty() ? "a created context"
                                         : ("context '" + Name + "'").str());
    Own.Physical = &On;
    Created = &Own.Handle;
  }
  deliver(C, Atom::of(*Created), &On);
  if (!C.Row.has(Detached))
    push(Atom::of(*Created), &C);
}

void Gpu::destroyContext(Context &Destroyed) {
  Device &Place = *Destroyed.Place;
  if (Place.Physical != &Place) {
    Order.synchroniseDevice(Place.Legacy.Line);
    discard(Place, OwnedByContext | bitOf(Resource::IpcMemory) |
                       bitOf(Resource::IpcEvent) | bitOf(Resource::PeerAccess));
    Debts.settleAll(bitOf(Resource::PeerAccess),
                    [&](const Debt &Link) { return Link.Peer == &Place; });
  }
  for (StackEntry &Entry : Stack)
    for (const Alternative &A : Value(Entry.Context))
      if (A.What.Target == &Destroyed)
        P.on(P.Current & A.When, [&] { remove(Entry); });
  std::erase_if(Stack, [](const StackEntry &E) { return !E.Present; });
}

void Gpu::retainPrimary(const ApiCall &C) {
  forEachPlace(C, [&](Device &D) { deliver(C, Atom::of(D.Handle), &D); });
}

// It frees nothing: in a shared process, no test knows that it is the last.
void Gpu::releasePrimary(const ApiCall &C) {
  const Resources Kind = C.Row.releases();
  forEachPlace(C, [&](Device &D) {
    const Guard Unmatched = Debts.settleOne(
        Kind, [&](const Debt &R) { return R.Home == &D; }, C.At);
    P.on(Unmatched, [&] {
      Debts.settleAll(Kind,
                      [&](const Debt &R) { return mayBeSame(*R.Home, D); });
    });
  });
}

void Gpu::getContext(const ApiCall &C) {
  if (!C.find(Role::Stream))
    return output(C, P.map(currentContext(), [&](Atom Handle) {
      return Handle.Target == &Anywhere.Handle ? S.lost() : Handle;
    }));
  forEachStream(C, [&](const Stream &Asked) {
    output(C,
           Asked.Home == &Anywhere ? S.lost() : Atom::of(Asked.Home->Handle));
  });
}

void Gpu::setContext(const ApiCall &C) {
  P.split(C[Role::Context], [&](Atom Handle) {
    if (Handle.constant())
      forEachTop([&](StackEntry &Top) { remove(Top); });
    else
      select(Handle);
  });
}

void Gpu::pushContext(const ApiCall &C) {
  P.split(C[Role::Context], [&](Atom Handle) {
    if (Handle.constant())
      return;
    std::optional<Ledger::Id> Debt;
    if (OnMainThread)
      Debt = owe(C, C.Row.Kind, Handle, nullptr, C.nameOf(Role::Context));
    push(Handle, &C, Debt);
  });
}

void Gpu::popContext(const ApiCall &C) {
  getContext(C);
  forEachTop([&](StackEntry &Top) {
    // A teardown's pop is meant for the set-up's push, whatever is on top. And
    // where the call that made the top failed, so is any other pop.
    const bool UndoesPush =
        Top.Push || (Top.At && phaseOf(*Top.At) != phaseOf(C.At));
    P.on(UndoesPush ? P.Current : P.Current & Top.Failed, [&] {
      Debts.settleOne(
          C.Row.releases(), [](const Debt &) { return true; }, C.At);
    });
    const SaveAndRestore Settled(Top.Push, std::optional<Ledger::Id>());
    remove(Top);
  });
}

void Gpu::forEachPeer(const ApiCall &C,
                      function_ref<void(Device &, Device &)> Visit) {
  forEachPlace(C, [&](Device &User) {
    P.split(C[Role::Peer], [&](Atom Peer) {
      Visit(User, C.Row.From == Family::Driver
                      ? placeOf(Peer)
                      : deviceAt(Peer, C.nameOf(Role::Peer)));
    });
  });
}

void Gpu::oweAccess(const ApiCall &C, const Device &User, const Device &Owner) {
  const Ledger::Id Link =
      owe(C, C.Row.Kind, {}, &User, "from " + User.Name + " to " + Owner.Name);
  Debts[Link].Peer = &Owner;
}

void Gpu::settleAccess(const ApiCall &C, const Device &User,
                       const Device &Owner) {
  const auto Exactly = [&](const Debt &D) {
    return D.Home == &User && D.Peer == &Owner;
  };
  const Resources Kind = C.Row.releases();
  const Guard Unmatched = Debts.settleOne(Kind, Exactly, C.At);
  // Enabling is not counted.
  Debts.settleAll(Kind, Exactly);
  P.on(Unmatched, [&] {
    Debts.settleAll(Kind, [&](const Debt &D) {
      return mayBeSameLink(*D.Home, *D.Peer, User, Owner);
    });
  });
}

void Gpu::enablePeer(const ApiCall &C) {
  ++GrantCount;
  forEachPeer(C, [&](Device &User, Device &Owner) {
    PeerLinks.push_back({&User, &Owner, P.Current});
    // A device is not its own peer.
    if (&User != &Owner || &User == &Anywhere)
      oweAccess(C, User, Owner);
  });
}

void Gpu::disablePeer(const ApiCall &C) {
  // Where a push failed, the context beneath it is the one that is meant.
  forEachTop([&](StackEntry &Top) {
    P.on(P.Current & Top.Failed, [&] { Debts.settleAll(C.Row.releases()); });
  });
  forEachPeer(C, [&](Device &User, Device &Owner) {
    for (PeerLink &Link : PeerLinks)
      if (Link.User == &User && Link.Owner == &Owner && &User != &Anywhere)
        Link.Enabled -= P.Current;
    settleAccess(C, User, Owner);
  });
}

} // namespace gpu_tidy
