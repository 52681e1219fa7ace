#include "analysis/gpu/Gpu.h"

using namespace llvm;

namespace gpu_tidy {

// CUDA and HIP agree on these.
static constexpr int64_t ManagedAllocation = 2, FirstHostLocation = 2,
                         LastHostLocation = 4;

static Atom baseOf(const Buffer &B) {
  return Atom::of(*B.Storage->Members.front().second);
}

Buffer &BufferTable::addBuffer(Buffer::Type Is, Device *Home, const Site &At) {
  Buffer &B = Buffers.emplace_back();
  B.Is = Is;
  B.Home = Home;
  B.Made = &At;
  B.Storage = &M.allocate(S.fresh());
  B.Storage->Note = &B;
  M.member(*B.Storage, Atom::integer(0));
  return B;
}

Buffer &BufferTable::addBuffer(const ApiCall &C, Device &Home, Pool *From) {
  const Api &Row = C.Row;
  const Buffer::Type Is =
      Row.has(Pinned) || (From && From->IsOnHost)     ? Buffer::Pinned
      : Row.has(Managed) || (From && From->IsManaged) ? Buffer::Managed
      : Row.has(Migrates)                             ? Buffer::Migrating
                                                      : Buffer::OnDevice;
  Buffer &B = addBuffer(Is, Is == Buffer::OnDevice ? &Home : nullptr, C.At);
  B.From = From;
  if (C.find(Role::Size))
    B.Size = C[Role::Size].single();
  B.IsArray = Row.has(Intrinsic) && C.find(Role::Details);
  if (B.IsArray)
    B.CurrentStream = C[Role::Details].single().value_or(Atom()).get<Cell>();
  B.NeedsPeerAccess = !From && Row.Does == Effect::Allocate && !B.IsArray;
  G.Handles.deliver(C, baseOf(B), &Home);
  return B;
}

Buffer &BufferTable::bufferOf(Cell &Pointee) {
  for (const Cell *C = &Pointee; C; C = C->Parent)
    if (Buffer *Known = Buffer::in(*C))
      return *Known;
  Buffer &B = Buffers.emplace_back();
  B.Is = Pointee.IsForeign ? Buffer::Unknown : Buffer::Pageable;
  B.Storage = &Pointee.region();
  B.Storage->Note = &B;
  return B;
}

bool BufferTable::isPooled(Atom Pointer) {
  return Pointer.Is == Atom::Address && resourceOf(Pointer) &&
         bufferOf(M.pointee(Pointer)).From;
}

void BufferTable::createPool(const ApiCall &C) {
  if (C[Role::Details].constant())
    return;
  Pool &Created = Pools.emplace_back();
  Created.Home =
      &G.Devices.locatedAt(M.member(C[Role::Details], Atom::key("location")));
  Created.IsManaged =
      M.load(C[Role::Details], {"allocType"}).constant() == ManagedAllocation;
  const int64_t Where =
      M.load(C[Role::Details], {"location", "type"}).constant().value_or(0);
  Created.IsOnHost = !Created.IsManaged && Where >= FirstHostLocation &&
                     Where <= LastHostLocation;
  G.Handles.deliver(C, Atom::of(Created), nullptr);
}

void BufferTable::importPool(const ApiCall &C) {
  G.Devices.forEachPlace(C, [&](Device &Place) {
    Pool &Imported = Pools.emplace_back();
    Imported.Home = Place.Physical;
    G.Handles.deliver(C, Atom::of(Imported), nullptr);
  });
}

void BufferTable::getDefaultPool(const ApiCall &C) {
  G.Devices.forEachPlace(
      C, [&](Device &D) { G.Handles.output(C, Atom::of(D.DefaultPool)); });
}

void BufferTable::getCurrentPool(const ApiCall &C) {
  G.Devices.forEachPlace(
      C, [&](Device &D) { G.Handles.output(C, D.CurrentPool.on(P.Current)); });
}

static SettingTable::Setting currentPoolOf(const Device &D) {
  return {"the device's current pool", Atom::of(D.Handle)};
}

void BufferTable::setCurrentPool(const ApiCall &C) {
  G.Devices.forEachPlace(C, [&](Device &D) {
    D.CurrentPool.replace(P.Current, C[Role::Pool]);
    G.Settings.change(C, currentPoolOf(D), C[Role::Pool],
                      Atom::of(D.DefaultPool));
  });
}

void BufferTable::allocate(const ApiCall &C) {
  if (!C.Row.has(StreamOrdered))
    return G.Devices.forEachPlace(
        C, [&](Device &Home) { addBuffer(C, Home, nullptr); });

  Work W;
  G.Streams.forEachStream(C, [&](Stream &On) {
    const auto Allocate = [&](Device &Home, Pool *From) {
      // Within its own device, pool memory belongs to no one context.
      Device &Place = &Home == On.Home->Physical ? *On.Home : Home;
      Buffer &B = addBuffer(C, Place, From);
      W.push_back({P.Current, &B, Atom::integer(0), Access::Write, ""});
      W.back().IsWhole = true;
    };
    if (C.Row.has(HasQueues))
      return Allocate(*On.Home, nullptr);
    // A captured allocation is the graph's, and has the graph's grants.
    if (On.Capture.on(P.Current).constant() != 0)
      return Allocate(G.Devices.Anywhere, nullptr);
    P.split(C.find(Role::Pool) ? C[Role::Pool] : On.Home->Physical->CurrentPool,
            [&](Atom Handle) {
              Pool *From = Handle.get<Pool>();
              Allocate(From ? *From->Home : G.Devices.Anywhere, From);
            });
  });
  G.Queued.submit(C, W);
}

void BufferTable::pinHost(const ApiCall &C) {
  P.split(C[Role::Handle], [&](Atom Host) {
    Buffer &B = bufferOf(M.pointee(Host));
    B.Is = C.Row.has(Managed) ? Buffer::Managed : Buffer::Pinned;
    if (C.Row.Kind != Resource::None && !Host.constant())
      G.Devices.forEachPlace(C, [&](Device &Home) {
        G.Handles.owe(C, C.Row.Kind, Atom::of(*B.Storage), &Home,
                      C.nameOf(Role::Handle));
      });
  });
}

void BufferTable::unpinHost(const ApiCall &C) {
  P.split(C[Role::Handle], [&](Atom Host) {
    const Atom Key = Atom::of(*bufferOf(M.pointee(Host)).Storage);
    const Guard Unmatched = G.Debts.settleOne(
        C.Row.releases(), [&](const Debt &D) { return D.Key == Key; }, C.At);
    if (Host.Is == Atom::Symbol)
      P.on(Unmatched, [&] {
        G.Assume.released(Reason::UntrackedHandle, C.Row.releases());
      });
  });
  G.Order.landAll();
  if (C.Row.has(Drains))
    G.Order.finishAll();
}

void BufferTable::discardHost(const ApiCall &C) {
  P.split(C.Arguments.front().Passed, [&](Atom Pointer) {
    if (const Cell *Freed = Pointer.get<Cell>())
      G.expired(Freed->isElement() ? *Freed->Parent : *Freed);
  });
}

void BufferTable::pendImport(Buffer &Imported, const Site &At) {
  // On a stream of its own, only a sync of the whole device reaches it.
  Device &Home = *Imported.Home;
  const Stream &Own = G.Streams.streamAt(
      Home, G.Order.addStream(Home.Legacy.Line, /*Blocking=*/false), {});
  PendingUse Import{
      {P.Current, &Imported, Atom::integer(0), Access::Write, ""}, &At, &Own};
  Import.IsImport = true;
  G.Queued.pend(Import, Guard::always());
}

void BufferTable::importMemory(const ApiCall &C) {
  G.Devices.forEachPlace(C, [&](Device &Home) {
    P.split(C[Role::Pool], [&](Atom Handle) {
      Pool *From = Handle.get<Pool>();
      Buffer &B = addBuffer(C, Home, From);
      if (From)
        From->Imports.push_back(&B);
      pendImport(B, C.At);
    });
  });
}

void BufferTable::reserveAddresses(const ApiCall &C) {
  G.Handles.output(C, baseOf(addBuffer(Buffer::OnDevice, nullptr, C.At)));
}

void BufferTable::createPhysical(const ApiCall &C) {
  Device &Home =
      G.Devices.locatedAt(M.member(C[Role::Details], Atom::key("location")));
  G.Handles.output(C, G.Handles.newToken(&Home));
}

void BufferTable::mapMemory(const ApiCall &C) {
  const std::optional<Atom> Handle = C[Role::Handle].single();
  const Token *Physical = Handle ? Handle->get<Token>() : nullptr;
  Device *Home =
      Physical && Physical->Home ? Physical->Home : &G.Devices.Anywhere;
  P.split(C[Role::To], [&](Atom Address) {
    Buffer &B = bufferOf(M.pointee(Address));
    // A range that is striped or remapped has no one home.
    B.Home = !B.Home || B.Home == Home ? Home : &G.Devices.Anywhere;
    B.IsMappedInParts |= M.pointee(Address).Key != Atom::integer(0);
    B.Made = B.Made ? &C.At : nullptr;
    if (!B.From)
      B.From = &Pools.emplace_back();
    B.From->Home = B.Home;
  });
}

void BufferTable::unmapMemory(const ApiCall &C) {
  P.split(C[Role::To], [&](Atom Address) {
    const Buffer &B = bufferOf(M.pointee(Address));
    // Of a range that is mapped in parts, the others keep their grants.
    if (B.From && !B.IsMappedInParts)
      for (Guard &Since : make_second_range(B.From->Grants))
        Since -= P.Current;
  });
}

void BufferTable::describePointer(const ApiCall &C) {
  P.split(C[Role::Out], [&](Atom Out) {
    if (Out.constant())
      return;
    Cell &Attributes = M.pointee(Out);
    M.scramble(Attributes, S.fresh());
    P.split(C[Role::Handle], [&](Atom Pointer) {
      const Device *Home =
          resourceOf(Pointer) ? bufferOf(M.pointee(Pointer)).Home : nullptr;
      const bool IsKnown = Home && Home->Physical->Is == Device::Known;
      M.store(M.member(Attributes, Atom::key("device")),
              IsKnown ? Home->Physical->Ordinal : S.lost());
      for (const StringRef Alias : {"devicePointer", "hostPointer"})
        M.store(M.member(Attributes, Atom::key(Alias)), S.lost());
    });
  });
}

/// A device whose current pool is destroyed goes back to its default one.
void BufferTable::destroyPool(const Pool &Destroyed) {
  for (Device &D : G.Devices.all())
    P.split(D.CurrentPool, [&](Atom Current) {
      if (Current.Target != &Destroyed)
        return;
      D.CurrentPool.replace(P.Current, Atom::of(D.DefaultPool));
      G.Settings.restore(currentPoolOf(D));
    });
}

/// Forgets a buffer's data on all paths, as telling them apart is of no use.
void BufferTable::overwrite(const Buffer &B) {
  if (B.Is != Buffer::OnDevice)
    P.on(Guard::always(), [&] { M.scramble(*B.Storage, S.fresh()); });
}

} // namespace gpu_tidy
