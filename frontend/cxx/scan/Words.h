/// \file
/// What the words of C and C++ source may bring.

#ifndef GPU_TIDY_FRONTEND_CXX_SCAN_WORDS_H
#define GPU_TIDY_FRONTEND_CXX_SCAN_WORDS_H

#include "frontend/Model.h"
#include "frontend/Vocabulary.h"

namespace gpu_tidy::cxx {

struct Chunk;
struct Outline;

/// That of the APIs.
const Vocabulary &vocabulary();

/// The names that one model defines. They are as common as `copy` and `stream`,
/// so they count only where they are written as the library's.
class ModelWords {
public:
  static const ModelWords &of(const Model &Library);
  explicit ModelWords(const Model &Library);
  ~ModelWords();

  const Outline &outline() const { return *Own; }
  Bearing lookup(llvm::StringRef Word) const;
  /// \p IsOpen: the library's names need no qualifier.
  Bearing bearingOf(const Outline &File, const Chunk &C, bool IsOpen) const;

private:
  const Model &Library;
  std::unique_ptr<Outline> Own;
  std::optional<Vocabulary> Defined;
  /// The names that its functions stand for, beyond their own.
  std::vector<std::pair<llvm::GlobPattern, Bearing>> Patterns;
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_SCAN_WORDS_H
