/// \file
/// The words that make a file worth parsing. They follow from the API's rows
/// and from the models, in the same way for both languages.

#ifndef GPU_TIDY_FRONTEND_VOCABULARY_H
#define GPU_TIDY_FRONTEND_VOCABULARY_H

#include "analysis/gpu/Api.h"
#include "llvm/ADT/StringMap.h"

namespace gpu_tidy {

/// What mentioning a word may bring.
struct Bearing {
  Features Has = 0;
  /// As Api::concerns().
  Features Concerns = 0;

  static Bearing of(const Api &Row) { return {Row.features(), Row.concerns()}; }
  Bearing &operator|=(Bearing Other) {
    Has |= Other.Has;
    Concerns |= Other.Concerns;
    return *this;
  }
  bool operator==(const Bearing &) const = default;
};

class Vocabulary {
public:
  /// A function or a class of a model.
  struct Definition {
    llvm::SmallVector<llvm::StringRef, 2> Names;
    std::vector<llvm::StringRef> Mentions;
    /// What it releases may be for its caller to ask for, as in a class.
    bool ReleasesOnRequest = false;
  };
  /// Finds the row that a word stands for, as a language spells it.
  using RowFinder = const Api *(*)(llvm::StringRef);

  Vocabulary(RowFinder FindRow, llvm::ArrayRef<Definition> Modelled);

  Bearing lookup(llvm::StringRef Word) const;
  /// As lookup, but only for a word that is no row's.
  Bearing lookupDefined(llvm::StringRef Word) const {
    return Words.lookup(Word);
  }
  /// The words of the models and descriptors that bring anything.
  auto words() const { return Words.keys(); }

private:
  Bearing bearingOf(const Definition &D) const;

  RowFinder FindRow;
  llvm::StringMap<Bearing> Words;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_FRONTEND_VOCABULARY_H
