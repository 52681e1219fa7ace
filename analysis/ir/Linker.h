/// \file
/// Gives a function that is known by name its body, wherever that is.

#ifndef GPU_TIDY_ANALYSIS_IR_LINKER_H
#define GPU_TIDY_ANALYSIS_IR_LINKER_H

#include "analysis/ir/IR.h"
#include "llvm/Support/GlobPattern.h"
#include <functional>

namespace gpu_tidy::ir {

/// A function's name, which is the same in every unit.
struct Symbol {
  /// With its namespaces and classes, and no template arguments.
  std::string Name;
  /// The name of each parameter's or argument's type. An empty one fits any.
  llvm::SmallVector<std::string, 4> Types = {};
};

struct Overload {
  /// As a Symbol's. The last is left out if it takes any number of arguments.
  llvm::SmallVector<std::string, 4> Types = {};
  bool IsVariadic = false;
  /// The values of the last parameters, which a call may leave out.
  llvm::SmallVector<int64_t, 2> Defaults = {};
  /// Lowers it, which is put off until it is chosen. Null if it has no body.
  std::function<const Function &()> Define = nullptr;
};

class Linker {
public:
  void add(llvm::StringRef Name, Overload Defined);
  /// Takes the names that match \p Pattern, and have no overload, for \p Name.
  /// Of two patterns, the first counts.
  void addPattern(llvm::GlobPattern Pattern, llvm::StringRef Name);
  bool defines(llvm::StringRef Name) const {
    return Definitions.contains(Name);
  }
  /// The overload that fits \p Called best. Null if none fits, or two do alike.
  const Overload *find(const Symbol &Called, bool TriesPatterns = false) const;

  /// Takes the functions whose names end in \p Name for \p Meant.
  void alias(llvm::StringRef Name, const Primitive &Meant);
  const Primitive *aliasOf(llvm::StringRef Name) const;
  bool hasAliases() const { return !Aliases.empty(); }

private:
  llvm::StringMap<llvm::SmallVector<Overload, 1>> Definitions;
  std::vector<std::pair<llvm::GlobPattern, std::string>> Patterns;
  llvm::StringMap<const Primitive *> Aliases;
};

} // namespace gpu_tidy::ir

#endif // GPU_TIDY_ANALYSIS_IR_LINKER_H
