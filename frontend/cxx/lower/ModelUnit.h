/// \file
/// Offers a model's functions and classes to the linker.

#ifndef GPU_TIDY_FRONTEND_CXX_LOWER_MODELUNIT_H
#define GPU_TIDY_FRONTEND_CXX_LOWER_MODELUNIT_H

#include "frontend/cxx/lower/Lowering.h"

namespace gpu_tidy::cxx {

class ModelUnit {
public:
  /// What is chosen from \p Symbols is lowered into \p Code.
  ModelUnit(const Model &Library, ir::Module &Code, ir::Linker &Symbols);

  /// The names of its classes, but for the wrappers.
  std::vector<std::string> Classes;

private:
  void offer(const clang::DeclContext &Scope);
  void offer(const clang::FunctionDecl &F, llvm::StringRef Name);
  void offer(const clang::CXXRecordDecl &Class, llvm::StringRef Name);
  std::function<const ir::Function &()>
  definer(std::function<const ir::Function &()> Declare);

  ir::Linker &Symbols;
  llvm::DenseSet<const clang::CXXMethodDecl *> Offered;
  UnitOptions Options;
  Locator Places;
  Lowering Lowerer;
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_LOWER_MODELUNIT_H
