#include "analysis/gpu/Gpu.h"
#include "support/Text.h"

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
  return G.Debts.open(
      {Kind, Key, Home, nullptr, &C.At, &C.Row, Name, Taken, Taken});
}

void HandleTable::deliver(const ApiCall &C, Atom Handle, const Device *Home) {
  // With nowhere to put the handle, the call is refused.
  if (C[Role::Out].constant())
    return;
  if (C.Row.Kind != Resource::None)
    owe(C, C.Row.Kind, Handle, Home, C.nameOf(Role::Out));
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

static bool mayBeAnyLostHandle(Atom A) {
  const Symbol *Unknown = A.get<Symbol>();
  return Unknown ? Unknown->From != Symbol::Input : A.Is == Atom::Object;
}

void HandleTable::release(const ApiCall &C) {
  P.split(C[Role::Stream], [&](Atom A) { G.Streams.enqueueUnmodelled(A); });
  P.split(C[Role::Handle], [&](Atom A) {
    const Atom Key = resourceOf(A).value_or(A);
    const Guard Unmatched = G.Debts.settleOne(
        C.Row.releases(), [&](const Debt &D) { return D.Key == Key; }, C.At);
    if (mayBeAnyLostHandle(A))
      P.on(Unmatched, [&] {
        G.Assume.released(Reason::UntrackedHandle, C.Row.releases());
      });
    if (Context *Destroyed = A.get<Context>())
      G.Contexts.destroyContext(*Destroyed);
    if (!C.Row.has(Drains) || A.constant())
      return;
    if (C.Row.Kind == Resource::Stream)
      G.Streams.forEachStream(
          A, false, [&](Stream &Queue) { G.Streams.synchronise(Queue); });
    else
      G.Order.finishAll();
  });
}

std::optional<Atom> HandleTable::functionNamed(Atom Name) {
  if (const Api *Row = findApi(Name.text()))
    return Atom{Atom::Primitive, 0, static_cast<const ir::Primitive *>(Row)};
  const bool IsOneWord = all_of(Name.text(), isWordCharacter);
  return IsOneWord && familyOf(Name.text()) ? std::optional(Name)
                                            : std::nullopt;
}

void HandleTable::lookUp(const ApiCall &C) {
  output(C, P.map(C[Role::Name], [&](Atom Name) {
    return functionNamed(Name).value_or(S.fresh());
  }));
}

} // namespace gpu_tidy
