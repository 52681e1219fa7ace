/// \file
/// Lowers the end of objects: destructors, written or implicit, and `delete`.

#ifndef GPU_TIDY_FRONTEND_CXX_LOWER_DESTRUCTION_H
#define GPU_TIDY_FRONTEND_CXX_LOWER_DESTRUCTION_H

#include "frontend/cxx/lower/Lowerer.h"

namespace gpu_tidy::cxx {

class Destruction : Lowerer {
public:
  using Lowerer::Lowerer;

  bool needsDestroying(QualType T);
  Node destroy(Node Place, QualType T);
  Node destroyLater(Node Place, QualType T, unsigned Flags = 0);
  Node discard(Node Pointer);
  Node deleteObject(Node Pointer, QualType T);
  ir::Function &addMethod(const clang::CXXRecordDecl &Record);
  const ir::Function &destructorOf(const clang::CXXRecordDecl &Record);

private:
  llvm::DenseMap<const clang::Decl *, ir::Function *> Destructors;
  llvm::DenseMap<const clang::Type *, bool> NeedsDestroying;
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_LOWER_DESTRUCTION_H
