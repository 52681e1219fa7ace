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
  Obligations Open{Debts.size(), Debts.history().size(), std::nullopt};
  if (!Debts.unsettled().empty())
    Open.Latest = Debts[Debts.unsettled().back()].Owed;
  return Open;
}

void Gpu::blanked(const ir::Node &Blank, const Site &Made,
                  bool InMutableGlobal) {
  emit(&Observer::blanked, Blank, Made, InMutableGlobal);
}

void Gpu::read(Cell &From, const ir::Node &By, bool IsPolling) {
  static const Atom Size = Atom::key(ir::SizeField);
  const Cell *Part = &From, *Whole = &From;
  while (!Whole->Note && Whole->Parent)
    Whole = (Part = Whole)->Parent;
  const Buffer *Read = Buffer::in(*Whole);
  if (!Read || From.Key == Size)
    return;
  if (IsPolling && Read->Is != Buffer::Pageable)
    return Assume.writesFinished(Reason::Polling);
  if (!Read->Writes.empty())
    emit(&Observer::readByHost, *Read,
         Part == Whole ? std::nullopt : std::optional(Part->Key), By);
}

bool isLimit(const Cell &C, const Descriptor &Of) {
  return C.Key.Is == Atom::String &&
         any_of(Of.LimitFields,
                [&](StringRef Name) { return C.Key == Atom::key(Name); });
}

void Gpu::store(Cell &To, const Value &V, const ir::Node &By) {
  Memory &M = Run.M;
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
  for (Ledger::Id I = First; I != Debts.size(); ++I)
    if (Debts[I].Name.empty())
      Debts[I].Name = Name;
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
  // What one iteration acquires, a later one may release.
  Assume.ranFurther(Reason::LongLoop, Marks[BeforeLastIteration], Cut,
                    Guard::never());
}

} // namespace gpu_tidy
