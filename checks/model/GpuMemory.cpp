/// \file
/// Allocations, pools and mappings: where memory lives and who may use it.

#include "model/Gpu.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace gpu_tidy {

/// CU_MEM_LOCATION_TYPE_DEVICE and its twins.
static constexpr int64_t DeviceLocation = 1;

Buffer &Gpu::addBuffer(Buffer::Type Is, Device *Home, const Site &At) {
  Buffer &B = Buffers.emplace_back();
  B.Is = Is;
  B.Home = Home;
  B.Made = &At;
  B.Storage = &M.allocate(S.fresh());
  B.Storage->Gpu = &B;
  M.member(*B.Storage, Atom::integer(0));
  return B;
}

static Atom baseOf(const Buffer &B) {
  return Atom::of(*B.Storage->Members.front().second);
}

Buffer &Gpu::bufferOf(Cell &Pointee) {
  for (const Cell *C = &Pointee; C; C = C->Parent)
    if (C->Gpu)
      return *C->Gpu;
  Buffer &B = Buffers.emplace_back();
  B.Is = Pointee.IsForeign ? Buffer::Unknown : Buffer::Pageable;
  B.Storage = &Pointee.region();
  return *(B.Storage->Gpu = &B);
}

Device &Gpu::locatedAt(const Value &Described, StringRef Name) {
  const std::optional<Atom> Ordinal =
      M.load(Described, {"location", "id"}).single();
  if (!Ordinal ||
      M.load(Described, {"location", "type"}).constant() != DeviceLocation)
    return Anywhere;
  return deviceAt(*Ordinal, Name);
}

void Gpu::createPool(const ApiCall &C) {
  if (C[Role::Details].constant())
    return;
  if (C.At.At->has(ir::CannotCap))
    M.walk(C[Role::Details], [&](Atom A) { Caps.attend(A); });
  else
    Caps.use(C[Role::Details], C.At, /*Unseen=*/false);
  Pool &Created = Pools.emplace_back();
  Created.Home = &locatedAt(C[Role::Details], "");
  deliver(C, Atom::of(Created), nullptr);
}

void Gpu::importPool(const ApiCall &C) {
  forEachPlace(C, [&](Device &Place) {
    Pool &Imported = Pools.emplace_back();
    Imported.Home = Place.Physical;
    deliver(C, Atom::of(Imported), nullptr);
  });
}

void Gpu::getDefaultPool(const ApiCall &C) {
  forEachPlace(C, [&](Device &D) { output(C, Atom::of(D.DefaultPool)); });
}

void Gpu::getCurrentPool(const ApiCall &C) {
  forEachPlace(C, [&](Device &D) { output(C, D.CurrentPool.on(P.Current)); });
}

void Gpu::setCurrentPool(const ApiCall &C) {
  forEachPlace(
      C, [&](Device &D) { D.CurrentPool.replace(P.Current, C[Role::Pool]); });
}

void Gpu::grant(const ApiCall &C, Pool &Granted, const Value &Description) {
  const Device &User = locatedAt(Description, "");
  const std::optional<int64_t> Flags =
      M.load(Description, {"flags"}).constant();
  if (Flags != 0)
    Granted.Grants.emplace_back(&User, P.Current);
  else
    for (auto &[Other, When] : Granted.Grants)
      if (Other == &User && &User != &Anywhere)
        When -= P.Current;
  if (!Granted.IsDefault)
    return;
  if (Flags.value_or(0) == 0)
    settleAccess(C, User, *Granted.Home);
  else if (differ(User, *Granted.Home))
    oweAccess(C, User, *Granted.Home);
}

void Gpu::setAccess(const ApiCall &C) {
  ++GrantCount;
  const std::optional<int64_t> Count = C[Role::Count].constant();
  P.split(C[C.find(Role::Pool) ? Role::Pool : Role::To], [&](Atom Target) {
    Pool *Granted = Target.get<Pool>();
    if (Cell *Mapped = Target.get<Cell>())
      Granted = bufferOf(*Mapped).From;
    if (!Granted || !Count ||
        std::cmp_greater(*Count, limits::CountedIterations)) {
      Debts.settleAll(bitOf(Resource::PoolGrant));
      return assumeAccess();
    }
    P.split(C[Role::Details], [&](Atom First) {
      for (int64_t I = 0; I < *Count; ++I)
        grant(C, *Granted,
              Atom::of(M.advance(M.pointee(First), Atom::integer(I))));
    });
    for (Buffer *Imported : Granted->Imports)
      pendImport(*Imported, C.At);
  });
}

Buffer &Gpu::addBuffer(const ApiCall &C, Device &Home, Pool *From) {
  const Api &Row = C.Row;
  const Buffer::Type Is = Row.has(Pinned)     ? Buffer::Pinned
                          : Row.has(Managed)  ? Buffer::Managed
                          : Row.has(Migrates) ? Buffer::Migrating
                                              : Buffer::OnDevice;
  Buffer &B = addBuffer(Is, Is == Buffer::OnDevice ? &Home : nullptr, C.At);
  B.From = From;
  if (C.find(Role::Size))
    B.Size = C[Role::Size].single();
  B.NeedsPeerAccess = !From && Row.Does == Effect::Allocate;
  deliver(C, baseOf(B), &Home);
  return B;
}

void Gpu::allocate(const ApiCall &C) {
  if (!C.Row.has(StreamOrdered))
    return forEachPlace(C, [&](Device &Home) { addBuffer(C, Home, nullptr); });

  Work W;
  forEachStream(C, [&](Stream &On) {
    const auto Allocate = [&](Device &Home, Pool *From) {
      // Within its own device, pool memory belongs to no one context.
      Device &Place = &Home == On.Home->Physical ? *On.Home : Home;
      Buffer &B = addBuffer(C, Place, From);
      W.push_back({P.Current, &B, Atom::integer(0), Access::Write, ""});
    };
    if (C.Row.From == Family::UnifiedRuntime)
      return Allocate(*On.Home, nullptr);
    // A captured allocation is the graph's, and has the graph's grants.
    if (On.Capture.on(P.Current).constant() != 0)
      return Allocate(Anywhere, nullptr);
    P.split(C.find(Role::Pool) ? C[Role::Pool] : On.Home->Physical->CurrentPool,
            [&](Atom Handle) {
              Pool *From = Handle.get<Pool>();
              Allocate(From ? *From->Home : Anywhere, From);
            });
  });
  submit(C, W);
}

void Gpu::pinHost(const ApiCall &C) {
  P.split(C[Role::Handle],
          [&](Atom Host) { bufferOf(M.pointee(Host)).Is = Buffer::Pinned; });
}

void Gpu::pendImport(Buffer &Imported, const Site &At) {
  // On a stream of its own, only a sync of the whole device reaches it.
  Device &Home = *Imported.Home;
  const Stream &Own =
      streamAt(Home, Order.addStream(Home.Legacy.Line, /*Blocking=*/false), "");
  pend(Imported, {&At, &Own, Atom::integer(0), Access::Write, false},
       Guard::always());
}

void Gpu::importMemory(const ApiCall &C) {
  forEachPlace(C, [&](Device &Home) {
    P.split(C[Role::Pool], [&](Atom Handle) {
      Pool *From = Handle.get<Pool>();
      Buffer &B = addBuffer(C, Home, From);
      if (From)
        From->Imports.push_back(&B);
      pendImport(B, C.At);
    });
  });
}

void Gpu::reserveAddresses(const ApiCall &C) {
  output(C, baseOf(addBuffer(Buffer::OnDevice, nullptr, C.At)));
}

void Gpu::createPhysical(const ApiCall &C) {
  Device &Home = locatedAt(C[Role::Details], "");
  output(C, newToken(&Home));
}

void Gpu::mapMemory(const ApiCall &C) {
  const std::optional<Atom> Handle = C[Role::Handle].single();
  const Token *Physical = Handle ? Handle->get<Token>() : nullptr;
  Device *Home = Physical && Physical->Home ? Physical->Home : &Anywhere;
  P.split(C[Role::To], [&](Atom Address) {
    Buffer &B = bufferOf(M.pointee(Address));
    // A range that is striped or remapped has no one home.
    B.Home = !B.Home || B.Home == Home ? Home : &Anywhere;
    B.Made = B.Made ? &C.At : nullptr;
    if (!B.From)
      B.From = &Pools.emplace_back();
    B.From->Home = B.Home;
  });
}

void Gpu::checkAccess(const Access &A, const Stream &On, const Site &At) {
  const Buffer &B = *A.Memory;
  // Any stream may allocate from a pool.
  if (!B.Home || !B.Made || B.Made == &At ||
      !(B.From || (B.NeedsPeerAccess && A.ByKernel)) ||
      B.Is != Buffer::OnDevice)
    return;
  const Device &User = *On.Home;
  Guard Refused =
      (P.Current - AccessUnknown) & differ(*User.Physical, *B.Home->Physical);
  if (B.From) {
    for (const auto &[Granted, When] : B.From->Grants)
      if (mayBeSame(*Granted, *User.Physical))
        Refused -= When;
  } else {
    for (const PeerLink &Link : PeerLinks)
      if (mayBeSameLink(*Link.User, *Link.Owner, User, *B.Home))
        Refused -= Link.Enabled;
  }
  Hazard What{};
  What.Kind = B.From ? Hazard::NoGrant : Hazard::NoPeerAccess;
  What.Memory = A.Name;
  What.Owner = B.Home->Name;
  What.User = User.Name;
  suspect(Refused, At, *B.Made, std::move(What));
}

} // namespace gpu_tidy
