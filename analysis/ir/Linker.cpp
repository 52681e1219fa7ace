#include "analysis/ir/Linker.h"

using namespace llvm;

namespace gpu_tidy::ir {

void Linker::add(StringRef Name, Overload Defined) {
  assert(Defined.Defaults.size() <= Defined.Types.size());
  Definitions[Name].push_back(std::move(Defined));
}

void Linker::addPattern(GlobPattern Pattern, StringRef Name) {
  Patterns.emplace_back(std::move(Pattern), Name);
}

/// How many arguments have just their parameter's type; whether each has a
/// parameter of its own; and whether the overload is written for any at all.
using Fit = std::tuple<size_t, bool, bool>;

static std::optional<Fit> fitOf(ArrayRef<std::string> Arguments,
                                const Overload &Of) {
  if ((Arguments.size() > Of.Types.size() && !Of.IsVariadic) ||
      Arguments.size() + Of.Defaults.size() < Of.Types.size())
    return std::nullopt;
  size_t Exact = 0;
  for (const auto &[Given, Wanted] : zip(Arguments, Of.Types)) {
    if (Given == Wanted)
      ++Exact;
    else if (!Given.empty() && !Wanted.empty())
      return std::nullopt;
  }
  return Fit(Exact, !Of.IsVariadic, Of.IsVariadic && Of.Types.empty());
}

const Overload *Linker::find(const Symbol &Called, bool TriesPatterns) const {
  auto Named = Definitions.find(Called.Name);
  for (const auto &[Pattern, Name] : Patterns)
    if (TriesPatterns && Named == Definitions.end() &&
        Pattern.match(Called.Name))
      Named = Definitions.find(Name);
  if (Named == Definitions.end())
    return nullptr;
  const Overload *Chosen = nullptr;
  std::optional<Fit> Best;
  for (const Overload &Each : Named->second) {
    const auto Own = fitOf(Called.Types, Each);
    if (!Own || Own < Best)
      continue;
    Chosen = Own == Best ? nullptr : &Each;
    Best = Own;
  }
  return Chosen;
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
