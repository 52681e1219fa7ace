/// \file
/// What can be told about a file from its tokens alone.
///
/// An outline takes a thousandth of the time of a parse. It errs towards too
/// many definitions and mentions, so what it shows cannot matter can be
/// skipped.

#ifndef GPU_TIDY_FRONTEND_CXX_SCAN_OUTLINE_H
#define GPU_TIDY_FRONTEND_CXX_SCAN_OUTLINE_H

#include "frontend/Vocabulary.h"
#include "llvm/Support/MemoryBuffer.h"
#include <vector>

namespace gpu_tidy::cxx {

/// Clang's own limit, past which it stops parsing.
constexpr unsigned MaxBracketDepth = 2048;

struct Include {
  llvm::StringRef Name;
  bool IsAngled;
  /// It is under an #if other than the include guard.
  bool IsConditional;
};

/// A function as other source files know it.
struct Symbol {
  /// The innermost class or namespace around it, and its own name.
  llvm::StringRef Scope, Name;
  /// It can be called without being named, as a constructor or an overrider is.
  bool IsImplicit = false;

  using Key = uint32_t;
  Key key() const;
};

/// A macro's definition, or a declaration at namespace scope.
struct Chunk {
  unsigned Begin = 0, End = 0;
  llvm::SmallVector<llvm::StringRef, 2> Defines;
  /// The functions that it declares and leaves to some source file, and the one
  /// that it defines for other files.
  std::vector<Symbol> Imports;
  std::optional<Symbol> Export;
  /// Those after the first \p Unbound are only ever named as members.
  std::vector<llvm::StringRef> Mentions;
  unsigned Unbound = 0;
  /// How many of them come before its body.
  unsigned InHead = ~0U;
  /// A guess at what it costs to parse, in tokens of plain code.
  unsigned Weight = 0;
  /// A function's body, if it can be left out when this is not needed.
  unsigned BodyBegin = 0, BodyEnd = 0;
  /// Code can depend on it only by mentioning a name that it defines.
  bool IsRemovable = false;
  /// It neither opens nor closes a namespace, nor brings in one's names.
  bool IsSelfContained = false;
  /// A macro heads it that is named like those of tests.
  bool IsTest = false;
  /// Another source file may give its names to something else.
  bool IsLocal = false;
  /// It defines a template of a free function.
  bool IsFunctionTemplate = false;
  /// It runs around the tests of its program: an environment, a listener or the
  /// `main` that starts them.
  bool SurroundsTests = false;
  bool HoldsInclude = false;
  bool IsMacro = false;
  bool IsObjectMacro = false;
  bool Pastes = false;

  /// Of the known words that it mentions.
  Bearing bearing() const;

  /// What ModelWords has found of it.
  struct ModelBearing {
    const void *Of;
    bool IsOpen;
    Bearing Is;
  };
  mutable llvm::SmallVector<ModelBearing, 0> InModels;

private:
  mutable std::optional<Bearing> Known;
};

/// The text that one #if, #elif or #else controls.
struct Branch {
  /// The value of a macro that takes arguments.
  static constexpr int64_t AnyCall = INT64_MAX;

  unsigned Begin = 0, End = 0;
  /// Indices of the branch around this one, and of the one before it.
  std::optional<size_t> Parent, Previous;
  /// The macros, with values, that would have to be defined for it to be taken.
  llvm::SmallVector<std::pair<llvm::StringRef, int64_t>, 1> Wants;
  /// Those whose absence takes it, and whose presence a later one wants.
  llvm::SmallVector<llvm::StringRef, 1> Shuns;
  std::vector<llvm::StringRef> Mentions;
  /// The macros that it defines as 1 or nothing, which is on, or as 0.
  llvm::SmallVector<std::pair<llvm::StringRef, bool>, 0> Switches;
};

/// A name in capitals at a place where only a macro can stand.
struct MacroUse {
  enum Type : uint8_t {
    TestHead,  ///< NAME(...) { at namespace scope.
    BlockHead, ///< NAME(...) { in a function.
    Statement, ///< NAME(...) with no semicolon.
    Word,      ///< NAME before a declaration or a statement.
  };
  llvm::StringRef Name;
  Type Is;
};

struct Outline {
  std::string Path;
  std::unique_ptr<llvm::MemoryBuffer> Text;
  /// Why it cannot be parsed, if it cannot.
  std::string Problem;
  /// Text differs from the file: brackets were added to close a half-written
  /// function. Lines and columns are the same.
  bool IsRepaired = false;

  std::vector<Include> Includes;
  /// In order, and not overlapping.
  std::vector<Chunk> Declarations;
  std::vector<Chunk> Macros;
  std::vector<Branch> Branches;
  std::vector<MacroUse> MacroUses;
  std::vector<llvm::StringRef> Directives, Namespaces;
  /// The outermost namespaces of its using-directives.
  std::vector<llvm::StringRef> Opened;
  size_t Weight = 0;
  bool HoldsTests = false;
  bool HasMain = false;
  bool HasChevrons = false;
  bool NeedsCxx20 = false;
  /// It has a branch for C++20.
  bool AsksForCxx20 = false;

  const Chunk *declarationAt(unsigned Offset) const;
};

Outline outline(llvm::StringRef Path, std::unique_ptr<llvm::MemoryBuffer> Text);

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_SCAN_OUTLINE_H
