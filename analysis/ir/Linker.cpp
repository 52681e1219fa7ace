#include "analysis/ir/Linker.h"

using namespace llvm;

namespace gpu_tidy::ir {

void Linker::add(Symbol Defined, size_t Required, Definer Define) {
  assert(Required <= Defined.Types.size());
  Definitions[Defined.Name].push_back(
      {std::move(Defined.Types), Required, std::move(Define)});
}

/// How many arguments have just their parameter's type, if they all fit.
static std::optional<size_t> fitOf(ArrayRef<std::string> Arguments,
                                   ArrayRef<std::string> Parameters) {
  if (Arguments.size() > Parameters.size())
    return std::nullopt;
  size_t Exact = 0;
  for (const auto &[Given, Wanted] : zip(Arguments, Parameters)) {
    if (Given == Wanted)
      ++Exact;
    else if (!Given.empty() && !Wanted.empty())
      return std::nullopt;
  }
  return Exact;
}

const Function *Linker::find(const Symbol &Called) const {
  const auto Named = Definitions.find(Called.Name);
  if (Named == Definitions.end())
    return nullptr;
  const Overload *Chosen = nullptr;
  std::optional<size_t> Best;
  for (const Overload &Each : Named->second) {
    const std::optional<size_t> Fit = fitOf(Called.Types, Each.Types);
    if (!Fit || Fit < Best || Called.Types.size() < Each.Required)
      continue;
    Chosen = Fit == Best ? nullptr : &Each;
    Best = Fit;
  }
  return Chosen ? &Chosen->Define() : nullptr;
}

void Linker::alias(StringRef Name, const Primitive &Meant) {
  Aliases[Name.ltrim(':')] = &Meant;
}

const Primitive *Linker::aliasOf(StringRef Name) const {
  for (; !Name.empty(); Name = Name.split("::").second)
    if (const Primitive *Meant = Aliases.lookup(Name))
      return Meant;
  return nullptr;
}

} // namespace gpu_tidy::ir
