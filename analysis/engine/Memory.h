/// \file
/// The program's storage: a forest of cells, made as they are first used.

#ifndef GPU_TIDY_ANALYSIS_ENGINE_MEMORY_H
#define GPU_TIDY_ANALYSIS_ENGINE_MEMORY_H

#include "analysis/engine/Symbols.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace gpu_tidy {

struct Cell;

/// What the domain knows of a cell and its members.
struct Annotation {
  /// The cell whose note it is.
  Cell *Storage = nullptr;
  /// The cell is being moved from, so this goes to where it is copied next.
  bool IsMoving = false;
};

struct Cell {
  static constexpr Atom::Kind AtomKind = Atom::Address;

  /// A scalar's value, or what an object's untouched members derive from.
  Value Content;
  /// The paths on which the cell exists.
  Guard Born;
  Cell *Parent = nullptr;
  /// Its field name or index in the parent.
  Atom Key;
  llvm::MapVector<Atom, Cell *> Members;
  const ir::Class *Class = nullptr;
  Annotation *Note = nullptr;
  /// An element was written, so an unrelated index may name that one.
  bool HasWrittenElement = false;
  /// It is reached through an unknown pointer, so others can see it.
  bool IsForeign = false;

  bool isElement() const { return Parent && Key.Is != Atom::String; }
  /// The array that a pointer to this cell ranges over, or else the cell.
  Cell &region() { return isElement() ? *Parent : *this; }
};

struct Closure {
  static constexpr Atom::Kind AtomKind = Atom::Closure;
  const ir::Function *Code;
  llvm::SmallVector<std::pair<ir::VariableId, Value>, 2> Captures;
};

/// Every operation acts on the current paths.
class Memory {
public:
  Memory(Paths &P, Symbols &S) : P(P), S(S) {}

  Cell &allocate(Atom Content);
  Atom blank(const Site &Made, bool Zeroed);
  /// A function that captures nothing is the same each time.
  Atom closure(Closure C);

  /// The cell that \p Pointer points to. Any atom points to something.
  Cell &pointee(Atom Pointer);
  Cell &member(Cell &Object, Atom Key);
  Value member(const Value &Pointer, Atom Key);
  /// Pointer arithmetic.
  Cell &advance(Cell &From, Atom Distance);

  Value load(Cell &From);
  Value load(const Value &Pointer);
  /// Follows field names from \p Pointer and loads what they lead to.
  Value load(Value Pointer, llvm::ArrayRef<llvm::StringRef> Fields);
  void store(Cell &To, const Value &V);
  void store(const Value &Pointer, const Value &V);
  /// Stores \p Blank, but what was blank already keeps its origin.
  void clear(Cell &To, Atom Blank);

  /// Visits every atom that can be reached from \p V, through members,
  /// pointers and captures.
  void walk(const Value &V, llvm::function_ref<void(Atom)> Visit);
  /// Makes the contents of \p C unknown.
  void scramble(Cell &C, Atom Unknown);

  /// Told of each atom that is no longer tracked where it was.
  std::function<void(Atom)> OnLost;

  /// The roots that code outside the entry can see.
  llvm::ArrayRef<Cell *> foreignCells() const { return Foreign; }
  /// While set, collects the cells that are stored to.
  std::vector<Cell *> *Journal = nullptr;

private:
  Atom inherit(Atom Content, Atom Key);
  void setContent(Cell &To, const Value &V);
  void assign(Cell &To, Atom A);
  void copy(Cell &To, Cell &From);
  void collapse(Cell &C, Guard When);

  Paths &P;
  Symbols &S;
  std::deque<Cell> Cells;
  std::deque<Origin> Origins;
  std::deque<Closure> Closures;
  llvm::DenseMap<const ir::Function *, const Closure *> PlainFunctions;
  std::vector<Cell *> Foreign;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_ENGINE_MEMORY_H
