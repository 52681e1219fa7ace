#include "analysis/gpu/Gpu.h"

using namespace llvm;

namespace gpu_tidy {

static constexpr int64_t SynchronousMode = 1, AsynchronousMode = 2;

CommandLists::List &CommandLists::addList(bool IsQueue, StringRef Name) {
  if (!Place)
    Place = &G.Devices.addDevice(Device::Anonymous, {});
  List &Created = Lists.emplace_back();
  Created.IsQueue = IsQueue;
  Created.On = &G.Streams.streamAt(
      *Place, G.Order.addStream(Place->Legacy.Line, /*Blocking=*/false),
      {StreamName::Other, Name});
  // What unseen code adds to a regular list does not run yet either.
  if (!IsQueue)
    Created.On->Capture = G.Handles.newToken();
  ByHandle[Atom::of(*Created.On)] = &Created;
  return Created;
}

/// Null if it may be any of the others.
CommandLists::List *CommandLists::listOf(Atom Handle) {
  if (List *Known = ByHandle.lookup(Handle))
    return Known;
  const Symbol *Unknown = Handle.get<Symbol>();
  if (!InputsAreImmediate || !Unknown || Unknown->From != Symbol::Input)
    return nullptr;
  List &Given = addList(/*IsQueue=*/true, "");
  ByHandle[Handle] = &Given;
  return &Given;
}

void CommandLists::createQueue(const ApiCall &C) {
  List &Created = addList(/*IsQueue=*/true, C.nameOf(Role::Out));
  Created.Mode = M.load(C[Role::Details], {"mode"});
  G.Handles.deliver(C, Atom::of(*Created.On), nullptr);
}

void CommandLists::createList(const ApiCall &C) {
  List &Created = addList(/*IsQueue=*/false, C.nameOf(Role::Out));
  if (C.find(Role::Handle))
    Created.IsUntracked = P.Current;
  G.Handles.deliver(C, Atom::of(*Created.On), nullptr);
}

// It only tells a regular list from an immediate one, in Reach.
void CommandLists::closeList(const ApiCall &) {}

void CommandLists::resetList(const ApiCall &C) {
  const auto Empty = [&](List &Reset) {
    if (Reset.IsQueue)
      return;
    Reset.IsUntracked -= P.Current;
    for (Command &Each : Reset.Commands)
      Each.When -= P.Current;
    std::erase_if(Reset.Commands, [](const Command &X) { return !X.When; });
  };
  P.split(C[Role::Stream], [&](Atom Handle) {
    if (List *Known = listOf(Handle))
      Empty(*Known);
    else if (isLost(Handle))
      for (List &Each : Lists)
        Each.IsUntracked |= P.Current;
  });
}

void CommandLists::createSignal(const ApiCall &C) {
  Event &Created = G.Streams.addEvent();
  Created.Unsignalled = Guard::always();
  const Ledger::Id Owed = G.Debts.size();
  G.Handles.deliver(C, Atom::of(Created), nullptr);
  if (Owed != G.Debts.size())
    G.Debts[Owed].Subject =
        C[Role::Pool].on(P.Current).single().value_or(Atom());
}

void CommandLists::signal(const Value &Handle, const Stream *After) {
  P.split(Handle, [&](Atom A) {
    Event *Known = A.get<Event>();
    if (Known)
      Known->Unsignalled -= P.Current;
    if (Known && After)
      G.Order.record(Known->Line, After->Line);
    // Any wait may be for this event.
    else if (After && !A.constant())
      G.Assume.waitedFor(Reason::UntrackedHandle, After->Line);
  });
}

void CommandLists::clear(const Value &Handle) {
  P.split(Handle, [&](Atom A) {
    if (Event *Known = A.get<Event>())
      Known->Unsignalled |= P.Current;
    else if (isLost(A))
      for (Event &Any : G.Streams.events())
        Any.Unsignalled |= P.Current;
  });
}

void CommandLists::setSignal(const ApiCall &C) {
  signal(C[Role::Event], nullptr);
  advance();
}

void CommandLists::clearSignal(const ApiCall &C) {
  if (!C.find(Role::Stream))
    return clear(C[Role::Event]);
  submit(C, {{.When = P.Current, .Clears = C[Role::Event]}});
}

/// An array whose length is not known has one element, which is lost.
void CommandLists::forEachElement(const Value &Array, const Value &Count,
                                  function_ref<void(Atom)> Visit) {
  P.split(Array, [&](Atom First) {
    if (First.constant())
      return;
    P.split(Count, [&](Atom Length) {
      const std::optional<int64_t> Known = Length.constant();
      if (!Known || std::cmp_greater(*Known, limits::CountedIterations))
        return Visit(S.lost());
      for (int64_t I = 0; I < *Known; ++I)
        P.split(M.load(M.advance(M.pointee(First), Atom::integer(I))), Visit);
    });
  });
}

CommandLists::Command CommandLists::waitsOf(const ApiCall &C) {
  Command Waiting{P.Current};
  forEachElement(C[Role::Waits], C[Role::Count], [&](Atom Awaited) {
    if (!Awaited.constant())
      Waiting.Awaits.push_back({P.Current, Awaited});
  });
  return Waiting;
}

/// It may wait for anything, so nothing behind it is known to have started.
CommandLists::Command CommandLists::unknownCommand() {
  return {.When = P.Current, .Awaits = {{P.Current, S.lost()}}};
}

void CommandLists::append(const ApiCall &C, const Work &W) {
  Command Added = waitsOf(C);
  Added.Signals = C[Role::Signal];
  Added.Does = W;
  for (Access &A : Added.Does)
    A.IsDirect = true;
  submit(C, {Added});
}

void CommandLists::executeLists(const ApiCall &C) {
  Commands Added{waitsOf(C)};
  forEachElement(C[Role::Lists], C[Role::Size], [&](Atom Handle) {
    const List *Executed = listOf(Handle);
    const bool IsRegular = Executed && !Executed->IsQueue;
    P.on(IsRegular ? P.Current & Executed->IsUntracked : P.Current, [&] {
      G.Assume.writesFinished(Reason::UntrackedHandle);
      Added.push_back(unknownCommand());
    });
    if (IsRegular)
      for (const Command &Each : Executed->Commands)
        Added.emplace_back(Each).When &= P.Current;
  });
  Added.push_back({.When = P.Current, .Signals = C[Role::Signal]});
  submit(C, Added);
}

/// The commands go to a list that may be any other, and may run at any time.
void CommandLists::forgive(const Commands &Added) {
  for (const Command &Each : Added) {
    P.on(P.Current & Each.When, [&] {
      if (!Each.Awaits.empty())
        G.Assume.writesFinished(Reason::UntrackedHandle);
      clear(Each.Signals);
      clear(Each.Clears);
    });
  }
}

/// A mode that is not known is taken to give the most order, unless the test
/// tells modes apart, and so runs in several.
Guard CommandLists::isSynchronous(const List &Queue) {
  Guard When;
  P.split(Queue.Mode, [&](Atom Mode) {
    if (const Symbol *Unknown = Mode.get<Symbol>();
        Unknown && Unknown->IsCompared && !isLost(Mode))
      When |= P.Current - S.equal(Mode, Atom::integer(AsynchronousMode));
    else if (Mode.constant().value_or(SynchronousMode) == SynchronousMode)
      When |= P.Current;
  });
  return When;
}

void CommandLists::submit(const ApiCall &C, const Commands &Added) {
  // Whenever the work runs, the host no longer knows what it left there.
  for (const Command &Each : Added)
    for (const Access &A : Each.Does)
      if (A.writes())
        G.Buffers.overwrite(*A.Memory);
  const Submission &By = Submissions.emplace_back(
      Submission{C.Row, C.At, to_vector_of<Argument, 8>(C.Arguments)});
  P.split(C[Role::Stream], [&](Atom Handle) {
    List *To = listOf(Handle);
    if (!To || (To->IsQueue && To->On->Capture.on(P.Current).constant() != 0))
      return forgive(Added);
    for (const Command &Each : Added) {
      Command &Kept = To->Commands.emplace_back(Each);
      Kept.When &= P.Current;
      Kept.By = &By;
      for (Access &A : Kept.Does)
        A.When &= C.succeeds(S);
    }
    if (!To->IsQueue)
      return;
    advance();
    P.on(isSynchronous(*To), [&] { synchronise(*To); });
  });
}

void CommandLists::run(const List &Queue, const Command &Next) {
  for (const Alternative &A : Next.Awaits)
    if (const Event *Awaited = A.What.get<Event>())
      P.on(P.Current & A.When,
           [&] { G.Order.wait(Queue.On->Line, Awaited->Line); });
  if (!Next.Does.empty())
    G.Queued.perform({Next.By->Row, Next.By->At, Next.By->Arguments,
                      Atom::integer(0), false},
                     *Queue.On, Next.Does, Guard::always());
  signal(Next.Signals, Queue.On);
  clear(Next.Clears);
}

/// Runs what is not held back, and says whether there was any.
bool CommandLists::advance(List &Queue) {
  bool HasRun = false;
  Guard Free = P.Current;
  for (Command &Next : Queue.Commands) {
    for (const Alternative &A : Next.Awaits) {
      const Event *Awaited = A.What.get<Event>();
      Free -= Next.When & A.When &
              (Awaited ? Awaited->Unsignalled : Guard::always());
    }
    if (!Free)
      break;
    P.on(Free & Next.When, [&] {
      run(Queue, Next);
      HasRun = true;
    });
    Next.When -= Free;
  }
  std::erase_if(Queue.Commands, [](const Command &X) { return !X.When; });
  return HasRun;
}

void CommandLists::advance() {
  for (bool HasRun = true; std::exchange(HasRun, false);)
    for (List &Each : Lists)
      HasRun |= Each.IsQueue && advance(Each);
}

/// A signal has been missed, so it is not known what has run by now.
void CommandLists::forgiveHeldWork() {
  G.Assume.writesFinished(Reason::UntrackedHandle);
  for (List &Each : Lists)
    if (Each.IsQueue)
      for (Command &Held : Each.Commands)
        for (Access &A : Held.Does)
          A.When -= P.Current;
}

void CommandLists::unblock(List &Queue) {
  Guard IsHeld;
  for (const Command &Held : Queue.Commands)
    IsHeld |= Held.When;
  P.on(P.Current & IsHeld, [&] {
    forgiveHeldWork();
    for (Command &Held : Queue.Commands) {
      P.on(P.Current & Held.When, [&] { run(Queue, Held); });
      Held.When -= P.Current;
    }
    advance();
  });
}

void CommandLists::synchronise(List &Queue) {
  unblock(Queue);
  G.Streams.synchronise(*Queue.On);
}

void CommandLists::synchronise(const ApiCall &C) {
  P.split(C[Role::Stream], [&](Atom Handle) {
    if (List *Known = listOf(Handle); Known && Known->IsQueue)
      return synchronise(*Known);
    if (C.find(Role::Stream))
      G.Assume.writesFinished(Reason::UntrackedHandle);
    for (List &Each : Lists)
      if (Each.IsQueue)
        synchronise(Each);
  });
}

void CommandLists::await(Atom Handle) {
  const Event *Known = Handle.get<Event>();
  P.on(Known ? P.Current & Known->Unsignalled : P.Current,
       [&] { forgiveHeldWork(); });
}

void CommandLists::lend(Atom Handle, bool MayWait) {
  if (MayWait && Handle.get<Event>())
    return await(Handle);
  List *Lent = ByHandle.lookup(Handle);
  if (!Lent)
    return;
  if (!Lent->IsQueue) {
    Lent->IsUntracked |= P.Current;
  } else if (MayWait) {
    unblock(*Lent);
    G.Assume.waitedFor(Reason::UnseenCall, Lent->On->Line);
  } else {
    Lent->Commands.push_back(unknownCommand());
  }
}

} // namespace gpu_tidy
