/// \file
/// Gives a function that is known by name its body, wherever that is.

#ifndef GPU_TIDY_ANALYSIS_IR_LINKER_H
#define GPU_TIDY_ANALYSIS_IR_LINKER_H

#include "analysis/ir/IR.h"
#include <functional>

namespace gpu_tidy::ir {

/// A function's name, which is the same in every unit.
struct Symbol {
  /// With its namespaces and classes, and no template arguments.
  std::string Name;
  /// The name of each parameter's or argument's type. An empty one fits any.
  llvm::SmallVector<std::string, 4> Types = {};
};

class Linker {
public:
  /// Lowers a definition, which is put off until it is chosen.
  using Definer = std::function<const Function &()>;

  /// A call may leave out the parameters after the first \p Required.
  void add(Symbol Defined, size_t Required, Definer Define);
  /// The overload that fits \p Called best. Null if none fits, or two do alike.
  const Function *find(const Symbol &Called) const;

  /// Takes the functions whose names end in \p Name for \p Meant.
  void alias(llvm::StringRef Name, const Primitive &Meant);
  const Primitive *aliasOf(llvm::StringRef Name) const;
  bool hasAliases() const { return !Aliases.empty(); }

private:
  struct Overload {
    llvm::SmallVector<std::string, 4> Types;
    size_t Required;
    Definer Define;
  };

  llvm::StringMap<llvm::SmallVector<Overload, 1>> Definitions;
  llvm::StringMap<const Primitive *> Aliases;
};

} // namespace gpu_tidy::ir

#endif // GPU_TIDY_ANALYSIS_IR_LINKER_H
