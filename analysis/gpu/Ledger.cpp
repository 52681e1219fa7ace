#include "analysis/gpu/Ledger.h"

namespace gpu_tidy {

Ledger::Id Ledger::open(Debt D) {
  assert(D.Kind != Resource::None && D.At && D.By);
  Unsettled.push_back(Debts.size());
  ByKey[D.Key].push_back(Debts.size());
  Debts.push_back(D);
  return Unsettled.back();
}

void Ledger::settle(Id Which) {
  Guard &Owed = Debts[Which].Owed;
  if (!(Owed & P.Current))
    return;
  Owed -= P.Current;
  History.push_back(Which);
  if (!Owed)
    std::erase(Unsettled, Which);
}

const Site *phaseOf(const Site &At) {
  if (At.Caller)
    return phaseOf(*At.Caller);
  return At.At->Where ? nullptr : &At;
}

Guard Ledger::settleOne(Resources Kinds, Filter Matches, const Site &At) {
  // A release undoes the latest acquire of its own phase, and otherwise the
  // earliest: a teardown answers for the set-up, and not for the test.
  llvm::SmallVector<Id> Order;
  for (const Id Which : Unsettled)
    if ((Kinds & bitOf(Debts[Which].Kind)) && Matches(Debts[Which]))
      Order.insert(phaseOf(*Debts[Which].At) == phaseOf(At) ? Order.begin()
                                                            : Order.end(),
                   Which);
  Guard Rest = P.Current;
  for (const Id Which : Order) {
    const Guard Held = Debts[Which].Owed;
    P.on(Rest, [&] { settle(Which); });
    Rest -= Held;
  }
  return Rest;
}

llvm::SmallVector<Ledger::Id, 2> Ledger::unsettled(Atom Key) const {
  llvm::SmallVector<Id, 2> Open = ByKey.lookup(Key);
  erase_if(Open, [&](Id Which) { return !Debts[Which].Owed; });
  return Open;
}

void Ledger::mark(Atom Key, bool Debt::*As) {
  for (const Id Which : unsettled(Key))
    Debts[Which].*As = true;
}

void Ledger::settleAll(Resources Kinds, Filter Matches) {
  for (size_t I = Unsettled.size(); I-- != 0;) {
    const Debt &D = Debts[Unsettled[I]];
    if ((Kinds & bitOf(D.Kind)) && Matches(D))
      settle(Unsettled[I]);
  }
}

} // namespace gpu_tidy
