/// \file
/// Follows pool properties from where they are made to where they are used.
///
/// Storage that was never set holds a blank atom, which remembers its origin
/// through every copy. Properties are uncapped where their cap field is blank.

#ifndef GPU_TIDY_MODEL_POOLCAPS_H
#define GPU_TIDY_MODEL_POOLCAPS_H

#include "model/Faults.h"
#include "model/Memory.h"
#include "llvm/ADT/DenseSet.h"

namespace gpu_tidy {

class PoolCaps {
public:
  PoolCaps(Paths &P, Symbols &S, Memory &M) : P(P), S(S), M(M) {}

  static bool isCap(const Cell &C);

  /// Called before \p V is stored in \p To.
  void noteStore(const Cell &To, const Value &V);
  /// Something may yet cap or use the properties that hold \p A.
  void attend(Atom A);
  /// \p Properties, an object or its address, are used at \p At.
  void use(const Value &Properties, const Site &At, bool Unseen);

  /// The uses of uncapped properties on paths that count.
  std::vector<UncappedPool> faults() const;

  /// The origins that are used, handed on or overwritten.
  llvm::DenseSet<const ir::Node *> Attended;
  /// The origins that are given a cap on some path.
  llvm::DenseSet<const ir::Node *> Capped;

private:
  struct Suspect {
    Guard When;
    Paths::Moment At;
    UncappedPool What;
  };

  void use(Cell &Properties, const Site &At, bool Unseen);

  Paths &P;
  Symbols &S;
  Memory &M;
  std::vector<Suspect> Suspects;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_MODEL_POOLCAPS_H
