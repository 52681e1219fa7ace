/// \file
/// Turns Clang's locations into the IR's, and back.

#ifndef GPU_TIDY_FRONTEND_CXX_LOWER_LOCATOR_H
#define GPU_TIDY_FRONTEND_CXX_LOWER_LOCATOR_H

#include "analysis/ir/IR.h"
#include "clang/Basic/SourceManager.h"

namespace gpu_tidy::cxx {

class Locator {
public:
  /// Gives a file's text as it is on disk, if Clang has been given another.
  using TextLookup =
      std::function<std::optional<llvm::StringRef>(clang::FileID)>;

  explicit Locator(const clang::SourceManager &Sources) : Sources(Sources) {}

  /// \p Point, in the statement of \p Around.
  ir::Location locate(clang::SourceLocation Point,
                      const ir::Location &Around = {});
  ir::Location locate(clang::SourceLocation Point,
                      clang::SourceRange Statement);
  /// Always a location in a file, and not in a macro.
  clang::SourceLocation decode(const ir::Location &Where) const;

  TextLookup OriginalText;
  std::function<bool(clang::FileID)> IsLinked;
  /// Then no file is the project's.
  bool IsOfModel = false;

private:
  const clang::SourceManager &Sources;
  std::deque<SourceText> Texts;
  llvm::DenseMap<clang::FileID, const SourceText *> ByFile;
  llvm::DenseMap<const SourceText *, clang::FileID> Files;
};

std::string realPathOf(clang::FileID File, const clang::SourceManager &Sources);

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_LOWER_LOCATOR_H
