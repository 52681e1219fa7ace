#include "analysis/gpu/Gpu.h"

using namespace llvm;

namespace gpu_tidy {

namespace {
struct PoolAttribute {
  int64_t Number;
  StringLiteral Name;
  int64_t Default;
};
} // namespace

// CUDA and HIP agree on these. The others count, and set nothing.
static constexpr PoolAttribute PoolAttributes[] = {
    {1, "the default pool's reuse along events", 1},
    {2, "the default pool's opportunistic reuse", 1},
    {3, "the default pool's reuse by internal dependencies", 1},
    {4, "the default pool's release threshold", 0}};

SettingTable::State &SettingTable::stateOf(Setting Which) {
  const auto [Slot, IsNew] = States.try_emplace({Which.Name, Which.Of});
  if (IsNew)
    Slot->second.Now = Slot->second.Saved = S.fresh(Symbol::Input);
  return Slot->second;
}

void SettingTable::restore(Setting Which) {
  const Atom Key = stateOf(Which).Saved;
  G.Debts.settleAll(bitOf(Resource::Setting),
                    [&](const Debt &D) { return D.Subject == Key; });
}

void SettingTable::change(const ApiCall &C, Setting Which, const Value &To,
                          const Value &Default) {
  State &Known = stateOf(Which);
  const Atom Saved = Known.Saved;
  const Value Before = Known.Now;
  Known.Now.replace(P.Current, To);
  restore(Which);
  if (C.Row.Kind == Resource::None)
    Known.Configured |= P.Current;
  P.split(To, [&](Atom New) {
    Guard Changed = P.Current - Known.Configured;
    P.split(Default, [&](Atom Usual) {
      if (New == Usual ||
          (New.constant() && New.constant() == Usual.constant()) ||
          (New.Is == Atom::String && Usual.Is == Atom::String &&
           New.Number == Usual.Number))
        Changed -= P.Current;
    });
    // After a change, a value of unknown origin may be the one that was saved.
    P.split(Before, [&](Atom Old) {
      if (New == Saved || isLost(New) ||
          (New.Is == Atom::Symbol && (Old != Saved || Which.Of.get<Context>())))
        Changed -= P.Current;
    });
    // Destroying a pool puts the default back, so its own debt covers this.
    for (const Ledger::Id Owing : G.Debts.unsettled())
      if (G.Debts[Owing].Kind == Resource::Pool && G.Debts[Owing].Key == New &&
          G.Debts[Owing].Collection == Debt::Manual)
        return;
    P.on(Changed, [&] {
      G.Debts[G.Handles.owe(C, Resource::Setting, New.get<Pool>() ? New : Saved,
                            nullptr, Which.Name)]
          .Subject = Saved;
    });
  });
}

void SettingTable::forEachAttribute(const ApiCall &C,
                                    function_ref<void(Setting, Atom)> Visit) {
  P.split(C[Role::Pool], [&](Atom Handle) {
    if (const Pool *Of = Handle.get<Pool>(); !Of || !Of->IsDefault)
      return;
    P.split(C[Role::Property], [&](Atom Asked) {
      for (const PoolAttribute &Each : PoolAttributes)
        if (Asked.constant() == Each.Number)
          Visit({Each.Name, Handle}, Atom::integer(Each.Default));
    });
  });
}

void SettingTable::getPoolAttribute(const ApiCall &C) {
  G.Handles.output(C, S.fresh());
  forEachAttribute(C, [&](Setting Which, Atom) {
    G.Handles.output(C, stateOf(Which).Now.on(P.Current));
  });
}

void SettingTable::setPoolAttribute(const ApiCall &C) {
  forEachAttribute(C, [&](Setting Which, Atom Default) {
    change(C, Which, M.load(C[Role::From]), Default);
  });
}

static SettingTable::Setting settingOf(const ApiCall &C) {
  return {C[Role::Name].single().value_or(Atom()).text()};
}

void SettingTable::getSetting(const ApiCall &C) {
  const State &Known = stateOf(settingOf(C));
  // A global's initialiser ran before the test, however late it is followed.
  G.Handles.output(C, G.Run.isInitialising() ? Known.Saved
                                             : Known.Now.on(P.Current));
}

void SettingTable::setSetting(const ApiCall &C) {
  change(C, settingOf(C), C[Role::From], C[Role::Details]);
}

} // namespace gpu_tidy
