/// \file
/// Sets of execution paths, as binary decision diagrams.
///
/// The interpreter never forks. It keeps one state in which every fact carries
/// the set of paths that it holds on, so merging loses nothing and thirty
/// independent branches cost thirty steps.

#ifndef GPU_TIDY_ANALYSIS_ENGINE_GUARD_H
#define GPU_TIDY_ANALYSIS_ENGINE_GUARD_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Allocator.h"
#include <cstdint>
#include <tuple>

namespace gpu_tidy {

class GuardPool;

/// A set of paths. Equal sets compare equal. The default is the empty set.
class Guard {
public:
  Guard() = default;
  static Guard always() { return Guard(0); }
  static Guard never() { return {}; }
  static Guard when(bool Holds) { return Holds ? always() : never(); }

  /// Whether there is any path in the set.
  explicit operator bool() const { return *this != never(); }
  bool operator==(const Guard &) const = default;

  Guard operator~() const { return Guard(Bits ^ 1); }
  Guard operator&(Guard Other) const;
  Guard operator|(Guard Other) const { return ~(~*this & ~Other); }
  Guard operator-(Guard Other) const { return *this & ~Other; }
  Guard &operator&=(Guard Other) { return *this = *this & Other; }
  Guard &operator|=(Guard Other) { return *this = *this | Other; }
  Guard &operator-=(Guard Other) { return *this = *this - Other; }

  /// The size of the decision tree that describes it, up to a million.
  unsigned complexity() const;

  /// Whether some path is in all of \p Sets.
  static bool overlap(llvm::ArrayRef<Guard> Sets);

private:
  friend class GuardPool;
  struct Node;
  explicit Guard(uintptr_t Bits) : Bits(Bits) {}
  const Node *node() const;
  /// What is left once the topmost condition is decided.
  Guard given(bool Holds) const;

  /// A node's address, or 0 for "always"; the low bit complements it.
  uintptr_t Bits = 1;
};

/// Owns the diagrams of one run.
class GuardPool {
public:
  struct Variable;

  explicit GuardPool(size_t MaxSteps) : MaxSteps(MaxSteps) {}
  GuardPool(const GuardPool &) = delete;
  GuardPool &operator=(const GuardPool &) = delete;

  /// A new condition, independent of all others.
  Guard fresh();
  size_t conditions() const { return Conditions; }

  /// Past the budget, results are meaningless but still arrive quickly.
  bool exhausted() const { return steps() >= MaxSteps; }
  size_t steps() const { return Conjunctions.size(); }

  /// While alive, orders new conditions next to \p Condition. Diagrams stay
  /// small when what is decided inside a branch is ordered beside the branch.
  class Neighbourhood {
  public:
    Neighbourhood(GuardPool &Pool, Guard Condition);
    ~Neighbourhood();
    Neighbourhood(const Neighbourhood &) = delete;
    Neighbourhood &operator=(const Neighbourhood &) = delete;

  private:
    GuardPool &Pool;
    Variable *Outer;
    bool HasMoved;
  };

private:
  friend class Guard;
  Guard conjoin(Guard Left, Guard Right);
  Guard decide(Variable &Top, Guard IfFalse, Guard IfTrue);
  void spreadLevels();

  llvm::BumpPtrAllocator Arena;
  llvm::DenseMap<std::tuple<Variable *, uintptr_t, uintptr_t>, Guard> Unique;
  llvm::DenseMap<std::pair<uintptr_t, uintptr_t>, Guard> Conjunctions;
  Variable *Lowest = nullptr;
  Variable *Highest = nullptr;
  /// New variables go just above this one, or above all if it is null.
  Variable *Cursor = nullptr;
  size_t Conditions = 0;
  size_t MaxSteps;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_ENGINE_GUARD_H
