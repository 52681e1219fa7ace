#include "analysis/gpu/Gpu.h"

using namespace llvm;

namespace gpu_tidy {

void WorkQueue::addAccess(Work &Into, const Value &Pointer, Access::Mode How,
                          StringRef Name) {
  P.split(Pointer, [&](Atom A) {
    if (A.Is != Atom::Address && A.Is != Atom::Symbol)
      return;
    Cell &Start = M.pointee(A);
    Buffer &B = G.Buffers.bufferOf(Start);
    const Cell *Part = &Start;
    while (Part != B.Storage && Part->Parent != B.Storage)
      Part = Part->Parent;
    const Atom Offset = Part == B.Storage ? Atom::integer(0) : Part->Key;
    B.IsUsedInParts |= Offset != Atom::integer(0);
    Into.push_back({P.Current, &B, Offset, How, Name});
    Into.back().IsWhole =
        B.IsArray && How != Access::Unspecified && Offset == Atom::integer(0);
  });
}

/// Whether its only number is its size.
static bool isOneRow(const Api &Row) {
  return count_if(Row.Parameters, [](const ApiParameter &P) {
           return P.Type == "size_t";
         }) == 1;
}

/// Known for a copy of one row, whose size is in bytes.
static Extent extentOf(const ApiCall &C, Role End) {
  const int64_t Width = C.find(End)->Source->Int,
                Bytes = C[Role::Size].constant().value_or(0);
  if (Width == 0 || Bytes <= 0 || !isOneRow(C.Row) || C.Row.has(Fills))
    return {};
  return {divideCeilSigned(Bytes, Width), Width};
}

static bool isWholeImage(const ApiCall &C, Role End) {
  const Role Region = End == Role::To ? Role::ToRegion : Role::FromRegion;
  return C.Row.has(TakesImages) && C[Region].constant() == 0 &&
         any_of(C.Row.Parameters, [End](const ApiParameter &P) {
           return P.Part == End && !P.Type.ends_with('*');
         });
}

/// Adds the source or the target of a copy or a memset.
void WorkQueue::addEnd(Work &Into, const ApiCall &C, Role Part) {
  const Access::Mode How = Part == Role::To ? Access::Write : Access::Read;
  if (C.Row.has(Batched))
    return P.split(C[Part], [&](Atom First) {
      const int64_t Count = std::min<int64_t>(
          C[Role::Count].constant().value_or(1), limits::CountedIterations);
      for (int64_t I = 0; I < Count && !First.constant(); ++I)
        addAccess(Into, M.load(M.advance(M.pointee(First), Atom::integer(I))),
                  How, "");
    });
  if (C.find(Part)) {
    const size_t First = Into.size();
    P.split(C[Part], [&](Atom A) {
      addAccess(Into, A.Is == Atom::Object ? M.load(A, {"ptr"}) : A, How,
                C.nameOf(Part));
    });
    for (Access &A : drop_begin(Into, First)) {
      A.Covers = extentOf(C, Part);
      A.IsWhole |= isWholeImage(C, Part);
    }
    return;
  }
  if (C[Role::Details].constant() || C.find(Role::To))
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

void WorkQueue::transfer(const ApiCall &C) {
  Work W;
  if (!C.find(Role::Size) || C[Role::Size].constant() != 0) {
    addEnd(W, C, Role::From);
    addEnd(W, C, Role::To);
  }
  const std::optional<Atom> Size =
      C.find(Role::Size) ? C[Role::Size].single() : std::nullopt;
  for (Access &A : W) {
    A.IsWhole |= Size && Size == A.Memory->Size;
    A.Picks.IsUntracked = !C.find(Role::Size) || !isOneRow(C.Row);
    A.HostMustWait =
        ((C.Row.features() & CopiesAsynchronously) &&
         A.Memory->Is != Buffer::OnDevice) ||
        ((C.Row.features() & CopiesToPinned) && A.Memory->isShared());
    A.IsStaged = C.Row.has(NamesEnds) && C.Row.has(SerialisesEnds);
  }
  submit(C, W);
}

void WorkQueue::addKernelArgument(Work &Into, const Value &Kernel,
                                  size_t Position, const Value &Pointer,
                                  const ir::Node *Source, Selection &Picks) {
  Access::Mode How = Access::Unspecified;
  const std::optional<Atom> Only = Kernel.single();
  const Closure *Known = Only ? Only->get<Closure>() : nullptr;
  if (Known && Position < Known->Code->Parameters.size())
    How = Known->Code->Parameters[Position].Written ? Access::Update
                                                    : Access::Read;
  const size_t First = Into.size();
  P.split(Pointer, [&](Atom A) {
    if (A.Is == Atom::Address || (Source && Source->Int != 0 && !isLost(A)))
      addAccess(Into, A, How, Source ? Source->Name : "");
    else if (!A.isHandle())
      Picks.Numbers.push_back(A.Is == Atom::Object ? S.fresh() : A);
  });
  for (Access &A : drop_begin(Into, First)) {
    A.ByKernel = true;
    A.IsAtomic = Known && Known->Code->UsesAtomics;
    A.OrdersItself = Known && Known->Code->OrdersItself;
    A.HostMustWait = How != Access::Read && A.Memory->isShared();
  }
  // A kernel has no use for a graph but to launch it.
  P.split(Pointer, [&](Atom A) {
    if (const Graph *Launched = A.get<Graph>())
      for (const GraphNode &Node : Launched->Nodes)
        for (const Access &Inner : Node.Does)
          Into.emplace_back(Inner).When &= P.Current & Node.Present;
  });
}

void WorkQueue::launch(const ApiCall &C) {
  assert(C.Arguments.size() >= 2 && "a launch has a kernel and a stream");
  Work W;
  Selection Picks;
  for (const auto &[I, Given] : enumerate(C.Arguments.drop_front(2)))
    addKernelArgument(W, C.Arguments[0].Passed, I, Given.Passed, Given.Source,
                      Picks);
  for (Access &A : W)
    A.Picks = Picks;
  G.Streams.forEachStream(
      C.Arguments[1].Passed, C.PerThreadStream, [&](Stream &On) {
        G.Graphs.capture(C, On, GraphNode(W),
                         [&] { perform(C, On, W, Guard::always()); });
      });
}

/// A library that is given two pointers into one array is given a range.
static bool endsRangeFrom(const Cell &End, const Cell &Begin) {
  return End.isElement() && End.Parent == Begin.Parent && &End != &Begin &&
         (Begin.Key == Atom::integer(0) ||
          (Begin.Key.Target == End.Key.Target &&
           Begin.Key.Number < End.Key.Number));
}

void WorkQueue::enqueue(const ApiCall &C) {
  const Access::Mode How = C.Row.position(Role::From) ? Access::Read
                           : C.Row.position(Role::To) ? Access::Write
                                                      : Access::Unspecified;
  SmallVector<Alternative> Pointers;
  for (const Argument &Given : drop_begin(C.Arguments)) {
    P.split(Given.Passed, [&](Atom Whole) {
      const size_t First = Pointers.size();
      M.walk(Whole, [&](Atom A) {
        if (A.Is == Atom::Address && resourceOf(A))
          Pointers.push_back({P.Current, A});
      });
      // The host's own memory is known only by the pointer to it.
      if (Pointers.size() == First && Whole.Is == Atom::Address &&
          !M.pointee(Whole).Class)
        Pointers.push_back({P.Current, Whole});
    });
  }
  Work W;
  for (const auto &[When, Pointer] : Pointers) {
    Guard Starts = When;
    for (const Alternative &Other : Pointers)
      if (endsRangeFrom(M.pointee(Pointer), M.pointee(Other.What)))
        Starts -= Other.When;
    P.on(Starts, [&] { addAccess(W, Pointer, How, ""); });
  }
  for (Access &A : W) {
    A.ByKernel = !C.Row.has(Blocks);
    A.Picks.IsUntracked = A.Memory->IsArray && How == Access::Unspecified;
    A.HostMustWait =
        How != Access::Read &&
        (A.Memory->isShared() ||
         (How == Access::Write && A.Memory->Is == Buffer::Pageable));
  }
  submit(C, W);
}

void WorkQueue::setKernelArgument(const ApiCall &C) {
  P.split(C[Role::Kernel], [&](Atom Kernel) {
    Cell *&Table = KernelArguments[Kernel];
    if (!Table) {
      Table = &M.allocate(Atom::integer(0));
      Table->Born = Guard::always();
    }
    P.split(C[Role::Count], [&](Atom Position) {
      M.store(M.member(*Table, Position), C.find(Role::Details)
                                              ? M.load(C[Role::Details])
                                              : C[Role::Handle]);
    });
  });
}

void WorkQueue::launchWithArray(const ApiCall &C) {
  const bool InDetails = !C.find(Role::Kernel);
  const Value Kernel =
      InDetails ? M.load(C[Role::Details], {"func"}) : C[Role::Kernel];
  const Value Array = InDetails ? M.load(C[Role::Details], {"kernelParams"})
                                : C[Role::Arguments];
  Work W;
  Selection Picks{{}, C.Row.has(BindsArguments)};
  if (C.Row.has(BindsArguments)) {
    const auto AddIfBuffer = [&](Atom A) {
      if (resourceOf(A))
        addKernelArgument(W, Kernel, 0, A, nullptr, Picks);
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
          addKernelArgument(W, Kernel, Key.Number, M.load(M.load(*Slot)),
                            nullptr, Picks);
    });
  }
  for (Access &A : W)
    A.Picks = Picks;
  submit(C, W);
  if (C.find(Role::Event))
    G.Streams.recordEvent(C);
}

/// A callback is like a kernel that is given the containers that it captures.
void WorkQueue::callBack(const ApiCall &C) {
  Work W;
  const auto AddIfContainer = [&](Atom A) {
    Cell *Captured = A.get<Cell>();
    if (!Captured || !Captured->Members.contains(Atom::key(ir::SizeField)))
      return;
    addAccess(W, A, Access::Unspecified, "");
    W.back().HostMustWait = true;
    W.back().Memory->Is = Buffer::Unknown;
  };
  P.split(C[Role::Kernel], [&](Atom Function) {
    if (const Closure *Callback = Function.get<Closure>())
      for (const Value &Variable : make_second_range(Callback->Captures))
        P.split(M.load(Variable), AddIfContainer);
  });
  const size_t First = W.size();
  if (const Value &UserData = C.Arguments[2].Passed;
      UserData.single().value_or(Atom()).Is == Atom::Address)
    addAccess(W, UserData, Access::Unspecified, C.Arguments[2].Source->Name);
  for (Access &A : drop_begin(W, First))
    A.IsPresumed = A.Picks.IsUntracked = true;
  if (!W.empty())
    submit(C, W);
}

void WorkQueue::free(const ApiCall &C) {
  Work W;
  addAccess(W, C[Role::Handle], Access::Write, C.nameOf(Role::Handle));
  for (Access &A : W)
    A.IsFree = A.IsWhole = true;
  submit(C, W);
}

void WorkQueue::noteHostWrite(Cell &To, const ir::Node &By) {
  const Cell *Whole = &To;
  while (!Whole->Note && Whole->Parent)
    Whole = Whole->Parent;
  const Buffer *Written = Buffer::in(*Whole);
  if (!Written || !Written->isShared() || Written->Uses.empty() ||
      To.Key == Atom::key(ir::SizeField))
    return;
  Work W;
  const SaveAndRestore OnlyWorkHasParts(Buffer::in(*Whole)->IsUsedInParts);
  addAccess(W, Atom::of(To), Access::Write, "");
  G.emit(&Observer::writtenByHost, W.front(), G.Run.Stack.here(By));
}

void WorkQueue::submit(const ApiCall &C, const Work &W) {
  if (C.Row.has(HasCommandLists))
    return G.Lists.append(C, W);
  if (C.find(Role::Graph) || C.find(Role::Node))
    return G.Graphs.defineNode(C, GraphNode(W));
  G.Streams.forEachStream(C, [&](Stream &On) {
    G.Graphs.capture(C, On, GraphNode(W), [&] { run(C, On, W); });
  });
}

static Guard staysOnOneDevice(const Work &W) {
  Guard When;
  for (const Access &From : W)
    for (const Access &To : W)
      if (From.reads() && To.writes() && From.Memory->Is == Buffer::OnDevice &&
          From.Memory->Home && From.Memory->Home == To.Memory->Home &&
          From.Memory->Home->Is == Device::Known)
        When |= From.When & To.When;
  return When;
}

/// The paths on which the call returns only once its work is done.
static Guard hostWaits(const ApiCall &C, const Work &W) {
  if (C.find(Role::Blocking))
    return ~Guard::when(C[Role::Blocking].constant() == 0);
  if (C.Row.has(Blocks))
    return Guard::always();
  const auto Where = [&](bool (Access::*Does)() const, Buffer::Type First,
                         Buffer::Type Second) {
    Guard When;
    for (const Access &A : W)
      if ((A.*Does)() && (A.Memory->Is == First || A.Memory->Is == Second))
        When |= A.When;
    return When;
  };
  if (C.Row.has(Synchronous) && C.Row.has(SynchronousBlocks))
    return ~staysOnOneDevice(W);
  // A memset that is not named Async.
  if (C.Row.has(Fills) && !C.find(Role::Stream))
    return Where(&Access::writes, Buffer::Pinned,
                 C.Row.has(BlocksOnPageable) ? Buffer::Managed
                                             : Buffer::Pinned);
  if (C.Row.has(BlocksOnPageable) && C.Row.Does == Effect::Transfer)
    if (const Guard Staged =
            Where(&Access::writes, Buffer::Pageable, Buffer::Pageable))
      return Staged;
  if (C.Row.has(Synchronous))
    return ~(Where(&Access::writes, Buffer::OnDevice, Buffer::OnDevice) &
             Where(&Access::reads, Buffer::OnDevice, Buffer::Pageable));
  // Even an asynchronous copy is done at once if both ends are on the host.
  return C.Row.Does == Effect::Transfer
             ? Where(&Access::writes, Buffer::Pageable, Buffer::Pinned) &
                   Where(&Access::reads, Buffer::Pageable, Buffer::Pinned)
             : Guard::never();
}

/// The driver writes so little pageable memory to the device before it returns.
static bool isSmallUpload(const ApiCall &C, const Work &W) {
  constexpr int64_t MostBytes = 4 << 10;
  return C.Row.has(Synchronous) &&
         C[Role::Size].constant().value_or(MostBytes + 1) <= MostBytes &&
         any_of(W, [](const Access &A) {
           return A.reads() && A.Memory->Is == Buffer::Pageable;
         });
}

void WorkQueue::run(const ApiCall &C, Stream &Queue, const Work &W) {
  Stream &On =
      Queue.Barrier
          ? G.Streams.streamAt(
                *Queue.Home, G.Order.addStream(Queue.Home->Legacy.Line, false),
                Queue.Name)
          : Queue;
  const bool IsBarrier = C.Row.has(Barrier);
  if (Queue.Barrier)
    G.Order.wait(On.Line, IsBarrier ? Queue.Line : *Queue.Barrier);
  if (C.find(Role::Waits))
    G.Streams.forEachEvent(
        C, [&](Event &Before) { G.Order.wait(On.Line, Before.Line); });

  const bool Serialises = C.Row.Does == Effect::Transfer &&
                          any_of(W, std::mem_fn(&Access::reads)) &&
                          C.Row.has(SerialisesEnds) && &On == &On.Home->Legacy;
  // Pool memory names no context, so only a peer copy knows whose to take.
  const auto IsAwaited = [&](const Buffer &End) {
    return (Serialises && (C.Row.has(NamesEnds) || !End.From)) ||
           C.Row.has(AwaitsSource);
  };
  const auto ForEachEnd = [&](auto Visit) {
    for (const Access &A : W)
      if (A.Memory->Home && IsAwaited(*A.Memory))
        P.on(P.Current & A.When, [&] { Visit(A.Memory->Home->Legacy.Line); });
  };
  ForEachEnd([&](Ordering::Timeline End) {
    G.Order.enqueue(End);
    if (Serialises)
      G.Order.wait(On.Line, End);
    else
      G.Order.waitForDevice(On.Line, End);
  });
  // An upload from pageable memory drains its stream before it is staged.
  for (const Access &A : W)
    if (C.Row.has(Synchronous) && A.Memory->Is == Buffer::Pageable && A.reads())
      P.on(P.Current & A.When, [&] {
        G.Order.enqueue(On.Line);
        G.Streams.synchronise(On);
      });

  const Ordering::UseId First = G.Order.useCount();
  perform(C, On, W, C.succeeds(S));
  for (Ordering::UseId Id = First; Id != G.Order.useCount(); ++Id)
    if (isSmallUpload(C, W))
      G.Order.land(Id);

  ForEachEnd([&](Ordering::Timeline End) { G.Order.wait(End, On.Line); });
  if (Queue.Barrier) {
    G.Order.wait(Queue.Line, On.Line);
    if (IsBarrier)
      G.Order.wait(*Queue.Barrier, On.Line);
  }
  if (!C[Role::Signal].constant()) {
    const Event &Done = G.Streams.addEvent();
    G.Order.record(Done.Line, On.Line);
    G.Handles.owe(C, Resource::Event, Atom::of(Done), On.Home,
                  C.nameOf(Role::Signal));
    G.Handles.output(C, Atom::of(Done), Role::Signal);
  }
  P.on(P.Current & hostWaits(C, W), [&] { G.Streams.synchronise(On); });
}

void WorkQueue::perform(const ApiCall &C, const Stream &On, const Work &W,
                        Guard Valid) {
  G.Order.enqueue(On.Line);
  G.Children.noteUse(!W.empty());
  for (const Access &A : W)
    P.on(P.Current & A.When & Valid,
         [&] { G.emit(&Observer::accessed, A, On, C.At); });
  const Argument *Named = C.Row.Does == Effect::LaunchDirectly
                              ? &C.Arguments[1]
                              : C.find(Role::Stream);
  for (const Access &A : W) {
    PendingUse Use{A, &C.At, &On};
    Use.ByLibrary = G.Run.Stack.Top->Code->IsModel;
    Use.IsAllocation = C.Row.Does == Effect::Allocate;
    Use.StreamArgument = Named ? Named->Source : nullptr;
    P.on(P.Current & A.When, [&] { perform(Use, Valid); });
  }
}

void WorkQueue::perform(PendingUse Use, Guard Valid) {
  Buffer &B = *Use.Memory;
  if (Use.writes() && !Use.IsPresumed && !Use.IsFree) {
    if (B.Is == Buffer::Migrating)
      B.Home = Use.On->Home;
    G.Buffers.overwrite(B);
  }
  // A kernel has no use for memory that holds nothing yet, but to fill it.
  if (Use.How == Access::Unspecified && B.Is == Buffer::OnDevice &&
      !B.FirstOffset)
    Use.How = Access::Update;
  // The driver copies what it reads of pageable memory before it returns.
  const bool IsStaged = B.Is == Buffer::Pageable && !Use.writes() &&
                        !Use.ByKernel && !Use.IsDirect;
  if (!Use.OrdersItself && !IsStaged)
    pend(Use, Valid);
}

static bool areTwins(const PendingUse &A, const PendingUse &B) {
  const auto Shape = [](const PendingUse &U) {
    return std::tie(U.On, U.Offset, U.How, U.IsWhole, U.Covers, U.HostMustWait,
                    U.IsPresumed, U.IsFree, U.IsAllocation);
  };
  return Shape(A) == Shape(B);
}

void WorkQueue::pend(const PendingUse &Use, Guard Valid) {
  Buffer &Target = *Use.Memory;
  const auto IsOver = [&](Ordering::UseId Id) { return G.Order.isOver(Id); };
  erase_if(Target.Uses, IsOver);
  erase_if(Target.Writes, IsOver);
  // Whatever follows this use follows its twins on the same stream too.
  for (const Ordering::UseId Id : Target.Uses)
    if (areTwins(Uses[Id], Use))
      G.Order.finish(Id);
  assert(Uses.size() == G.Order.useCount() && "each use is described");
  Target.Uses.push_back(G.Order.use(Use.On->Line, Valid));
  Uses.push_back(Use);
  if (!Use.writes() || Use.IsPresumed || Use.IsFree ||
      !(Target.Home || Use.HostMustWait))
    return;
  Target.Partitioned |= Target.FirstOffset.value_or(Use.Offset) != Use.Offset;
  Target.FirstOffset = Target.FirstOffset.value_or(Use.Offset);
  Target.Writes.push_back(Target.Uses.back());
}

void WorkQueue::finishImports() {
  for (const Ordering::UseId Id : G.Order.unfinished())
    if (Uses[Id].IsImport)
      G.Order.finish(Id);
}

void WorkQueue::share(const ApiCall &C) {
  G.Children.noteUse(true);
  if (!OtherProcess) {
    OtherProcess =
        &G.Devices.addDevice(Device::Known, {PlaceName::OtherProcess});
    OtherProcess->Physical = &G.Devices.Anywhere;
  }
  M.walk(C.Arguments.front().Passed, [&](Atom A) {
    if (A.get<Event>())
      G.emit(&Observer::sharedEvent);
    Work Reads;
    if (resourceOf(A))
      addAccess(Reads, A, Access::Read, "");
    // Such a library hands an array over behind its current stream's work.
    for (const Access &Read : Reads)
      if (Read.Memory->CurrentStream)
        presumeOnCurrentStream(Read, C.At);
      else
        G.emit(&Observer::sharedMemory, Read, OtherProcess->Legacy, C.At);
  });
}

} // namespace gpu_tidy
