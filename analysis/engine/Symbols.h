/// \file
/// Unknown numbers, and the conditions that branches put on them.

#ifndef GPU_TIDY_ANALYSIS_ENGINE_SYMBOLS_H
#define GPU_TIDY_ANALYSIS_ENGINE_SYMBOLS_H

#include "analysis/engine/Paths.h"
#include <deque>
#include <limits>

namespace gpu_tidy {

struct Cell;

struct Symbol {
  static constexpr Atom::Kind AtomKind = Atom::Symbol;

  /// Why the value is unknown, from least to most that it might be.
  enum Source : uint8_t {
    Input,  ///< It predates the entry, so it is nothing made since.
    Unseen, ///< It comes from code or hardware that is not visible.
    Lost,   ///< The model gave up on it. It must never cause a finding.
  };

  Source From = Unseen;
  int64_t Minimum = std::numeric_limits<int64_t>::min();
  /// For ascending bounds, the paths on which the symbol is at most that.
  llvm::SmallVector<std::pair<int64_t, Guard>, 2> AtMost;
  /// The array that it points into, once it has been used as a pointer.
  Cell *Pointee = nullptr;
  /// It is a call's status, which is 0 for success.
  bool IsStatus = false;
  /// A number that it is known not to be.
  std::optional<int64_t> Never;
  /// Unseen code has returned it.
  bool IsAnswer = false;
  /// The program itself has compared it.
  bool IsCompared = false;
  /// As that of the ir::Global which it is the value of.
  std::optional<int64_t> Usual;
  /// How many unknown pointers were followed to reach it.
  unsigned Depth = 0;
};

inline bool isLost(Atom A) {
  const Symbol *S = A.get<Symbol>();
  return S && S->From == Symbol::Lost;
}

class Symbols {
public:
  explicit Symbols(Paths &P) : P(P) {}

  Atom fresh(Symbol::Source From = Symbol::Unseen);
  Atom lost() { return fresh(Symbol::Lost); }
  Atom atLeast(int64_t Minimum);
  /// The one unknown that stands for operation \p Tag on these operands.
  Atom derive(int64_t Tag, Atom Left, Atom Right = {});

  Guard truth(Atom A);
  Guard truth(const Value &V);
  Guard equal(Atom Left, Atom Right);
  Guard less(Atom Left, Atom Right);
  /// Where the code has found two numbers equal. Adds no new condition.
  Guard knownEqual(Atom Left, Atom Right);
  /// Any operation on numbers but a comparison.
  Atom arithmetic(ir::BinaryOp Kind, Atom Left, Atom Right);
  void assumeUnsigned(Atom A);
  /// How often a lost value has been tested.
  size_t guesses() const { return Guesses; }

private:
  /// Blank storage as the number that reading it gives.
  Atom number(Atom A);
  Atom difference(Atom Left, Atom Right);
  Guard atMost(Atom A, int64_t Bound);

  Paths &P;
  size_t Guesses = 0;
  std::deque<Symbol> All;
  llvm::DenseMap<std::tuple<int64_t, Atom, Atom>, Atom> Derived;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_ENGINE_SYMBOLS_H
