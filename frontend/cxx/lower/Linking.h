/// \file
/// Sends a call to what a model or an option says of its function.

#ifndef GPU_TIDY_FRONTEND_CXX_LOWER_LINKING_H
#define GPU_TIDY_FRONTEND_CXX_LOWER_LINKING_H

#include "analysis/ir/Linker.h"
#include "frontend/cxx/lower/Intrinsics.h"
#include "frontend/cxx/lower/LikelyTypes.h"
#include "llvm/ADT/MapVector.h"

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
  /// Calls a method of an object whose type is not known, if that turns out to
  /// be a model's, and else does \p Otherwise. A mere handle is taken for the
  /// one wrapper that has such a method.
  Result dispatch(const Call &C, llvm::StringRef Method, Result Otherwise);
  /// `&v[i]`, which reads nothing, though a container's subscript may.
  Node elementAddress(const Expr &Element);

  bool describes(const clang::CXXRecordDecl &Record);
  /// The model's DestructorName, CopierName or MoverName of a class, or null.
  const ir::Function *special(const clang::CXXRecordDecl &Record,
                              llvm::StringRef Name);

private:
  llvm::StringRef namespaceMeantBy(llvm::StringRef Name);
  /// Whether a model speaks for \p D. If so, it is now loaded.
  bool load(const clang::Decl &D);
  bool load(const Model *Library);
  const ir::Overload *findMethod(const Call &C, llvm::StringRef Name,
                                 ExprList Arguments);
  const ir::Overload *findFunction(const Call &C, ExprList Arguments);
  Result emit(const ir::Overload &Chosen, const Call &C, ExprList Arguments);

  const Model *BeingRead;
  bool IsDispatching = false;
  Intrinsics Builtins;
  ir::Linker Symbols;
  llvm::MapVector<const Model *, std::unique_ptr<ModelUnit>> Loaded;
  llvm::DenseMap<clang::FileID, bool> LibraryHeaders;
  llvm::StringMap<llvm::StringRef> Namespaces;
};

constexpr llvm::StringLiteral DestructorName = "~", CopierName = "&",
                              MoverName = "&&", AnyWrapperName = "?";

/// Whether a model's class is one value with what it wraps.
bool isWrapper(const clang::CXXRecordDecl &Class);
/// The name of a function or a class, for the linker.
std::string symbolNameOf(const clang::NamedDecl &D);
/// As much of a type as a model and its library are sure to agree on.
std::string symbolNameOf(QualType T);
std::string memberNameOf(const clang::FunctionDecl &Method);
inline std::string memberName(llvm::StringRef Class, llvm::StringRef Member) {
  return (Class + "::" + Member).str();
}

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_LOWER_LINKING_H
