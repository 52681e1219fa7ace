/// \file
/// What an expression can evaluate to, and on which paths.

#ifndef GPU_TIDY_ANALYSIS_ENGINE_VALUE_H
#define GPU_TIDY_ANALYSIS_ENGINE_VALUE_H

#include "analysis/engine/Guard.h"
#include "analysis/ir/IR.h"
#include "llvm/ADT/SmallVector.h"
#include <optional>

namespace gpu_tidy {

/// A node in the context of the calls that led to it.
struct Site {
  const ir::Node *At;
  const Site *Caller;
};

/// A value on one path.
struct Atom {
  enum Kind : uint8_t {
    Int,       ///< Number.
    Symbol,    ///< An unknown, plus Number.
    String,    ///< Text or a field name, whose key is Number.
    Blank,     ///< Never set since its Origin; Number is 1 if zeroed.
    Address,   ///< Of a Cell.
    Object,    ///< The contents of a Cell that has members.
    Closure,   ///< A function and its captures.
    Primitive, ///< Number holds its hints.
    /// This and all that follow are kinds of the domain's handles.
    FirstHandle,
  };

  Kind Is = Int;
  int64_t Number = 0;
  const void *Target = nullptr;

  static constexpr Kind handleKind(uint8_t Which) {
    return static_cast<Kind>(FirstHandle + Which);
  }
  static Atom integer(int64_t Number) { return {Int, Number}; }
  static Atom key(llvm::StringRef Name) { return {String, ir::keyOf(Name)}; }
  /// Refers to any of the model's objects, which name their own kind.
  template <typename T> static Atom of(const T &Object, int64_t Number = 0) {
    return {T::AtomKind, Number, &Object};
  }

  template <typename T> T *get() const {
    return Is == T::AtomKind ? static_cast<T *>(const_cast<void *>(Target))
                             : nullptr;
  }
  /// That of a string literal; empty for anything else.
  llvm::StringRef text() const {
    return Is == String && Target ? static_cast<const ir::Node *>(Target)->Name
                                  : "";
  }
  bool isHandle() const { return Is >= FirstHandle; }
  std::optional<int64_t> constant() const {
    if (Is == Blank && Number != 0)
      return 0;
    return Is == Int ? std::optional(Number) : std::nullopt;
  }
  bool operator==(const Atom &) const = default;
};

/// Where storage was last made blank.
struct Origin {
  static constexpr Atom::Kind AtomKind = Atom::Blank;
  /// The declaration, or the statement that discarded real contents.
  const Site *Made;
  /// The latest statement to blank it again.
  const Site *Cleared;
};

struct Alternative {
  Guard When;
  Atom What;
};

/// Atoms under disjoint guards that together cover the paths being run.
class Value {
public:
  Value() = default;
  Value(Atom What) : Alternatives{{Guard::always(), What}} {}

  /// 1 on the paths of \p Holds, and 0 on the others.
  static Value boolean(Guard Holds);

  void add(Guard When, Atom What);
  void add(Guard When, const Value &Other);
  /// Takes the value \p Other on the paths of \p When.
  void replace(Guard When, const Value &Other);
  /// The same value on \p Paths, as simply as it can be put.
  Value on(Guard Paths) const;

  std::optional<Atom> single() const {
    return size() == 1 ? std::optional(begin()->What) : std::nullopt;
  }
  std::optional<int64_t> constant() const {
    return size() == 1 ? begin()->What.constant() : std::nullopt;
  }
  bool empty() const { return Alternatives.empty(); }
  size_t size() const { return Alternatives.size(); }
  const Alternative *begin() const { return Alternatives.begin(); }
  const Alternative *end() const { return Alternatives.end(); }

private:
  llvm::SmallVector<Alternative, 1> Alternatives;
};

} // namespace gpu_tidy

template <> struct llvm::DenseMapInfo<gpu_tidy::Atom> {
  using Atom = gpu_tidy::Atom;
  static Atom getEmptyKey() { return {Atom::Object, -1}; }
  static Atom getTombstoneKey() { return {Atom::Object, -2}; }
  static unsigned getHashValue(const Atom &A) {
    return DenseMapInfo<std::pair<int64_t, const void *>>::getHashValue(
        {A.Number, A.Target});
  }
  static bool isEqual(const Atom &A, const Atom &B) { return A == B; }
};

#endif // GPU_TIDY_ANALYSIS_ENGINE_VALUE_H
