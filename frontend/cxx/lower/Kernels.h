/// \file
/// What can be told of device code, which is never lowered.

#ifndef GPU_TIDY_FRONTEND_CXX_LOWER_KERNELS_H
#define GPU_TIDY_FRONTEND_CXX_LOWER_KERNELS_H

#include "clang/AST/Decl.h"

namespace gpu_tidy::cxx {

/// A kernel writes through a non-const pointer, unless its body shows that it
/// only reads.
bool mayWrite(const clang::FunctionDecl &Kernel,
              const clang::ParmVarDecl &Parameter);
/// Whether it uses system-wide atomics, or spins on a flag.
bool ordersItself(const clang::FunctionDecl &Kernel);
/// Whether it is declared __managed__.
bool isManaged(const clang::VarDecl &Variable);

bool usesAtomics(const clang::FunctionDecl &Kernel);
/// Where the body of a kernel names a managed variable that it changes.
llvm::SmallVector<const clang::Expr *>
managedWrittenBy(const clang::Expr &Kernel);

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_LOWER_KERNELS_H
