#include "analysis/gpu/Gpu.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gpu_tidy {

Atom HandleTable::newToken(Device *Home) {
  return Atom::of(Tokens.emplace_back(Token{Home}));
}

void HandleTable::output(const ApiCall &C, const Value &V, Role Part) {
  P.split(C[Part], [&](Atom Pointer) {
    if (Pointer.constant())
      return;
    Cell &Out = M.pointee(Pointer);
    M.store(C.Row.has(Pitched) ? M.member(Out, Atom::key("ptr")) : Out, V);
  });
}

Ledger::Id HandleTable::owe(const ApiCall &C, Resource Kind, Atom Key,
                            const Device *Home, StringRef Name) {
  const Guard Taken = P.Current & C.succeeds(S);
  Debt Owing{Kind, Key, Home, nullptr, &C.At, &C.Row, Name, Taken, Taken};
  // A global's initialiser ran before the test.
  if (G.Run.isInitialising())
    Owing.Collection = Debt::Collected;
  Owing.ByLibrary = G.Run.Stack.Top && G.Run.Stack.Top->Code->IsModel;
  return G.Debts.open(Owing);
}

void HandleTable::deliver(const ApiCall &C, Atom Handle, const Device *Home) {
  // With nowhere to put the handle, the call is refused.
  if (C[Role::Out].constant())
    return;
  if (C.Row.Kind != Resource::None)
    owe(C, C.Row.Kind, Handle, Home, C.nameOf(Role::Out));
  if (G.Run.Stack.Top->Code->Opaque &&
      (Handle.get<Stream>() || Handle.get<Cell>()))
    G.Modelled.push_back(Handle);
  output(C, Handle);
}

void HandleTable::inspect(const ApiCall &C) {
  Value Answer = S.derive(ir::keyOf(C.Row.Name), {});
  for (const Argument &Given : C.Arguments) {
    if (&Given == C.find(Role::Out))
      continue;
    Answer = P.map(Answer, [&](Atom SoFar) {
      return P.map(Given.Passed, [&](Atom A) { return S.derive(0, SoFar, A); });
    });
  }
  output(C, Answer);
}

void HandleTable::alias(const ApiCall &C) { output(C, C[Role::Handle]); }

void HandleTable::acquire(const ApiCall &C) {
  // A wrapper made around a native handle may own it.
  P.split(C[Role::Handle],
          [&](Atom Native) { G.Assume.handedOn(Reason::Wrapped, Native); });
  deliver(C, newToken(), nullptr);
}

void HandleTable::retain(const ApiCall &C) {
  P.split(C[Role::Handle], [&](Atom A) {
    if (resourceOf(A) || (A.Is == Atom::Symbol && !isLost(A)))
      owe(C, C.Row.Kind, A, nullptr, C.nameOf(Role::Handle));
  });
}

/// A release that waits first does so for the queue, or for the memory's
/// device.
void HandleTable::drain(const ApiCall &C, Atom Released) {
  if (C.Row.Kind == Resource::Stream) {
    Guard IsLast = P.Current;
    for (const Ledger::Id Which : G.Debts.unsettled())
      if (G.Debts[Which].Key == Released)
        IsLast -= G.Debts[Which].Owed;
    return P.on(IsLast, [&] {
      G.Streams.forEachStream(Released, false, [&](Stream &Queue) {
        G.Streams.synchronise(Queue);
      });
    });
  }
  Device *Home = resourceOf(Released) && !Released.isHandle()
                     ? G.Buffers.bufferOf(M.pointee(Released)).Home
                     : nullptr;
  if (Home)
    G.Streams.synchronise(*Home);
  else
    G.Order.finishAll();
}

/// A free that waits for nothing is a mistake on these paths. The frees that
/// follow it are the same one.
Guard HandleTable::isInUse(Atom Pointer) {
  Guard When;
  if (resourceOf(Pointer) && !Pointer.isHandle())
    for (const Ordering::UseId Id : G.Buffers.bufferOf(M.pointee(Pointer)).Uses)
      When |= G.Order.aheadOfHost(Id);
  return When;
}

void HandleTable::release(const ApiCall &C) {
  if (C.find(Role::Stream) && !C.find(Role::Waits))
    G.Queued.free(C);
  else
    P.split(C[Role::Stream], [&](Atom A) { G.Streams.enqueueUnmodelled(A); });
  P.split(C[Role::Handle], [&](Atom A) {
    const Atom Key = resourceOf(A).value_or(A);
    const Guard Unmatched = G.Debts.settleOne(
        C.Row.releases(), [&](const Debt &D) { return D.Key == Key; }, C.At);
    // Unseen code can give back only a handle that it has seen.
    const Symbol *Unknown = A.get<Symbol>();
    if (Unknown ? Unknown->From != Symbol::Input : A.Is == Atom::Object)
      P.on(Unmatched, [&] {
        G.Assume.released(Reason::UntrackedHandle, C.Row.releases(),
                          [&](const Debt &D) {
                            return D.IsLent || !Unknown || !Unknown->IsAnswer;
                          });
      });
    // Freeing at once waits for the device, but never for a pool's memory.
    if (C.Row.Kind == Resource::Memory && !C.find(Role::Stream) &&
        !A.constant() && !G.Buffers.isPooled(A))
      P.on(C.Row.has(HasCommandLists) ? P.Current & isInUse(A) : P.Current,
           [&] { G.Order.landAll(); });
    // The events of an imported pool are closed with it.
    if (C.Row.Kind == Resource::IpcEvent)
      G.Debts.settleAll(bitOf(Resource::Event),
                        [&](const Debt &D) { return D.Subject == A; });
    if (C.Row.Kind == Resource::Stream)
      G.Graphs.closeCapture(A);
    if (Context *Destroyed = A.get<Context>())
      G.Contexts.destroyContext(*Destroyed);
    if (const Pool *Destroyed = A.get<Pool>())
      G.Buffers.destroyPool(*Destroyed);
    if (C.Row.has(Drains) && !A.constant())
      drain(C, A);
  });
}

void HandleTable::collect(const ApiCall &C) {
  M.walk(C.Arguments.front().Passed, [&](Atom A) {
    for (const Ledger::Id Which : G.Debts.unsettled(A))
      G.Debts[Which].Collection = Debt::Collected;
  });
}

void HandleTable::keepAlive(const ApiCall &C) {
  M.walk(C.Arguments.front().Passed, [&](Atom A) {
    for (const Ledger::Id Which : G.Debts.unsettled(A))
      if (Debt &D = G.Debts[Which]; D.Kind == Resource::Pool &&
                                    D.Collection == Debt::Collected &&
                                    D.At->Caller)
        D.Collection = Debt::Retained;
  });
}

std::optional<Atom> HandleTable::functionNamed(Atom Name) {
  if (const Api *Row = findApi(Name.text()))
    return Atom{Atom::Primitive, 0, static_cast<const ir::Primitive *>(Row)};
  const bool IsOneWord = all_of(Name.text(), isWordCharacter);
  return IsOneWord && familyOf(Name.text()) ? std::optional(Name)
                                            : std::nullopt;
}

void HandleTable::matchText(const ApiCall &C) {
  const auto TextOf = [&](Role Part) {
    return C[Part].on(P.Current).single().value_or(Atom()).text();
  };
  output(C, Atom::integer(
                any_of(split(TextOf(Role::Details), ' '), [&](StringRef Word) {
                  return TextOf(Role::Name).contains(Word);
                })));
}

void HandleTable::lookUp(const ApiCall &C) {
  output(C, P.map(C[Role::Name], [&](Atom Name) {
    return functionNamed(Name).value_or(S.fresh());
  }));
}

} // namespace gpu_tidy
