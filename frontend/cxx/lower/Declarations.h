/// \file
/// Lowers functions, classes, variables and lambdas.

#ifndef GPU_TIDY_FRONTEND_CXX_LOWER_DECLARATIONS_H
#define GPU_TIDY_FRONTEND_CXX_LOWER_DECLARATIONS_H

#include "frontend/cxx/lower/Lowerer.h"

namespace gpu_tidy::cxx {

class Declarations : Lowerer {
public:
  using Lowerer::Lowerer;

  bool isVisible(const clang::Decl &D) const;
  static const clang::FunctionDecl *definitionOf(const clang::FunctionDecl &F);
  ir::Function &addFunction(const clang::NamedDecl &For);
  ir::Function &function(const clang::FunctionDecl &F);
  ir::Class &classOf(const clang::CXXRecordDecl &Record);
  void addSiblings(const clang::CXXRecordDecl &Record);
  static std::string overrideKey(const clang::CXXMethodDecl &Method);
  const ir::Global &global(const clang::VarDecl &Variable);
  ir::VariableId idOf(const void *Declaration);
  Node variable(const clang::ValueDecl &Variable);
  Node declare(const clang::VarDecl &Variable);
  Node initialiseVariable(Node Place, const clang::VarDecl &Variable);
  Node destroyUnknown(const clang::VarDecl &Variable);
  Node decompose(const clang::DecompositionDecl &Whole);
  /// A generic lambda's closure, as the instance that a call has chosen.
  Node asInstance(Node Closure, const clang::FunctionDecl *Called);
  Node lambda(const clang::LambdaExpr &E);
  /// Gives a body to each function that has been named, and to those they name.
  void defineAll();

  /// The text of each function that was lowered.
  std::vector<std::pair<clang::SourceRange, ir::Function *>> Extents;

  /// The project's functions that have no definition.
  std::vector<std::pair<const clang::FunctionDecl *, ir::Function *>> Bodiless;

private:
  bool isFollowedLibrary(const clang::Decl &D) const;
  void define(ir::Function &Into, const clang::FunctionDecl &F);
  void addParameters(ir::Function &Into, const clang::FunctionDecl &F);

  llvm::DenseMap<const void *, ir::VariableId> Ids;
  llvm::DenseMap<const clang::Decl *, ir::Function *> Functions;
  llvm::DenseMap<const clang::Decl *, ir::Class *> Classes;
  llvm::DenseMap<const clang::Decl *, ir::Global *> Globals;
  std::vector<std::pair<ir::Function *, const clang::FunctionDecl *>> Undefined;
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_LOWER_DECLARATIONS_H
