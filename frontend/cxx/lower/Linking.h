/// \file
/// Sends a call to what a model or an option says of its function.

#ifndef GPU_TIDY_FRONTEND_CXX_LOWER_LINKING_H
#define GPU_TIDY_FRONTEND_CXX_LOWER_LINKING_H

#include "analysis/ir/Linker.h"
#include "frontend/cxx/lower/Intrinsics.h"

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

  /// These are empty where no model has a body for what is called.
  std::optional<Result> call(const Call &C);
  Node construct(Node Place, QualType T, ExprList Arguments);
  /// An operator that Clang has not resolved, as its operands are dependent.
  std::optional<Result> operation(const Expr &Whole,
                                  clang::OverloadedOperatorKind Operator,
                                  ExprList Operands);
  /// An object of unknown type that is nothing but a handle is some model's
  /// wrapper. Where only one has such a method, this calls it, and else does
  /// \p Otherwise.
  Node callIfWrapper(const Call &C, Node Object, Node Otherwise);
  /// `&v[i]`, which reads nothing, though a container's subscript may.
  Node elementAddress(const Expr &Element);

  bool describes(const clang::CXXRecordDecl &Record);
  /// The model's DestructorName, CopierName or MoverName of a class, or null.
  const ir::Function *special(const clang::CXXRecordDecl &Record,
                              llvm::StringRef Name);

private:
  /// Whether a model speaks for \p D. If so, it is now loaded.
  bool load(const clang::Decl &D);
  bool load(const Model *Library);
  const ir::Overload *findMethod(const Call &C, llvm::StringRef Name,
                                 ExprList Arguments);
  const ir::Overload *findFunction(const Call &C, ExprList Arguments);
  Result emit(const ir::Overload &Chosen, const Call &C, ExprList Arguments);

  const Model *BeingRead;
  Intrinsics Builtins;
  ir::Linker Symbols;
  llvm::SmallDenseMap<const Model *, std::unique_ptr<ModelUnit>, 2> Loaded;
  llvm::DenseMap<clang::FileID, bool> LibraryHeaders;
};

constexpr llvm::StringLiteral DestructorName = "~", CopierName = "&",
                              MoverName = "&&", AnyWrapperName = "?";

/// The name of a function or a class, for the linker.
std::string symbolNameOf(const clang::NamedDecl &D);
/// As much of a type as a model and its library are sure to agree on.
std::string symbolNameOf(QualType T);
std::string memberNameOf(const clang::FunctionDecl &Method);
inline std::string memberName(llvm::StringRef Class, llvm::StringRef Member) {
  return (Class + "::" + Member).str();
}
/// The type of \p E, or in a template the class that it is declared to be of.
QualType likelyTypeOf(const Expr &E);

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_LOWER_LINKING_H
