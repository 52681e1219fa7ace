#include "analysis/gpu/Gpu.h"

using namespace llvm;

namespace gpu_tidy {

void PeerAccess::forEachPeer(const ApiCall &C,
                             function_ref<void(Device &, Device &)> Visit) {
  G.Devices.forEachPlace(C, [&](Device &User) {
    if (C.find(Role::PeerContext))
      return P.split(C[Role::PeerContext],
                     [&](Atom Peer) { Visit(User, G.Devices.placeOf(Peer)); });
    P.split(C[Role::Peer], [&](Atom Peer) {
      Visit(User, G.Devices.deviceAt(Peer, C.nameOf(Role::Peer)));
    });
  });
}

void PeerAccess::oweAccess(const ApiCall &C, const Device &User,
                           const Device &Owner) {
  G.Debts[G.Handles.owe(C, C.Row.Kind, {}, &User)].Peer = &Owner;
}

void PeerAccess::settleAccess(const ApiCall &C, const Device &User,
                              const Device &Owner) {
  const auto Exactly = [&](const Debt &D) {
    return D.Home == &User && D.Peer == &Owner;
  };
  const Resources Kind = C.Row.releases();
  const Guard Unmatched = G.Debts.settleOne(Kind, Exactly, C.At);
  // Enabling is not counted.
  G.Debts.settleAll(Kind, Exactly);
  P.on(Unmatched, [&] {
    G.Assume.released(Reason::UnknownDevice, Kind, [&](const Debt &D) {
      return mayBeSameLink(*D.Home, *D.Peer, User, Owner);
    });
  });
}

void PeerAccess::enablePeer(const ApiCall &C) {
  ++GrantCount;
  forEachPeer(C, [&](Device &User, Device &Owner) {
    PeerLinks.push_back({&User, &Owner, P.Current});
    // A device is not its own peer.
    if (&User != &Owner || &User == &G.Devices.Anywhere)
      oweAccess(C, User, Owner);
  });
}

void PeerAccess::disablePeer(const ApiCall &C) {
  // Where a push failed, the context beneath it is the one that is meant.
  P.on(G.Contexts.failedPush(),
       [&] { G.Assume.released(Reason::UnknownDevice, C.Row.releases()); });
  forEachPeer(C, [&](Device &User, Device &Owner) {
    for (Link &Known : PeerLinks)
      if (Known.User == &User && Known.Owner == &Owner &&
          &User != &G.Devices.Anywhere)
        Known.Enabled -= P.Current;
    settleAccess(C, User, Owner);
  });
}

void PeerAccess::reset(const Device &Place) {
  for (Link &Known : PeerLinks)
    if (Place.Is == Device::Known &&
        (Known.User == &Place || Known.Owner == &Place))
      Known.Enabled -= P.Current;
  G.Debts.settleAll(bitOf(Resource::PeerAccess), [&](const Debt &D) {
    return mayBeSame(*D.Home, Place) || mayBeSame(*D.Peer, Place);
  });
}

void PeerAccess::grant(const ApiCall &C, Pool &Granted,
                       const Value &Description) {
  const Device &User =
      G.Devices.locatedAt(M.member(Description, Atom::key("location")));
  const std::optional<int64_t> Flags =
      M.load(Description, {"flags"}).constant();
  if (Flags != 0)
    Granted.Grants.emplace_back(&User, P.Current);
  else
    for (auto &[Other, When] : Granted.Grants)
      if (Other == &User && &User != &G.Devices.Anywhere)
        When -= P.Current;
  if (!Granted.IsDefault)
    return;
  if (Flags.value_or(0) == 0)
    settleAccess(C, User, *Granted.Home);
  else if (G.Devices.differ(User, *Granted.Home))
    oweAccess(C, User, *Granted.Home);
}

void PeerAccess::setAccess(const ApiCall &C) {
  ++GrantCount;
  const std::optional<int64_t> Count = C[Role::Count].constant();
  P.split(C[C.find(Role::Pool) ? Role::Pool : Role::To], [&](Atom Target) {
    Pool *Granted = Target.get<Pool>();
    if (Cell *Mapped = Target.get<Cell>())
      Granted = G.Buffers.bufferOf(*Mapped).From;
    if (!Granted || !Count ||
        std::cmp_greater(*Count, limits::CountedIterations)) {
      G.Assume.released(Reason::UntrackedHandle, bitOf(Resource::PoolGrant));
      return G.Assume.accessGranted(Reason::UntrackedHandle);
    }
    P.split(C[Role::Details], [&](Atom First) {
      for (int64_t I = 0; I < *Count; ++I)
        grant(C, *Granted,
              Atom::of(M.advance(M.pointee(First), Atom::integer(I))));
    });
    for (Buffer *Imported : Granted->Imports)
      G.Buffers.pendImport(*Imported, C.At);
  });
}

} // namespace gpu_tidy
