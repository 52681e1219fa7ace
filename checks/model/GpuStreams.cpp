/// \file
/// Streams, events and the ways to wait for them.

#include "model/Gpu.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace gpu_tidy {

// CUDA and HIP agree on these.
static constexpr int64_t LegacyStream = 1;
static constexpr int64_t PerThreadStream = 2;
static constexpr int64_t NotReady = 600;

Stream &Gpu::streamAt(Device &Home, Ordering::Timeline Line, std::string Name) {
  Stream &Created = Streams.emplace_back();
  Created.Home = &Home;
  Created.Line = Line;
  Created.Name = std::move(Name);
  return Created;
}

void Gpu::forEachStream(const Value &Handle, bool PerThread,
                        function_ref<void(Stream &)> Visit) {
  P.split(Handle, [&](Atom A) {
    if (Stream *Known = A.get<Stream>())
      return Visit(*Known);
    const int64_t Special = A.constant().value_or(-1);
    if (Special == 0 || Special == LegacyStream || Special == PerThreadStream)
      return P.split(currentContext(), [&](Atom Context) {
        Device &Place = placeOf(Context);
        const bool Own = Special == 0 ? PerThread : Special == PerThreadStream;
        Visit(Own ? Place.PerThread : Place.Legacy);
      });
    Stream *&Unseen = UnseenStreams[A];
    if (!Unseen)
      Unseen = &streamAt(Anywhere, Order.addStream(Anywhere.Legacy.Line, true),
                         "its stream");
    Visit(*Unseen);
  });
}

void Gpu::forEachStream(const ApiCall &C, function_ref<void(Stream &)> Visit) {
  Value Handle = C[Role::Stream];
  if (C.Row.Does == Effect::Launch && !C.find(Role::Stream) &&
      C.find(Role::Details))
    Handle = M.load(C[Role::Details],
                    {C.Row.From == Family::Driver ? "hStream" : "stream"});
  forEachStream(Handle, C.PerThreadStream && !C.Row.has(AlwaysLegacy), Visit);
}

/// An event that is not tracked might follow anything.
void Gpu::awaitEvent(Atom Handle, function_ref<void(Event &)> Visit) {
  Event *Known = Handle.get<Event>();
  if (!Known)
    return Handle.constant() ? void() : Order.finishAll();
  if (Known->Imported)
    finishWrites([](const PendingWrite &W) { return W.On->Name.empty(); });
  Visit(*Known);
}

/// Visits the events that the call waits for.
void Gpu::forEachEvent(const ApiCall &C, function_ref<void(Event &)> Visit) {
  const auto Await = [&](Atom Handle) { awaitEvent(Handle, Visit); };
  if (!C.find(Role::Waits))
    return P.split(C[Role::Event], Await);
  P.split(C[Role::Count], [&](Atom Length) {
    const std::optional<int64_t> Count = Length.constant();
    if (!Count || std::cmp_greater(*Count, limits::CountedIterations))
      return Order.finishAll();
    P.split(C[Role::Waits], [&](Atom First) {
      for (int64_t I = 0; I < *Count && !First.constant(); ++I)
        P.split(M.load(M.advance(M.pointee(First), Atom::integer(I))), Await);
    });
  });
}

void Gpu::finishWrites(function_ref<bool(const PendingWrite &)> Matches) {
  for (const Ordering::WriteId Id : Order.unfinished())
    if (Matches(Writes[Id]))
      Order.finish(Id);
}

void Gpu::enqueueUnmodelled(Atom Handle) {
  if (const Stream *On = Handle.get<Stream>())
    Order.enqueue(On->Line);
}

void Gpu::createStream(const ApiCall &C) {
  const bool IsQueue = C.Row.From == Family::UnifiedRuntime;
  // Flags that are not known are taken to give the most order.
  const auto LowestBitIsSet = [](const Value &Flags) {
    return (Flags.constant().value_or(0) & 1) != 0;
  };
  const bool Blocking = !IsQueue && !LowestBitIsSet(C[Role::Flags]);
  const bool OutOfOrder = IsQueue && !C[Role::Details].constant() &&
                          LowestBitIsSet(M.load(C[Role::Details], {"flags"}));
  const StringRef Name = C.nameOf(Role::Out);
  forEachPlace(C, [&](Device &Home) {
    Stream &Created =
        streamAt(Home, Order.addStream(Home.Legacy.Line, Blocking),
                 Name.empty() ? "its stream" : ("'" + Name + "'").str());
    if (OutOfOrder)
      Created.Barrier = Order.addEvent();
    deliver(C, Atom::of(Created), &Home);
  });
}

void Gpu::createEvent(const ApiCall &C) {
  forEachPlace(C, [&](Device &Home) {
    Event &Created = Events.emplace_back();
    Created.Line = Order.addEvent();
    Created.Imported = C.Row.Kind == Resource::IpcEvent;
    deliver(C, Atom::of(Created), &Home);
  });
}

void Gpu::recordOn(Stream &On, const Value &Handle) {
  P.split(Handle, [&](Atom A) {
    Event *Recorded = A.get<Event>();
    if (!Recorded)
      return;
    Recorded->Capture.replace(P.Current, On.Capture);
    Order.record(Recorded->Line, On.Line);
    // A stream that is not tracked may be any other, and the reverse.
    if (On.Home->Is == Device::Unknown)
      for (const Device &Other : Devices)
        Order.waitForDevice(Recorded->Line, Other.Legacy.Line);
    else
      Order.waitForDevice(Recorded->Line, Anywhere.Legacy.Line);
  });
}

void Gpu::recordEvent(const ApiCall &C) {
  if (!C.find(Role::Context))
    return forEachStream(C, [&](Stream &On) {
      capture(On, GraphNode(&GraphNode::Records, C[Role::Event]), [] {});
      recordOn(On, C[Role::Event]);
    });
  P.split(C[Role::Event], [&](Atom Handle) {
    if (const Event *Recorded = Handle.get<Event>())
      forEachPlace(C, [&](Device &Place) {
        Order.record(Recorded->Line, Place.Legacy.Line);
        Order.waitForDevice(Recorded->Line, Place.Legacy.Line);
      });
  });
}

void Gpu::waitOn(Stream &On, const Event &Awaited) {
  if (On.Home->Is == Device::Unknown)
    Order.synchronise(Awaited.Line);
  Order.wait(On.Line, Awaited.Line);
}

void Gpu::waitEvent(const ApiCall &C) {
  if (C.find(Role::Context))
    return syncEvent(C);
  forEachStream(C, [&](Stream &On) {
    Order.enqueue(On.Line);
    capture(On, GraphNode(&GraphNode::Awaits, C[Role::Event]), [] {});
    forEachEvent(C, [&](Event &Awaited) {
      waitOn(On, Awaited);
      // Waiting for a captured event joins the capture.
      P.split(Awaited.Capture, [&](Atom Capture) {
        if (!Capture.constant())
          On.Capture.replace(P.Current, Capture);
      });
    });
  });
}

Guard Gpu::finishes(const ApiCall &C) {
  return C.Row.has(Polls)
             ? P.Current - S.equal(C.Status, Atom::integer(NotReady))
             : P.Current;
}

void Gpu::noteSync(const Device *Place) {
  Syncs.push_back(Place);
  Order.synchroniseDevice(Anywhere.Legacy.Line);
}

void Gpu::synchronise(Stream &On) {
  noteSync(nullptr);
  if (On.Home->Is == Device::Unknown)
    Order.finishAll();
  Order.synchronise(On.Line);
}

void Gpu::synchronise(Device &Place) {
  noteSync(&Place);
  for (const Device &Other : Devices)
    P.on(P.Current - differ(Place, Other),
         [&] { Order.synchroniseDevice(Other.Legacy.Line); });
}

void Gpu::syncStream(const ApiCall &C) {
  P.on(finishes(C), [&] {
    forEachStream(C, [&](Stream &Awaited) { synchronise(Awaited); });
  });
}

void Gpu::syncEvent(const ApiCall &C) {
  P.on(finishes(C), [&] {
    noteSync(nullptr);
    forEachEvent(C, [&](Event &Awaited) { Order.synchronise(Awaited.Line); });
  });
}

void Gpu::syncDevice(const ApiCall &C) {
  forEachPlace(C, [&](Device &Place) { synchronise(Place); });
}

void Gpu::orderSomehow(const ApiCall &C) {
  for (const Argument &Given : C.Arguments)
    if (Given.Source->has(ir::Writable))
      M.walk(Given.Passed, [&](Atom A) {
        if (Cell *Shared = A.get<Cell>())
          M.scramble(Shared->region(), S.fresh());
      });
  Order.finishAll();
}

} // namespace gpu_tidy
