/// \file
/// In a template, or after an error, Clang gives an expression no type. Where
/// it is a container or of a model's class, the declarations around it often
/// still tell.

#ifndef GPU_TIDY_FRONTEND_CXX_LOWER_LIKELYTYPES_H
#define GPU_TIDY_FRONTEND_CXX_LOWER_LIKELYTYPES_H

#include "clang/AST/Expr.h"

namespace gpu_tidy::cxx {

/// The type of \p E, or else such a class that it is declared to be of.
/// \p Rejected is the variable that it names, if Clang has dropped the name.
clang::QualType likelyTypeOf(const clang::Expr &E,
                             const clang::VarDecl *Rejected = nullptr);

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_LOWER_LIKELYTYPES_H
