#include "analysis/gpu/Reach.h"

using namespace llvm;

namespace gpu_tidy {

Reach::Reach(const ir::Module &Unit) {
  for (const ir::Function &F : Unit.functions()) {
    Summary &Mentions = Own[&F];
    for (const ir::Primitive *Lost : F.LostCalls)
      Mentions.Has |= Api::of(*Lost).features();
    if (F.MayDoAnything)
      static_cast<Deeds &>(Mentions) = {GrantsAccess, 0, ~Resources(), true};
    if (F.Body)
      summarise(*F.Body, Mentions);
    Mentions.Functions.remove(&F);
    Mentioned.insert_range(Mentions.Functions);
    Called.insert_range(Mentions.Called);
  }
}

void Reach::summarise(const ir::Node &N, Summary &Into) {
  const Api *Row = nullptr;
  switch (N.Kind) {
  case ir::Op::Primitive:
    Row = &Api::of(*N.Known);
    break;
  case ir::Op::String:
    Row = findApi(N.Name);
    break;
  case ir::Op::Call:
    Row = N.has(ir::OwnName) ? nullptr : findApiWithin(N.Name);
    if (N[0].Kind == ir::Op::Function)
      Into.Called.insert(N[0].Callee);
    break;
  case ir::Op::Zero:
  case ir::Op::Uninitialised:
  case ir::Op::Argument:
    if (const Descriptor *Type = Descriptor::of(N))
      Into.Has |= Type->Brings;
    break;
  case ir::Op::Function:
  case ir::Op::Instance:
    Into.Functions.insert(N.Callee);
    break;
  case ir::Op::SetClass:
    for (const auto &Overrider : N.Type->Overriders)
      Into.Functions.insert(Overrider.second);
    break;
  case ir::Op::Global:
    if (Into.Globals.insert(N.Storage).second && N.Storage->Initialiser)
      summarise(*N.Storage->Initialiser, Into);
    break;
  default:
    break;
  }
  if (Row) {
    Into.Has |= Row->features();
    Into.Acquires |= bitOf(Row->Kind) & ~Row->releases();
    Into.Releases |= Row->releases();
    Into.Waits |= is_contained(
        {Effect::SyncStream, Effect::SyncEvent, Effect::SyncDevice}, Row->Does);
    Into.UsesRegularLists |=
        is_contained({Effect::CloseList, Effect::ExecuteLists}, Row->Does);
  }
  for (const ir::Node *Operand : N.Operands)
    summarise(*Operand, Into);
}

Reach::Deeds Reach::close(Summary Start) const {
  for (size_t I = 0; I != Start.Functions.size(); ++I) {
    const Summary &Part = Own.at(Start.Functions[I]);
    Start.Has |= Part.Has;
    Start.Acquires |= Part.Acquires;
    Start.Releases |= Part.Releases;
    Start.Waits |= Part.Waits;
    Start.UsesRegularLists |= Part.UsesRegularLists;
    Start.Functions.insert_range(Part.Functions);
  }
  return Start;
}

Reach::Deeds Reach::from(const ir::Function &From) const {
  const auto [Slot, IsNew] = Closed.try_emplace(&From);
  if (IsNew)
    Slot->second = close(Own.at(&From));
  return Slot->second;
}

Reach::Deeds Reach::from(const ir::Node &From) const {
  const auto [Slot, IsNew] = Closed.try_emplace(&From);
  if (IsNew) {
    Summary Start;
    summarise(From, Start);
    Slot->second = close(std::move(Start));
  }
  return Slot->second;
}

Resources Reach::releasedElsewhere(const ir::Global &G,
                                   const FunctionSet &InRun) const {
  Resources Released = 0;
  // A function that acquires the kind itself releases only its own.
  for (const auto &[F, Mentions] : Own)
    if (!InRun.contains(F) && Mentions.Globals.contains(&G))
      Released |= from(*F).Releases & ~Mentions.Acquires;
  return Released;
}

} // namespace gpu_tidy
