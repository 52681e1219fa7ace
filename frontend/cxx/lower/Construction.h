/// \file
/// Lowers how objects are initialised and copied.
///
/// Implicit special members are spelled out here and not taken from Clang,
/// which defines them only where they are used and the class is valid.

#ifndef GPU_TIDY_FRONTEND_CXX_LOWER_CONSTRUCTION_H
#define GPU_TIDY_FRONTEND_CXX_LOWER_CONSTRUCTION_H

#include "frontend/cxx/lower/Lowerer.h"

namespace gpu_tidy::cxx {

class Construction : Lowerer {
public:
  using Lowerer::Lowerer;

  Node blank(ir::Op Kind, QualType T);
  Node initialise(Node Place, const Expr &Init);
  Node initialiseMember(Node Object, const clang::FieldDecl &Field,
                        const Expr *Init);
  Node construct(Node Place, const clang::CXXConstructExpr &E);
  Node construct(Node Place, QualType T, ExprList Arguments);
  Node constructByDefault(Node Place, const clang::CXXRecordDecl &Record);
  const ir::Function &implicitConstructorOf(const clang::CXXRecordDecl &Record);
  Node constructMembers(const clang::CXXRecordDecl &Record,
                        const clang::CXXConstructorDecl *Constructor);
  Node copy(Node Place, QualType T, Node Source, bool Move);
  Node assign(Node Place, QualType T, const Expr &Source);
  Node materialise(const Expr &E);
  Node allocate(const clang::CXXNewExpr &E);

private:
  Node initialiseList(Node Place, const clang::InitListExpr &Written,
                      bool IsZeroed);
  Node withThis(Node Object, llvm::function_ref<Node()> Lower);

  llvm::DenseMap<const clang::Decl *, ir::Function *> Constructors;
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_LOWER_CONSTRUCTION_H
