/// \file
/// Lints one C or C++ translation unit, for the plugin and the command alike.

#ifndef GPU_TIDY_CXX_UNITLINTER_H
#define GPU_TIDY_CXX_UNITLINTER_H

#include "Lint.h"
#include "clang/Basic/SourceLocation.h"
#include <functional>

namespace clang {
class ASTContext;
class Preprocessor;
} // namespace clang

namespace gpu_tidy::cxx {

inline clang::SourceLocation decode(uint32_t Raw) {
  return clang::SourceLocation::getFromRawEncoding(Raw);
}
/// The place in a file at which to report \p Where.
clang::SourceLocation fileLocation(ir::Location Where,
                                   const clang::SourceManager &Sources);
inline ir::Location toLocation(clang::SourceLocation Point) {
  return {Point.getRawEncoding(), 0, 0};
}

class UnitLinter {
public:
  /// Must be made before parsing starts, to see which API names go by.
  UnitLinter(clang::Preprocessor &PP, Settings Options);
  UnitLinter(const UnitLinter &) = delete;
  UnitLinter &operator=(const UnitLinter &) = delete;

  /// The findings, each once, with locations for fileLocation().
  LintResult run(clang::ASTContext &Context);

  /// The parser's errors in order, if the front end keeps them.
  std::vector<Note> Errors;
  /// What the front end knows that it has missed.
  std::vector<Gap> Gaps;
  /// Whether a place is in a function body that was skipped on purpose.
  std::function<bool(clang::SourceLocation)> IsSkipped;
  /// If set, receives the IR.
  llvm::raw_ostream *Dump = nullptr;

private:
  using Extent = std::pair<clang::SourceRange, ir::Function *>;
  void findDroppedCalls(clang::ASTContext &Context,
                        llvm::ArrayRef<Extent> Lowered);

  clang::Preprocessor &PP;
  Settings Options;
  std::vector<std::pair<clang::SourceLocation, const Api *>> ApiTokens;
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_CXX_UNITLINTER_H
