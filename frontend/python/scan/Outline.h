/// \file
/// What each part of a Python file defines and mentions, from its words alone.

#ifndef GPU_TIDY_FRONTEND_PYTHON_SCAN_OUTLINE_H
#define GPU_TIDY_FRONTEND_PYTHON_SCAN_OUTLINE_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <vector>

namespace gpu_tidy::python {

/// A statement at the top level, or a method of a class.
struct Piece {
  enum Type : uint8_t { Statement, Import, Function, Class, Method, Test };

  /// Whether it has this word, or these words with dots between them.
  bool mentions(llvm::StringRef Phrase) const;

  Type Is = Statement;
  /// Less its decorators.
  llvm::StringRef Text;
  llvm::SmallVector<llvm::StringRef, 1> Names;
  /// Each once. Those of comments and docstrings are left out.
  std::vector<llvm::StringRef> Words;
  /// The words of a class's header.
  llvm::SmallVector<llvm::StringRef, 0> Bases;
  /// For a method, the position of its class among the pieces.
  std::optional<size_t> Owner;
  /// With its decorators, counted from 1.
  unsigned FirstLine = 0, LastLine = 0;
  /// It may run around tests that do not mention it.
  bool SurroundsTests = false;
};

std::vector<Piece> outline(llvm::StringRef Text);

} // namespace gpu_tidy::python

#endif // GPU_TIDY_FRONTEND_PYTHON_SCAN_OUTLINE_H
