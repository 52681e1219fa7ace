#include "analysis/gpu/Gpu.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gpu_tidy {

// CUDA and HIP agree on these.
static constexpr int64_t LegacyStream = 1;
static constexpr int64_t OwnStream = 2;

Event &StreamTable::addEvent() {
  Event &Created = Events.emplace_back();
  Created.Line = G.Order.addEvent();
  return Created;
}

Stream &StreamTable::streamAt(Device &Home, Ordering::Timeline Line,
                              StreamName Name) {
  Stream &Created = Streams.emplace_back();
  Created.Home = &Home;
  Created.Line = Line;
  Created.Name = Name;
  return Created;
}

void StreamTable::forEachStream(const Value &Handle, bool PerThread,
                                function_ref<void(Stream &)> Visit) {
  P.split(Handle, [&](Atom A) {
    if (Stream *Known = A.get<Stream>())
      return Visit(*Known);
    const int64_t Special = A.constant().value_or(-1);
    if (Special == 0 || Special == LegacyStream || Special == OwnStream)
      return P.split(G.Contexts.currentContext(), [&](Atom Context) {
        Device &Place = G.Devices.placeOf(Context);
        const bool Own = Special == 0 ? PerThread : Special == OwnStream;
        Visit(Own ? Place.PerThread : Place.Legacy);
      });
    Stream *&Unseen = UnseenStreams[A];
    if (!Unseen)
      Unseen = &streamAt(
          G.Devices.Anywhere,
          G.Order.addStream(G.Devices.Anywhere.Legacy.Line, true), {});
    Unseen->IsUnseen = true;
    Visit(*Unseen);
  });
}

void StreamTable::forEachStream(const ApiCall &C,
                                function_ref<void(Stream &)> Visit) {
  Value Handle = C[Role::Stream];
  if (C.find(Role::Stream))
    if (const StringRef Member =
            C.Row.Parameters[*C.Row.position(Role::Stream)].Member;
        !Member.empty())
      Handle = M.load(Handle, Member);
  forEachStream(Handle, C.PerThreadStream && !C.Row.has(AlwaysLegacy), Visit);
}

/// An event that is not tracked might follow anything.
void StreamTable::awaitEvent(Atom Handle, function_ref<void(Event &)> Visit) {
  Event *Known = Handle.get<Event>();
  if (!Known)
    return Handle.constant() ? void()
                             : G.Assume.anyOrder(Reason::UntrackedHandle);
  if (Known->Imported)
    G.Queued.finishImports();
  Visit(*Known);
}

/// Visits the events that the call waits for.
void StreamTable::forEachEvent(const ApiCall &C,
                               function_ref<void(Event &)> Visit) {
  const auto Await = [&](Atom Handle) { awaitEvent(Handle, Visit); };
  if (!C.find(Role::Waits))
    return P.split(C[Role::Event], Await);
  P.split(C[Role::Count], [&](Atom Length) {
    const std::optional<int64_t> Count = Length.constant();
    if (!Count || std::cmp_greater(*Count, limits::CountedIterations))
      return G.Assume.writesFinished(Reason::UntrackedHandle);
    P.split(C[Role::Waits], [&](Atom First) {
      for (int64_t I = 0; I < *Count && !First.constant(); ++I)
        P.split(M.load(M.advance(M.pointee(First), Atom::integer(I))), Await);
    });
  });
}

void StreamTable::enqueueUnmodelled(Atom Handle) {
  if (const Stream *On = Handle.get<Stream>())
    G.Order.enqueue(On->Line);
}

void StreamTable::createStream(const ApiCall &C) {
  const bool IsQueue = C.Row.has(HasQueues);
  // Flags that are not known are taken to give the most order.
  const auto LowestBitIsSet = [](const Value &Flags) {
    return (Flags.constant().value_or(0) & 1) != 0;
  };
  const bool Blocking = !IsQueue && !LowestBitIsSet(C[Role::Flags]);
  const bool OutOfOrder = IsQueue && !C[Role::Details].constant() &&
                          LowestBitIsSet(M.load(C[Role::Details], {"flags"}));
  const StringRef Name = C.nameOf(Role::Out);
  G.Devices.forEachPlace(C, [&](Device &Home) {
    Stream &Created =
        streamAt(Home, G.Order.addStream(Home.Legacy.Line, Blocking),
                 {StreamName::Other, Name});
    if (OutOfOrder)
      Created.Barrier = G.Order.addEvent();
    G.Handles.deliver(C, Atom::of(Created), &Home);
  });
}

void StreamTable::createEvent(const ApiCall &C) {
  G.Devices.forEachPlace(C, [&](Device &Home) {
    Event &Created = addEvent();
    Created.Imported = C.Row.Kind == Resource::IpcEvent;
    G.Handles.deliver(C, Atom::of(Created), &Home);
  });
}

void StreamTable::recordOn(Stream &On, const Value &Handle) {
  P.split(Handle, [&](Atom A) {
    Event *Recorded = A.get<Event>();
    if (!Recorded)
      return;
    Recorded->Capture.replace(P.Current, On.Capture);
    Recorded->Tail.insert_range(On.Tail);
    G.Order.record(Recorded->Line, On.Line);
    // A stream that is not tracked may be any other, and the reverse.
    if (On.Home->Is == Device::Unknown)
      for (const Device &Other : G.Devices.all())
        G.Order.waitForDevice(Recorded->Line, Other.Legacy.Line);
    else
      G.Order.waitForDevice(Recorded->Line, G.Devices.Anywhere.Legacy.Line);
  });
}

void StreamTable::recordEvent(const ApiCall &C) {
  if (!C.find(Role::Context))
    return forEachStream(C, [&](Stream &On) {
      G.Graphs.capture(C, On, GraphNode(&GraphNode::Records, C[Role::Event]),
                       [] {});
      recordOn(On, C[Role::Event]);
    });
  P.split(C[Role::Event], [&](Atom Handle) {
    if (const Event *Recorded = Handle.get<Event>())
      G.Devices.forEachPlace(C, [&](Device &Place) {
        G.Order.record(Recorded->Line, Place.Legacy.Line);
        G.Order.waitForDevice(Recorded->Line, Place.Legacy.Line);
      });
  });
}

void StreamTable::waitOn(Stream &On, const Event &Awaited) {
  if (On.Home->Is == Device::Unknown)
    G.Order.synchronise(Awaited.Line);
  G.Order.wait(On.Line, Awaited.Line);
}

void StreamTable::waitEvent(const ApiCall &C) {
  if (C.find(Role::Context))
    return syncEvent(C);
  forEachStream(C, [&](Stream &On) {
    G.Order.enqueue(On.Line);
    G.Graphs.capture(C, On, GraphNode(&GraphNode::Awaits, C[Role::Event]),
                     [] {});
    forEachEvent(C, [&](Event &Awaited) {
      waitOn(On, Awaited);
      // Waiting for a captured event joins the capture.
      On.Tail.insert_range(Awaited.Tail);
      P.split(Awaited.Capture, [&](Atom Capture) {
        if (!Capture.constant())
          On.Capture.replace(P.Current, Capture);
      });
    });
  });
}

/// Visits a value and its members, but nothing that they point to.
static void forEachPart(Paths &P, const Value &Whole,
                        function_ref<void(Atom)> Visit) {
  P.split(Whole, [&](Atom A) {
    if (A.Is != Atom::Object)
      return Visit(A);
    const Cell &Object = *static_cast<const Cell *>(A.Target);
    for (const auto &[Key, Member] : Object.Members)
      if (Key != Atom::key(ir::SizeField))
        forEachPart(P, Atom{Atom::Object, 0, Member}, Visit);
    forEachPart(P, Object.Content, Visit);
  });
}

void StreamTable::waitForAll(const ApiCall &C) {
  forEachStream(C, [&](Stream &On) {
    for (const Argument &Given : drop_begin(C.Arguments))
      forEachPart(P, Given.Passed, [&](Atom A) {
        if (A.get<Event>() || A.Is == Atom::Symbol)
          awaitEvent(A, [&](Event &Awaited) { waitOn(On, Awaited); });
      });
  });
}

void StreamTable::findStream(const ApiCall &C) {
  Value Found = Atom::integer(0);
  for (const Atom::Kind Wanted : {Atom::Symbol, Stream::AtomKind})
    forEachPart(P, C[Role::Handle], [&](Atom A) {
      if (A.Is == Wanted)
        Found.replace(P.Current, A);
    });
  // The default streams are numbers.
  P.split(C[Role::Handle], [&](Atom A) {
    if (A == Atom::integer(LegacyStream) || A == Atom::integer(OwnStream))
      Found.replace(P.Current, A);
  });
  G.Handles.output(C, Found);
}

Guard StreamTable::finishes(const ApiCall &C) {
  if (const std::optional<unsigned> Asked = C.Row.position(Role::Property))
    if (const std::optional<int64_t> Property = C[Role::Property].constant();
        Property && itostr(*Property) != C.Row.Parameters[*Asked].Member)
      return Guard::never();
  // A test that gives a wait some time does not expect that to run out.
  return C.Row.has(Polls) && C[Role::Blocking].constant() == 0
             ? P.Current -
                   S.equal(C.Status, Atom::integer(C.Row.notReadyStatus()))
             : P.Current;
}

void StreamTable::noteSync(const Device *Place) {
  Syncs.push_back(Place);
  G.Order.synchroniseDevice(G.Devices.Anywhere.Legacy.Line);
}

void StreamTable::synchronise(Stream &On) {
  noteSync(nullptr);
  if (On.Home->Is == Device::Unknown)
    G.Assume.writesFinished(Reason::UntrackedHandle);
  G.Order.synchronise(On.Line);
}

void StreamTable::synchronise(Device &Place) {
  noteSync(&Place);
  for (const Device &Other : G.Devices.all())
    P.on(P.Current - G.Devices.differ(Place, Other),
         [&] { G.Order.synchroniseDevice(Other.Legacy.Line); });
}

void StreamTable::syncStream(const ApiCall &C) {
  P.on(finishes(C), [&] {
    if (C.Row.has(HasCommandLists))
      return G.Lists.synchronise(C);
    forEachStream(C, [&](Stream &Awaited) { synchronise(Awaited); });
  });
}

void StreamTable::syncEvent(const ApiCall &C) {
  P.on(finishes(C), [&] {
    noteSync(nullptr);
    if (C.Row.has(HasCommandLists))
      P.split(C[Role::Event], [&](Atom Handle) { G.Lists.await(Handle); });
    forEachEvent(C, [&](Event &Awaited) { G.Order.synchronise(Awaited.Line); });
  });
}

void StreamTable::syncDevice(const ApiCall &C) {
  if (C.Row.has(HasCommandLists))
    return G.Lists.synchronise(C);
  G.Devices.forEachPlace(C, [&](Device &Place) { synchronise(Place); });
}

void StreamTable::addCallback(const ApiCall &C) {
  for (const Argument &Given : C.Arguments)
    if (Given.Source->has(ir::Writable))
      M.walk(Given.Passed, [&](Atom A) {
        if (Cell *Shared = A.get<Cell>())
          M.scramble(Shared->region(), S.fresh());
      });
  if (!AfterCallbacks)
    AfterCallbacks = &addEvent();
  G.Queued.callBack(C);
  forEachStream(C, [&](Stream &On) {
    G.Order.enqueue(On.Line);
    G.Order.wait(AfterCallbacks->Line, On.Line);
  });
}

void StreamTable::awaitCallbacks() {
  if (AfterCallbacks)
    G.Assume.waitedFor(Reason::HostCallback, AfterCallbacks->Line);
}

void StreamTable::orderSomehow(const ApiCall &C) {
  G.Graphs.Edges.forget();
  forEachStream(C, [&](Stream &On) {
    for (const Device &Other : G.Devices.all())
      G.Order.waitForDevice(On.Line, Other.Legacy.Line);
  });
}

Stream *StreamTable::streamOf(Atom Handle) const {
  Stream *Known = Handle.get<Stream>();
  return Known ? Known : UnseenStreams.lookup(Handle);
}

void StreamTable::noteSources(Atom Answer, ArrayRef<Operand> Given) {
  for (const Operand &O : Given)
    for (const Alternative &A : O.Given)
      if (A.What.Is == Atom::Address || A.What.Is == Atom::Symbol)
        Answers[A.What].push_back(Answer);
}

SmallVector<const Stream *> StreamTable::streamsFrom(Atom Holder) const {
  SmallVector<const Stream *> Found;
  if (Holder.Is == Atom::Object)
    Holder.Is = Atom::Address;
  if (const auto Known = Answers.find(Holder);
      Known != Answers.end() && !UnseenStreams.empty())
    for (const Atom Answer : Known->second)
      if (const Stream *Used = UnseenStreams.lookup(Answer))
        Found.push_back(Used);
  return Found;
}

} // namespace gpu_tidy
