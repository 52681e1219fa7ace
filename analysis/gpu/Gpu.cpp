#include "analysis/gpu/Gpu.h"

using namespace llvm;

namespace gpu_tidy {

GpuPart::GpuPart(Gpu &G) : G(G), P(G.Run.P), S(G.Run.S), M(G.Run.M) {}

Domain::Mark Gpu::mark() {
  if (const Assumptions::Mark Now = Assume.mark();
      Marks.empty() || Marks.back() != Now)
    Marks.push_back(Now);
  return Marks.size() - 1;
}

Obligations Gpu::obligations() const {
  Obligations Open{Debts.size(), Debts.history().size(), Modelled.size(),
                   std::nullopt};
  if (!Debts.unsettled().empty())
    Open.Latest = Debts[Debts.unsettled().back()].Owed;
  return Open;
}

void Gpu::blanked(const ir::Node &Blank, const Site &Made,
                  bool InMutableGlobal) {
  emit(&Observer::blanked, Blank, Made, InMutableGlobal);
}

/// Reading a container of containers reads them all.
void Gpu::readElements(const Cell &Container, const ir::Node &By) {
  for (const Cell *Element : make_second_range(Container.Members)) {
    const Buffer *Read = Buffer::in(*Element);
    if (Element->isElement() && Read && !Read->Writes.empty())
      emit(&Observer::readByHost, *Read, std::optional<Atom>(), By);
    else if (Element->isElement())
      readElements(*Element, By);
  }
}

/// A container's elements go with it, and so does the work that is pending on
/// them.
void Gpu::markMoving(const Cell &Object, bool IsMoving) {
  if (Buffer *Held = Buffer::in(Object); Held && Held->Is == Buffer::Pageable)
    HasMovedBuffers |= Held->IsMoving = IsMoving;
  for (const Cell *Member : make_second_range(Object.Members))
    markMoving(*Member, IsMoving);
}

void Gpu::read(Cell &From, const ir::Node &By, bool IsPolling) {
  static const Atom Size = Atom::key(ir::SizeField);
  const Cell *Part = &From, *Whole = &From;
  while (!Whole->Note && Whole->Parent)
    Whole = (Part = Whole)->Parent;
  const Buffer *Read = Buffer::in(*Whole);
  if (By.has(ir::Moves) || HasMovedBuffers)
    markMoving(From, By.has(ir::Moves));
  if (By.has(ir::Moves))
    return;
  if (!Read && !By.Name.empty())
    return readElements(From, By);
  if (!Read || From.Key == Size)
    return;
  if (IsPolling && Read->Is != Buffer::Pageable)
    return Assume.writesFinished(Reason::Polling);
  if (!Read->Writes.empty())
    emit(&Observer::readByHost, *Read,
         Part == Whole ? std::nullopt : std::optional(Part->Key), By);
}

void Gpu::expired(const Cell &Object) {
  for (const Ordering::UseId Id : Order.unfinished()) {
    const Buffer &Used = *Queued.use(Id).Memory;
    const Cell *Whole = Used.Storage;
    while (Whole && Whole != &Object)
      Whole = Whole->Parent;
    // A container that has been moved from has given its elements away.
    if (Whole && Buffer::in(*Used.Storage) == &Used && !Used.IsMoving)
      emit(&Observer::outlived, Id);
  }
}

bool isLimit(const Cell &C, const Descriptor &Of) {
  return C.Key.Is == Atom::String &&
         any_of(Of.LimitFields,
                [&](StringRef Name) { return C.Key == Atom::key(Name); });
}

void Gpu::store(Cell &To, const Value &V, const ir::Node &By) {
  Memory &M = Run.M;
  Queued.noteHostWrite(To, By);
  const auto Store = [&](const Value &New) {
    emit(&Observer::storing, To, New);
    M.store(To, New);
  };
  if (By[1].Kind == ir::Op::Zero && V.single()) {
    emit(&Observer::clearing, To, *V.single());
    return M.clear(To, *V.single());
  }
  if (none_of(allDescriptors(),
              [&](const Descriptor *Of) { return isLimit(To, *Of); }))
    return Store(V);
  P.split(V, [&](Atom Limit) {
    if (Limit == Atom::integer(0))
      M.clear(To, M.blank(Run.Stack.here(By), /*Zeroed=*/true));
    else
      Store(Limit);
  });
}

void Gpu::name(size_t First, StringRef Name) {
  for (Ledger::Id I = First; I != Debts.size(); ++I) {
    if (!Debts[I].Name.empty() || Debts[I].Kind == Resource::Capture)
      continue;
    Debts[I].Name = Name;
    // Of several things that one statement makes, any may have that name.
    if (Debts[I].Kind != Debts[First].Kind ||
        Debts[I].Kind != Debts[Debts.size() - 1].Kind)
      continue;
    if (StringRef *Own = variableOf(Debts[I].Key))
      *Own = Name;
  }
}

StringRef *Gpu::variableOf(Atom Handle) {
  if (Stream *Made = Handle.get<Stream>())
    return &Made->Name.Variable;
  Cell *Base = Handle.get<Cell>();
  return Base ? &Buffers.bufferOf(*Base).Name : nullptr;
}

void Gpu::nameModelled(size_t First, StringRef Name, const Value &Holder) {
  const ArrayRef Made = ArrayRef(Modelled).drop_front(First);
  if (Made.empty() || Name.empty() || Run.Stack.Top->Code->Opaque)
    return;
  Run.M.walk(Holder, [&](Atom A) {
    if (is_contained(Made, A))
      *variableOf(A) = Name;
  });
}

// A helper that gives a handle to its caller has not leaked it.
void Gpu::passUp(size_t First, const Value &Carrier, const Site &Call,
                 StringRef Name) {
  Run.M.walk(Carrier, [&](Atom A) {
    if (!resourceOf(A))
      return;
    for (Ledger::Id I = First; I != Debts.size(); ++I) {
      if (Debt &D = Debts[I]; D.Key == A) {
        D.At = &Call;
        D.Name = Name;
      }
    }
  });
}

void Gpu::runThread(function_ref<void()> Body, bool IsProcess) {
  const Ledger::Id Earlier = Debts.size();
  const Guard Started = P.Current;
  // Threads may order each other in ways that are not tracked.
  Assume.writesFinished(Reason::Thread);
  const SaveAndRestore InChild(Children.IsInside,
                               Children.IsInside || IsProcess);
  Children.AnyRan |= IsProcess;
  Contexts.onThread(Body);
  Assume.writesFinished(Reason::Thread);
  // However the child ends, what it holds ends with it.
  P.on(Started, [&] {
    for (Ledger::Id I = Earlier; IsProcess && I != Debts.size(); ++I)
      Debts.settle(I);
  });
}

// The branch that tidies up is taken to be the real one.
void Gpu::guessedBranch(Mark Before) {
  Assume.ranFurther(Reason::LostCondition, Marks[Before], P.Current,
                    Guard::never());
}

void Gpu::leftLoop(Mark Before, Mark BeforeLastIteration, Guard Guessed,
                   Guard Cut) {
  Assume.ranFurther(Reason::LongLoop, Marks[Before], Guessed, Cut);
  // It may have been waiting for what a callback does.
  P.on(Guessed | Cut, [&] { Streams.awaitCallbacks(); });
  // What one iteration acquires, a later one may release.
  Assume.ranFurther(Reason::LongLoop, Marks[BeforeLastIteration], Cut,
                    Guard::never());
}

} // namespace gpu_tidy
