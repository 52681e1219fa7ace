/// \file
/// A model, parsed by itself. It so means the same beside a library's real
/// headers as with none.

#ifndef GPU_TIDY_FRONTEND_CXX_LOWER_MODELUNIT_H
#define GPU_TIDY_FRONTEND_CXX_LOWER_MODELUNIT_H

#include "frontend/cxx/lower/Lowering.h"

namespace clang {
class ASTUnit;
} // namespace clang

namespace gpu_tidy::cxx {

class ModelUnit {
public:
  /// Offers the model's functions to \p Symbols. They are lowered into \p Code.
  ModelUnit(const Model &Library, ir::Module &Code, ir::Linker &Symbols);
  ~ModelUnit();

private:
  void offer(const clang::DeclContext &Scope, ir::Linker &Symbols);

  std::unique_ptr<clang::ASTUnit> Parsed;
  UnitOptions Options;
  Locator Places;
  Lowering Lowerer;
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_LOWER_MODELUNIT_H
