/// \file
/// Sends a call to what a model or an option says of its function.

#ifndef GPU_TIDY_FRONTEND_CXX_LOWER_LINKING_H
#define GPU_TIDY_FRONTEND_CXX_LOWER_LINKING_H

#include "analysis/ir/Linker.h"
#include "frontend/cxx/lower/Lowerer.h"

namespace gpu_tidy::cxx {

class ModelUnit;

class Linking : Lowerer {
public:
  /// \p BeingRead is the model that is being lowered, if it is one.
  Linking(Lowering &Whole, const Model *BeingRead);
  ~Linking();

  const Model *beingRead() const { return BeingRead; }
  /// Whether \p D is a modelled library's own, and not merely in its namespace.
  bool isInLibrary(const clang::Decl &D);
  /// The API function that a function of the project is to be taken for.
  const Api *wrappedBy(llvm::StringRef Name,
                       const clang::FunctionDecl *Declared) const;
  /// A call to the model of a function, or of a constructor of a class. Null if
  /// there is none.
  Node call(const clang::NamedDecl &Callee, Node Object, ExprList Arguments);

private:
  void load(const Model &Library);

  const Model *BeingRead;
  ir::Linker Symbols;
  llvm::SmallDenseMap<const Model *, std::unique_ptr<ModelUnit>, 2> Loaded;
  llvm::DenseMap<clang::FileID, bool> LibraryHeaders;
};

/// The name of a function, or of a class's constructors, for the linker.
std::string symbolNameOf(const clang::NamedDecl &D);
/// As much of a type as a model and its library are sure to agree on.
std::string symbolNameOf(QualType T);

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_LOWER_LINKING_H
