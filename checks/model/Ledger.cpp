#include "model/Ledger.h"

namespace gpu_tidy {

Ledger::Id Ledger::open(Debt D) {
  Unsettled.push_back(Debts.size());
  Debts.push_back(std::move(D));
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

Guard Ledger::settleOne(Resources Kinds, Filter Matches) {
  Guard Rest = P.Current;
  for (size_t I = Unsettled.size(); I-- != 0 && Rest;) {
    const Id Which = Unsettled[I];
    const Debt &D = Debts[Which];
    if (!(Kinds & bitOf(D.Kind)) || !Matches(D))
      continue;
    const Guard Held = D.Owed;
    P.on(Rest, [&] { settle(Which); });
    Rest -= Held;
  }
  return Rest;
}

void Ledger::settleAll(Resources Kinds, Filter Matches) {
  for (size_t I = Unsettled.size(); I-- != 0;) {
    const Debt &D = Debts[Unsettled[I]];
    if ((Kinds & bitOf(D.Kind)) && Matches(D))
      settle(Unsettled[I]);
  }
}

void Ledger::settleAll(Resources Kinds) {
  settleAll(Kinds, [](const Debt &) { return true; });
}

void Ledger::handOn(Atom Key) {
  settleAll(AnyKind, [Key](const Debt &D) { return D.Key == Key; });
}

} // namespace gpu_tidy
