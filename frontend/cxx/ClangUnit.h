/// \file
/// One C or C++ translation unit, for the plugin and the command alike.

#ifndef GPU_TIDY_FRONTEND_CXX_CLANGUNIT_H
#define GPU_TIDY_FRONTEND_CXX_CLANGUNIT_H

#include "frontend/Unit.h"
#include "frontend/UnitOptions.h"
#include "frontend/cxx/edit/Enclosing.h"
#include "frontend/cxx/lower/Locator.h"
#include "frontend/cxx/scan/Outline.h"
#include "llvm/ADT/StringSet.h"

namespace clang {
class ASTContext;
class Preprocessor;
} // namespace clang

namespace gpu_tidy::cxx {

struct Lowering;

class ClangUnit final : public Unit {
public:
  /// Must be made before parsing starts, to see which API names go by.
  ClangUnit(clang::Preprocessor &PP, const UnitOptions &Options);

  ~ClangUnit() override;

  void lower(clang::ASTContext &Parsed);

  /// Visits the project's functions that are named and have no body.
  void forEachUndefined(
      llvm::function_ref<void(const Symbol &, ir::Function &)> Visit);

  std::vector<Comment> commentsIn(const SourceText &File) override;
  std::string functionAt(ir::Location Where) override;
  llvm::Expected<Edit> render(const SetLimit &Remedy) override;

  Locator Places;
  /// The parser's errors in order, if they are kept.
  std::vector<std::pair<clang::SourceLocation, std::string>> Errors;
  /// Where the API is named in code that Clang has dropped.
  std::vector<clang::SourceLocation> DroppedCalls;
  llvm::StringSet<> InvalidNames;
  /// Whether a place is in a function body that was skipped on purpose.
  std::function<bool(clang::SourceLocation)> IsSkipped;

private:
  using Extent = std::pair<clang::SourceRange, ir::Function *>;
  void findDroppedCalls(llvm::ArrayRef<Extent> Lowered);

  clang::Preprocessor &PP;
  const UnitOptions &Options;
  clang::ASTContext *Context = nullptr;
  std::optional<Enclosing> Scopes;
  /// It owns the models, whose names the code holds.
  std::unique_ptr<Lowering> Whole;
  std::vector<std::pair<clang::SourceLocation, const Api *>> ApiTokens;
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_CLANGUNIT_H
