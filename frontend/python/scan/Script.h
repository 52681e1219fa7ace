/// \file
/// A Python source or model, and what its text alone tells.

#ifndef GPU_TIDY_FRONTEND_PYTHON_SCAN_SCRIPT_H
#define GPU_TIDY_FRONTEND_PYTHON_SCAN_SCRIPT_H

#include "frontend/python/Syntax.h"
#include "frontend/python/scan/Outline.h"
#include "llvm/ADT/SetVector.h"

namespace gpu_tidy::python {

/// A word, or some with dots between them, and what it may bring.
using Need = std::pair<llvm::StringRef, Features>;

struct Script : SourceFile {
  std::string Text;
  /// Why it could not be read, if so.
  std::string Problem;
  bool ImportsCuda = false;
  /// It may even where no import is in sight, since pools are known by name.
  bool MayUseCuda = false;
  /// The scripts behind Imports, and the models of the rest.
  llvm::SmallSetVector<Script *, 8> Helpers;
  /// Those that give fixtures as a conftest.py does.
  std::vector<Script *> Plugins;
  /// The GPU libraries that it imports and that have no model.
  llvm::SmallSetVector<llvm::StringRef, 2> Unmodelled;
  bool IsScanned = false;
  /// It is among the tests, or is a model.
  bool IsTestCode = false;
  /// For a model: the names without which its library makes no check fire.
  std::vector<Need> Needs;
  /// For a model: those in which it describes a module.
  std::vector<llvm::StringRef> Packages;
  /// The positions of the pieces that some file has to be parsed with.
  llvm::DenseSet<size_t> Wanted;
  bool IsWantedWhole = false;

  struct Mentions {
    /// Where it first names a modelled API, if it does.
    std::optional<size_t> First;
    Features Has = 0;
  };
  /// Those of CUDA's own packages.
  const Mentions &mentions() const;
  std::optional<Features> featuresOfWord(llvm::StringRef Word) const;
  /// What those of a model's Needs that it mentions may bring.
  Features mentionsOf(const Script &Library) const;
  llvm::ArrayRef<Piece> pieces() const;
  /// The first and last line of each definition that need not be parsed.
  std::vector<std::pair<unsigned, unsigned>> unwantedLines() const;

private:
  mutable std::optional<Mentions> Mentioned;
  mutable bool HasPlainWords = false;
  mutable llvm::SmallDenseMap<const Script *, Features> ByLibrary;
  mutable std::optional<std::vector<Piece>> Pieces;
};

/// Reads a model's `# needs KIND: WORD...` lines.
std::vector<Need> needsOf(llvm::StringRef Model);
std::vector<llvm::StringRef> packagesOf(llvm::StringRef Model);

} // namespace gpu_tidy::python

#endif // GPU_TIDY_FRONTEND_PYTHON_SCAN_SCRIPT_H
