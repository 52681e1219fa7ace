#include "analysis/gpu/Gpu.h"

using namespace llvm;

namespace gpu_tidy {

/// CU_MEM_LOCATION_TYPE_DEVICE and its twins.
static constexpr int64_t DeviceLocation = 1;

DeviceTable::DeviceTable(Gpu &G)
    : GpuPart(G), Anywhere(addDevice(Device::Unknown, {})),
      DeviceCount(S.atLeast(1)) {}

Device &DeviceTable::addDevice(Device::Identity Is, PlaceName Name) {
  Device &D = Devices.emplace_back();
  D.Is = Is;
  D.Name = Name;
  D.Legacy.Home = D.PerThread.Home = D.DefaultPool.Home = &D;
  D.Legacy.Line = G.Order.addDevice();
  D.Legacy.Name = {StreamName::Legacy};
  D.PerThread.Line = G.Order.addStream(D.Legacy.Line, /*Blocking=*/true);
  D.PerThread.Name = {StreamName::PerThread};
  D.DefaultPool.IsDefault = true;
  D.CurrentPool = Atom::of(D.DefaultPool);
  return D;
}

/// A number deep in a library's own structures tends to repeat one that the
/// caller gave it, so it cannot count as a device of its own.
static bool isKeptByLibrary(const Symbol &Ordinal) {
  return Ordinal.From == Symbol::Unseen && Ordinal.Depth > 1;
}

Device &DeviceTable::deviceAt(Atom Ordinal, StringRef Name) {
  std::optional<int64_t> Number = Ordinal.constant();
  // Tests rarely change the global that says which device they use.
  if (const Symbol *Global = Ordinal.get<Symbol>();
      Global && Global->Usual >= 0)
    Number = *Global->Usual + Ordinal.Number;
  if (Number)
    Ordinal = Atom::integer(*Number);
  else if (Ordinal.Is != Atom::Symbol || isLost(Ordinal) ||
           isKeptByLibrary(*Ordinal.get<Symbol>()))
    return Anywhere;
  for (const auto &[Known, D] : ByOrdinal)
    if (!(P.Current - S.knownEqual(Known, Ordinal)))
      return *D;
  PlaceName Called = Number ? PlaceName{PlaceName::Ordinal, "", *Number}
                            : PlaceName{PlaceName::DeviceIn, Name};
  // The elements of one array share its name.
  const auto IsNamesake = [&](const Device &D) { return D.Name == Called; };
  if (!Number && (Name.empty() || any_of(Devices, IsNamesake)))
    Called = {PlaceName::OtherDevice};
  Device &D = addDevice(Device::Known, Called);
  D.Ordinal = Ordinal;
  return *(ByOrdinal[Ordinal] = &D);
}

Device &DeviceTable::placeOf(Atom Handle) {
  if (const Context *Known = Handle.get<Context>())
    return *Known->Place;
  if (Handle.Is != Atom::Symbol || isLost(Handle))
    return Anywhere;
  Device *&D = UnseenContexts[Handle];
  if (!D) {
    D = &addDevice(Device::Anonymous, {PlaceName::OtherContext});
    D->Physical = &Anywhere;
  }
  return *D;
}

Device &DeviceTable::locatedAt(const Value &Location) {
  const std::optional<Atom> Ordinal = M.load(Location, {"id"}).single();
  if (!Ordinal || M.load(Location, {"type"}).constant() != DeviceLocation)
    return Anywhere;
  return deviceAt(*Ordinal);
}

Guard DeviceTable::differ(const Device &A, const Device &B) {
  if (&A == &B || A.Is != B.Is)
    return Guard::never();
  const bool AreDevices = A.Physical == &A && B.Physical == &B;
  return AreDevices ? ~S.knownEqual(A.Ordinal, B.Ordinal) : Guard::always();
}

void DeviceTable::forEachPlace(const ApiCall &C,
                               function_ref<void(Device &)> Visit) {
  if (C.find(Role::Location))
    return Visit(locatedAt(C[Role::Location]));
  if (C.find(Role::Device))
    return P.split(C[Role::Device], [&](Atom Ordinal) {
      Visit(deviceAt(Ordinal, C.nameOf(Role::Device)));
    });
  P.split(C[Role::Context], [&](Atom Named) {
    P.split(Named.constant() ? G.Contexts.currentContext() : Named,
            [&](Atom Handle) { Visit(placeOf(Handle)); });
  });
}

void DeviceTable::countDevices(const ApiCall &C) {
  G.Handles.output(C, DeviceCount);
}

void DeviceTable::getDevice(const ApiCall &C) {
  const auto Report = [&](const Device &Place) {
    const Device &D = *Place.Physical;
    G.Handles.output(C, D.Is == Device::Known ? D.Ordinal : S.lost());
  };
  if (C.find(Role::Stream))
    G.Streams.forEachStream(C,
                            [&](const Stream &Asked) { Report(*Asked.Home); });
  else
    forEachPlace(C, Report);
}

void DeviceTable::require(const Device &D) {
  if (D.Ordinal.Is == Atom::Int && D.Ordinal.Number > 0)
    P.ruleOut(P.Current - S.less(D.Ordinal, DeviceCount));
}

} // namespace gpu_tidy
