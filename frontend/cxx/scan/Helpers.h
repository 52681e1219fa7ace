/// \file
/// Chooses the definitions in other source files that a test is read with.
///
/// They are parsed in the test's own unit, after its text, so following a
/// helper costs its own tokens and no second start of the compiler.

#ifndef GPU_TIDY_FRONTEND_CXX_SCAN_HELPERS_H
#define GPU_TIDY_FRONTEND_CXX_SCAN_HELPERS_H

#include "frontend/cxx/scan/Plan.h"
#include "frontend/cxx/scan/SymbolTable.h"

namespace gpu_tidy::cxx {

class Planner;

class Helpers {
public:
  Helpers(Planner &Plans, Repository &Project, const Cache &Kept)
      : Plans(Plans), Project(Project), Symbols(Project, Kept) {}

  /// Adds to \p P what defines \p Called, and what runs around its tests, where
  /// that is cheap. Says whether there was anything.
  bool link(Plan &P, Sight &Seen, llvm::ArrayRef<Symbol> Called);
  /// The sources that may be linked with one of \p Changed.
  std::vector<llvm::StringRef>
  possibleCallers(llvm::ArrayRef<llvm::StringRef> Changed,
                  const UnitOptions &Options);

  SymbolTable::BuildLookup IsBuilt;

private:
  /// A source with its headers, as it is whoever calls it.
  struct Source {
    Plan Alone;
    Sight Sees;
  };
  /// Of a definition with all that it reaches in its source and headers.
  struct Cost {
    size_t Weight = 0;
    Features Concerns = 0;
    bool CallsFurther = false;
  };

  const Source *sourceAt(llvm::StringRef Path);
  Cost costOf(const Source &In, const Chunk &Definition);
  bool isCheap(const Source &In, const Chunk &Definition,
               const UnitOptions &Options);
  bool mayMatterToTests(const Source &In, const UnitOptions &Options);
  bool isAffordable(const Plan &P, const Sight &Seen, const Source &In,
                    const Chunk &Definition);
  bool add(Plan &P, Sight &Seen, const Source &In, const Chunk &Definition);
  bool linkDefinition(Plan &P, Sight &Seen, const Symbol &Wanted);
  bool linkDefinition(Plan &P, Sight &Seen, const Symbol &Wanted,
                      llvm::StringRef Path);
  bool areOverloads(llvm::ArrayRef<llvm::StringRef> Paths, const Sight &Seen,
                    const Symbol &Wanted);
  bool linkSurroundings(Plan &P, Sight &Seen);

  Planner &Plans;
  Repository &Project;
  SymbolTable Symbols;
  llvm::StringMap<std::unique_ptr<Source>> Sources;
  llvm::DenseMap<const Chunk *, Cost> Costs;
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_SCAN_HELPERS_H
