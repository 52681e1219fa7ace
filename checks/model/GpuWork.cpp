/// \file
/// Copies, memsets and kernels: what they touch, and what they race.

#include "model/Gpu.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace gpu_tidy {

static bool reads(const Access &A) { return A.How != Access::Write; }
static bool writes(const Access &A) { return A.How != Access::Read; }

void Gpu::addAccess(Work &Into, const Value &Pointer, Access::Mode How,
                    StringRef Name) {
  P.split(Pointer, [&](Atom A) {
    if (A.Is != Atom::Address && A.Is != Atom::Symbol)
      return;
    Cell &Start = M.pointee(A);
    Buffer &B = bufferOf(Start);
    const Cell *Part = &Start;
    while (Part != B.Storage && Part->Parent != B.Storage)
      Part = Part->Parent;
    const Atom Offset = Part == B.Storage ? Atom::integer(0) : Part->Key;
    Into.push_back({P.Current, &B, Offset, How, Name});
  });
}

/// Adds the source or the target of a copy or a memset.
void Gpu::addEnd(Work &Into, const ApiCall &C, Role Part) {
  const Access::Mode How = Part == Role::To ? Access::Write : Access::Read;
  if (C.find(Part))
    return P.split(C[Part], [&](Atom A) {
      addAccess(Into, A.Is == Atom::Object ? M.load(A, {"ptr"}) : A, How,
                C.nameOf(Part));
    });
  if (C[Role::Details].constant())
    return;
  const std::string End = Part == Role::To ? "dst" : "src";
  const Value Details = C[Role::Details];
  Work Candidates;
  for (const Value &Pointer :
       {M.load(Details, {End}), M.load(Details, {End + "Device"}),
        M.load(Details, {End + "Host"}), M.load(Details, {End + "Ptr", "ptr"})})
    P.split(Pointer, [&](Atom A) {
      if (A.Is == Atom::Address)
        addAccess(Candidates, A, How, "");
    });
  // A reused descriptor may hold several. Its memory type picks one, by
  // numbers that differ between versions.
  for (Access A : Candidates) {
    for (const Access &Other : Candidates)
      if (Other.Memory != A.Memory)
        A.When -= Other.When;
    Into.push_back(A);
  }
}

void Gpu::transfer(const ApiCall &C) {
  Work W;
  if (!C.find(Role::Size) || C[Role::Size].constant() != 0) {
    addEnd(W, C, Role::From);
    addEnd(W, C, Role::To);
  }
  const std::optional<Atom> Size =
      C.find(Role::Size) ? C[Role::Size].single() : std::nullopt;
  for (Access &A : W) {
    A.IsWhole = Size && Size == A.Memory->Size;
    A.HostMustWait = (C.Row.features() & CopiesAsynchronously) &&
                     !StringRef(C.Row.Name).contains("Memset") &&
                     A.Memory->Is != Buffer::OnDevice;
  }
  submit(C, W);
}

void Gpu::addKernelArgument(Work &Into, const Value &Kernel, size_t Position,
                            const Value &Pointer, StringRef Name) {
  Access::Mode How = Access::Unspecified;
  const std::optional<Atom> Only = Kernel.single();
  if (const Closure *Known = Only ? Only->get<Closure>() : nullptr)
    if (Position < Known->Code->Parameters.size())
      How = Known->Code->Parameters[Position].Written ? Access::Update
                                                      : Access::Read;
  const size_t First = Into.size();
  P.split(Pointer, [&](Atom A) {
    if (A.Is == Atom::Address)
      addAccess(Into, A, How, Name);
  });
  for (Access &A : drop_begin(Into, First)) {
    A.ByKernel = true;
    A.HostMustWait = How == Access::Update && A.Memory->Is == Buffer::Managed;
  }
}

void Gpu::launch(const Site &At, const Value &Kernel, const Value &StreamHandle,
                 ArrayRef<Argument> Arguments, bool PerThreadStream) {
  Work W;
  for (const auto &[I, Given] : enumerate(Arguments))
    addKernelArgument(W, Kernel, I, Given.Passed, Given.Source->Name);
  forEachStream(StreamHandle, PerThreadStream, [&](Stream &On) {
    capture(On, GraphNode(W), [&] { perform(At, On, W, Guard::always()); });
  });
}

void Gpu::setKernelArgument(const ApiCall &C) {
  P.split(C[Role::Kernel], [&](Atom Kernel) {
    Cell *&Table = KernelArguments[Kernel];
    if (!Table) {
      Table = &M.allocate(Atom::integer(0));
      Table->Born = Guard::always();
    }
    P.split(C[Role::Count], [&](Atom Position) {
      M.store(M.member(*Table, Position), C[Role::Handle]);
    });
  });
}

void Gpu::launchWithArray(const ApiCall &C) {
  const bool InDetails = !C.find(Role::Kernel);
  const Value Kernel =
      InDetails ? M.load(C[Role::Details], {"func"}) : C[Role::Kernel];
  const Value Array = InDetails ? M.load(C[Role::Details], {"kernelParams"})
                                : C[Role::Arguments];
  Work W;
  if (C.Row.From == Family::UnifiedRuntime) {
    const auto AddIfBuffer = [&](Atom A) {
      if (resourceOf(A))
        addKernelArgument(W, Kernel, 0, A, "");
    };
    M.walk(Array, AddIfBuffer);
    P.split(Kernel, [&](Atom A) {
      if (const Cell *Table = KernelArguments.lookup(A))
        M.walk(Atom::of(*Table), AddIfBuffer);
    });
  } else {
    P.split(Array, [&](Atom First) {
      Cell *Slots = First.get<Cell>();
      if (!Slots)
        return;
      for (const auto &[Key, Slot] : to_vector(Slots->region().Members))
        if (Key.Is == Atom::Int)
          addKernelArgument(W, Kernel, Key.Number, M.load(M.load(*Slot)), "");
    });
  }
  submit(C, W);
  if (C.find(Role::Event))
    recordEvent(C);
}

/// Forgets a buffer's data on all paths, as telling them apart is of no use.
void Gpu::overwrite(const Buffer &B) {
  if (B.Is != Buffer::OnDevice)
    P.on(Guard::always(), [&] { M.scramble(*B.Storage, S.fresh()); });
}

void Gpu::submit(const ApiCall &C, const Work &W) {
  if (C.find(Role::Graph) || C.find(Role::Node))
    return defineNode(C, GraphNode(W));
  forEachStream(C, [&](Stream &On) {
    capture(On, GraphNode(W), [&] { run(C, On, W); });
  });
}

/// The paths on which the call returns only once its work is done.
Guard Gpu::hostWaits(const ApiCall &C, const Work &W) {
  if (C.find(Role::Blocking))
    return ~Guard::when(C[Role::Blocking].constant() == 0);
  if (C.Row.has(Blocks) ||
      (C.Row.has(Synchronous) && C.Row.From == Family::Hip))
    return Guard::always();
  const auto Where = [&](bool (*Does)(const Access &), Buffer::Type First,
                         Buffer::Type Second) {
    Guard When;
    for (const Access &A : make_filter_range(W, Does))
      if (A.Memory->Is == First || A.Memory->Is == Second)
        When |= A.When;
    return When;
  };
  if (C.Row.has(Synchronous))
    return ~(Where(writes, Buffer::OnDevice, Buffer::OnDevice) &
             Where(reads, Buffer::OnDevice, Buffer::Pageable));
  // Even an asynchronous copy is done at once if both ends are on the host.
  return C.Row.Does == Effect::Transfer
             ? Where(writes, Buffer::Pageable, Buffer::Pinned) &
                   Where(reads, Buffer::Pageable, Buffer::Pinned)
             : Guard::never();
}

void Gpu::run(const ApiCall &C, Stream &Queue, const Work &W) {
  Stream &On = Queue.Barrier
                   ? streamAt(*Queue.Home,
                              Order.addStream(Queue.Home->Legacy.Line, false),
                              Queue.Name)
                   : Queue;
  const bool IsBarrier = StringRef(C.Row.Name).contains("EventsWait");
  if (Queue.Barrier)
    Order.wait(On.Line, IsBarrier ? Queue.Line : *Queue.Barrier);
  if (C.find(Role::Waits))
    forEachEvent(C, [&](Event &Before) { Order.wait(On.Line, Before.Line); });

  // A CUDA copy on the legacy stream serialises with those of both its ends.
  const bool Serialises = C.Row.Does == Effect::Transfer && any_of(W, reads) &&
                          C.Row.From <= Family::Runtime &&
                          &On == &On.Home->Legacy;
  // Pool memory names no context, so only a peer copy knows whose to take.
  const bool NamesEnds = StringRef(C.Row.Name).contains("Peer");
  const auto ForEachEnd = [&](auto Visit) {
    for (const Access &A : W)
      if (A.Memory->Home && ((Serialises && (NamesEnds || !A.Memory->From)) ||
                             C.Row.has(AwaitsSource)))
        P.on(P.Current & A.When, [&] { Visit(A.Memory->Home->Legacy.Line); });
  };
  ForEachEnd([&](Ordering::Timeline End) {
    Order.enqueue(End);
    if (Serialises)
      Order.wait(On.Line, End);
    else
      Order.waitForDevice(On.Line, End);
  });
  // An upload from pageable memory drains its stream before it is staged.
  for (const Access &A : W)
    if (C.Row.has(Synchronous) && A.Memory->Is == Buffer::Pageable && reads(A))
      P.on(P.Current & A.When, [&] {
        Order.enqueue(On.Line);
        synchronise(On);
      });

  perform(C.At, On, W, succeeds(C));

  ForEachEnd([&](Ordering::Timeline End) { Order.wait(End, On.Line); });
  if (Queue.Barrier) {
    Order.wait(Queue.Line, On.Line);
    if (IsBarrier)
      Order.wait(*Queue.Barrier, On.Line);
  }
  if (!C[Role::Signal].constant()) {
    Event &Done = Events.emplace_back();
    Done.Line = Order.addEvent();
    Order.record(Done.Line, On.Line);
    owe(C, Resource::Event, Atom::of(Done), On.Home, C.nameOf(Role::Signal));
    output(C, Atom::of(Done), Role::Signal);
  }
  P.on(P.Current & hostWaits(C, W), [&] { synchronise(On); });
}

void Gpu::perform(const Site &At, const Stream &On, const Work &W,
                  Guard Valid) {
  Order.enqueue(On.Line);
  for (const Access &A : W)
    P.on(P.Current & A.When & Valid, [&] {
      checkAccess(A, On, At);
      if (reads(A))
        checkRead(A, On, At);
    });
  for (const Access &A : make_filter_range(W, writes))
    P.on(P.Current & A.When, [&] {
      Buffer &B = *A.Memory;
      if (B.Is == Buffer::Migrating)
        B.Home = On.Home;
      overwrite(B);
      // A kernel has no use for memory that holds nothing yet, but to fill it.
      const bool Fills = A.How == Access::Unspecified &&
                         B.Is == Buffer::OnDevice && !B.FirstOffset;
      if (B.Home || A.HostMustWait)
        pend(B,
             {&At, &On, A.Offset, Fills ? Access::Update : A.How,
              A.HostMustWait, A.IsWhole},
             Valid);
    });
}

void Gpu::pend(Buffer &Target, const PendingWrite &Write, Guard Valid) {
  erase_if(Target.Writes,
           [&](Ordering::WriteId Id) { return !Order.pending(Id); });
  Target.Partitioned |=
      Target.FirstOffset.value_or(Write.Offset) != Write.Offset;
  Target.FirstOffset = Target.FirstOffset.value_or(Write.Offset);
  // Whatever follows this write follows its twins on the same stream too.
  for (const Ordering::WriteId Id : Target.Writes) {
    const PendingWrite &Earlier = Writes[Id];
    if (Earlier.On == Write.On && Earlier.Offset == Write.Offset &&
        Earlier.How == Write.How && Earlier.IsWhole == Write.IsWhole &&
        Earlier.HostMustWait == Write.HostMustWait)
      Order.finish(Id);
  }
  Target.Writes.push_back(Order.write(Write.On->Line, Valid));
  Writes.push_back(Write);
}

// Extents are not tracked: a write covers the rest of the buffer, unless the
// buffer is written in parts.
bool Gpu::overlaps(const Buffer &B, const PendingWrite &W, Atom Offset) {
  const bool IsAtOrAfter =
      W.Offset == Atom::integer(0) ||
      (W.Offset.Target == Offset.Target && W.Offset.Number <= Offset.Number);
  return W.IsWhole || W.Offset == Offset || (!B.Partitioned && IsAtOrAfter);
}

bool Gpu::overlaps(const PendingWrite &W, const Access &Read) {
  const Buffer &B = *Read.Memory;
  const bool RunsIntoWrite =
      Read.Offset == Atom::integer(0) && !B.Partitioned && W.Offset.constant();
  return Read.IsWhole || RunsIntoWrite || overlaps(B, W, Read.Offset);
}

void Gpu::checkRead(const Access &A, const Stream &On, const Site &At) {
  const Buffer &B = *A.Memory;
  if (!B.Home)
    return;
  const Guard Remote = P.Current & differ(*On.Home, *B.Home);
  for (const Ordering::WriteId Id : reverse(B.Writes)) {
    const PendingWrite &Write = Writes[Id];
    // Two kernels that share a buffer may both only read it.
    const bool MayNotWrite = Write.How == Access::Unspecified && A.ByKernel;
    if (!Remote || MayNotWrite || Write.On->Home->Is != On.Home->Is ||
        !overlaps(Write, A))
      continue;
    suspect(Remote & Order.unordered(Id, On.Line), At, *Write.At,
            {Hazard::PeerRead, nullptr, nullptr, nullptr, A.Name.str(),
             B.Home->Name, On.Home->Name, Write.On->Home->Name,
             Write.On->Name});
  }
}

void Gpu::share(const Site &At, const Value &Shared) {
  if (!OtherProcess) {
    OtherProcess = &addDevice(Device::Known, "another process");
    OtherProcess->Physical = &Anywhere;
  }
  const size_t First = Suspects.size();
  M.walk(Shared, [&](Atom A) {
    if (A.Is == Atom::Event)
      EventShared |= P.Current;
    Work Reads;
    if (resourceOf(A))
      addAccess(Reads, A, Access::Read, "");
    for (const Access &Read : Reads)
      checkRead(Read, OtherProcess->Legacy, At);
  });
  append_range(HandOffs, seq(First, Suspects.size()));
  // With an event, whenever it is sent, the other side can wait for itself.
  for (const size_t I : HandOffs)
    Suspects[I].When -= EventShared;
}

void Gpu::hostRead(Cell &From, function_ref<const Site &()> At, bool Polling) {
  static const Atom Size = Atom::key(ir::SizeField);
  const Cell *Part = &From, *Whole = &From;
  while (!Whole->Gpu && Whole->Parent)
    Whole = (Part = Whole)->Parent;
  if (!Whole->Gpu || From.Key == Size)
    return;
  const Buffer &B = *Whole->Gpu;
  if (Polling && B.Is != Buffer::Pageable)
    return Order.finishAll();
  for (const Ordering::WriteId Id : reverse(B.Writes)) {
    const PendingWrite &Write = Writes[Id];
    const Guard Early = P.Current & Order.pending(Id);
    if (!Early || !Write.HostMustWait ||
        (Part != Whole && !overlaps(B, Write, Part->Key)))
      continue;
    const Site &Read = At();
    suspect(Early, Read, *Write.At,
            {Hazard::HostRead, nullptr, nullptr, nullptr, Read.At->Name.str(),
             "", "", Write.On->Home->Name, Write.On->Name});
    // One missing sync is one mistake, however many reads follow it.
    Order.finish(Id);
  }
}

} // namespace gpu_tidy
