/// \file
/// The work that an unseen call is taken to queue, by what it is given.

#include "analysis/gpu/Gpu.h"
#include "analysis/gpu/Suggestion.h"

using namespace llvm;

namespace gpu_tidy {

bool WorkQueue::presumeWork(const ir::Node &Call, ArrayRef<Operand> Given) {
  SmallMapVector<const Stream *, Guard, 2> Streams;
  Work W;
  Selection Picks;
  for (const Operand &O : Given) {
    const Value Passed =
        O.Source->has(ir::ByReference) ? M.load(O.Given) : O.Given;
    const size_t First = W.size();
    P.split(Passed, [&](Atom A) {
      if (A.Is == Atom::Address && resourceOf(A))
        addAccess(W, A,
                  O.Source->has(ir::Writable) ? Access::Unspecified
                                              : Access::Read,
                  O.Source->Name);
      else if (A.Is <= Atom::Symbol)
        Picks.Numbers.push_back(A);
    });
    if (W.size() == First)
      M.walk(Passed, [&](Atom A) {
        if (Stream *On = A.get<Stream>())
          Streams[On] |= P.Current;
      });
  }
  if (W.empty() || Streams.size() != 1)
    return false;
  const Stream &On = *Streams.front().first;
  const SaveAndRestore IsGiven(P.Current, Streams.front().second);
  const Site &At = G.Run.Stack.here(Call);
  if (On.Capture.on(P.Current).constant() != 0)
    return true;
  G.Order.enqueue(On.Line);
  for (Access &A : W) {
    A.IsPresumed = A.ByKernel = true;
    A.Picks = Picks;
    P.on(P.Current & A.When, [&] { G.emit(&Observer::accessed, A, On, At); });
  }
  for (const Access &A : W)
    P.on(P.Current & A.When, [&] { pend({A, &At, &On}, Guard::always()); });
  return true;
}

/// Whether the call may be refused, only keep an array, or wait before it uses
/// one.
static bool mayLeaveArraysAlone(const ir::Node &Call) {
  const Suggestion Does = Suggestion::of(Call.Name);
  return Does.Waits || (Call.Int & (Constructs | IsInert)) ||
         (Does.Owns && wordsOfName(Call.Name).size() == 1);
}

bool WorkQueue::presumeArrayWork(const ir::Node &Call,
                                 ArrayRef<Operand> Given) {
  Work W;
  const auto AddIfArray = [&](Atom Held) {
    if (Held.Is == Atom::Address && resourceOf(Held) &&
        G.Buffers.bufferOf(M.pointee(Held)).CurrentStream)
      addAccess(W, Held, Access::Unspecified, "");
  };
  for (const Operand &O : Given)
    P.split(O.Given, [&](Atom A) {
      if (const Cell *Array = A.get<Cell>(); Array && Array->Class)
        for (const Cell *Field : make_second_range(Array->Members))
          P.split(Field->Content, AddIfArray);
    });
  if (W.empty() || mayLeaveArraysAlone(Call))
    return false;
  bool IsGivenStream = false;
  for (const Operand &O : Given)
    M.walk(O.Given,
           [&](Atom A) { IsGivenStream |= A.get<Stream>() || A.get<Event>(); });
  if (IsGivenStream)
    return false;
  for (const Access &A : W)
    presumeOnCurrentStream(A, G.Run.Stack.here(Call));
  return true;
}

void WorkQueue::presumeOnCurrentStream(Access A, const Site &At) {
  const SaveAndRestore IsGiven(P.Current, P.Current & A.When);
  Buffer &Array = *A.Memory;
  A.IsPresumed = A.ByKernel = true;
  A.Picks.IsUntracked = !A.IsWhole;
  // There is no use for an array that holds nothing yet, but to fill it.
  const bool Fills = A.How == Access::Unspecified && !Array.FirstOffset;
  Array.FirstOffset = Array.FirstOffset.value_or(A.Offset);
  G.Streams.forEachStream(M.load(*Array.CurrentStream), false, [&](Stream &On) {
    if (On.Capture.on(P.Current).constant() != 0 || On.Home != Array.Home)
      return;
    G.Order.enqueue(On.Line);
    G.emit(&Observer::accessed, A, On, At);
    PendingUse Use{A, &At, &On};
    Use.How = Fills ? Access::Update : A.How;
    pend(Use, Guard::always());
  });
}

} // namespace gpu_tidy
