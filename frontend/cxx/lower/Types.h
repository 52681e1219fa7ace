/// \file
/// Questions about Clang's types and declarations, in the model's terms.

#ifndef GPU_TIDY_FRONTEND_CXX_LOWER_TYPES_H
#define GPU_TIDY_FRONTEND_CXX_LOWER_TYPES_H

#include "analysis/gpu/Api.h"
#include "frontend/Model.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/Expr.h"

namespace gpu_tidy::cxx {

/// The class that the command declares in place of a type that is missing.
constexpr llvm::StringLiteral MissingTypeName = "__gpu_tidy_missing";

/// How a library class is summarised.
enum class Shape : uint8_t {
  /// Not a library class: its code is lowered.
  Own,
  /// Treated as the one value that it wraps, such as an iterator or a string.
  Scalar,
  Sequence,
  Array,
  Map,
  Pair,
  Tuple,
  Optional,
  Pointer,
  /// A pointer and a length.
  View,
  Thread,
  /// Of the standard library or a test framework, with nothing to track.
  Inert,
};

llvm::StringRef nameOf(const clang::NamedDecl &D);
/// The variable that a reader would say \p E is about, such as `a` in `&a[i]`.
llvm::StringRef subjectOf(const clang::Expr &E);
llvm::SmallVector<const clang::Expr *> childrenOf(const clang::Expr &E);
llvm::StringRef outermostNamespace(const clang::Decl &D);
bool isStandard(const clang::Decl &D);
bool isFramework(const clang::Decl &D);

/// The definition of a class, or of the template that a dependent type names.
const clang::CXXRecordDecl *recordOf(clang::QualType T);
Shape shapeOf(clang::QualType T);
bool isClassNamed(clang::QualType T, llvm::StringRef Name);
/// A template's type argument; null if there is none.
clang::QualType typeArgument(clang::QualType T, unsigned Position);
/// The length of a built-in array or std::array, if it is known.
std::optional<int64_t> fixedLength(clang::QualType T);
clang::QualType withoutPointer(clang::QualType T);
clang::QualType elementType(clang::QualType T);

/// What \p T is, or is an array of. It is an outdated one if it has no limit.
const Descriptor *descriptorOf(clang::QualType T);
/// The limit of a descriptor, or of an array's; null for any other type.
const clang::FieldDecl *limitOf(clang::QualType T);
inline bool isDescriptor(clang::QualType T) { return limitOf(T) != nullptr; }
bool containsDescriptor(clang::QualType T);
/// The size in bytes of a number; 0 for any other type.
int64_t widthOf(clang::QualType T, const clang::ASTContext &Context);
bool isStatus(clang::QualType T);
/// Whether nothing is known of \p T, as it is missing or a template parameter.
bool isUnknown(clang::QualType T);

/// \p Record and its bases, most derived first.
llvm::SmallVector<const clang::CXXRecordDecl *>
lineageOf(const clang::CXXRecordDecl &Record);
bool accepts(const clang::FunctionDecl &F, size_t ArgumentCount);
/// The most derived method with this name that takes that many arguments.
const clang::CXXMethodDecl *findMethod(const clang::CXXRecordDecl &Record,
                                       llvm::StringRef Name,
                                       size_t ArgumentCount);
/// The only call operator of a class, if it has just one.
const clang::CXXMethodDecl *callOperatorOf(const clang::CXXRecordDecl &Record);

/// The model of the library whose namespace holds \p D, or that has its name,
/// or null.
const Model *modelOf(const clang::Decl &D);
/// The name of a field's cell. One that hides a base's has a cell of its own.
std::string cellOf(const clang::FieldDecl &Field);

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_LOWER_TYPES_H
