#include "frontend/cxx/lower/LikelyTypes.h"
#include "frontend/cxx/lower/Types.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

/// Its declared result, or for `auto` that of its last statement.
static QualType resultOf(const FunctionDecl &F) {
  constexpr unsigned MostNested = 4;
  static unsigned Depth = 0;
  const auto *Body = dyn_cast_if_present<CompoundStmt>(F.getBody());
  const auto *Last =
      dyn_cast_if_present<ReturnStmt>(Body ? Body->body_back() : nullptr);
  if (!F.getDeclaredReturnType()->getContainedAutoType() || !Last ||
      !Last->getRetValue() || Depth == MostNested)
    return F.getReturnType();
  const SaveAndRestore Deeper(Depth, Depth + 1);
  return likelyTypeOf(*Last->getRetValue());
}

static QualType resultOf(QualType Object, DeclarationName Method) {
  if (const CXXRecordDecl *Record = recordOf(Object))
    for (const CXXRecordDecl *Part : lineageOf(*Record))
      for (const NamedDecl *Found : Part->lookup(Method))
        if (const FunctionDecl *F = Found->getAsFunction())
          return resultOf(*F);
  return {};
}

/// The nearest class that a template's parameter is of in all of its instances.
static QualType commonTypeOf(const ParmVarDecl &Parameter) {
  const auto *F = dyn_cast<FunctionDecl>(Parameter.getDeclContext());
  const FunctionTemplateDecl *Template =
      F ? F->getDescribedFunctionTemplate() : nullptr;
  if (!Template || Parameter.isParameterPack())
    return {};
  SmallVector<const CXXRecordDecl *> Common;
  for (const FunctionDecl *Instance : Template->specializations()) {
    const unsigned Position = Parameter.getFunctionScopeIndex();
    const CXXRecordDecl *Record =
        Position < Instance->getNumParams()
            ? recordOf(Instance->getParamDecl(Position)->getType())
            : nullptr;
    if (!Record)
      return {};
    const auto Own = lineageOf(*Record);
    if (Common.empty())
      Common = Own;
    erase_if(Common, [&](const CXXRecordDecl *Base) {
      return !is_contained(Own, Base);
    });
    if (Common.empty())
      return {};
  }
  return Common.empty()
             ? QualType()
             : F->getASTContext().getCanonicalTagType(Common.front());
}

static QualType deducedTypeOf(const VarDecl &Variable, const Expr &Mention) {
  if (!Variable.hasInit() || !Variable.getTypeSourceInfo() ||
      !Variable.getTypeSourceInfo()->getType()->getContainedAutoType() ||
      Variable.getInit()->getSourceRange().fullyContains(
          Mention.getSourceRange()))
    return {};
  return likelyTypeOf(*Variable.getInit());
}

static QualType declaredTypeOf(const Expr &E) {
  // Clang wraps each mention of a variable whose initialiser has an error.
  if (const auto *Broken = dyn_cast<RecoveryExpr>(&E);
      Broken && Broken->subExpressions().size() == 1 &&
      Broken->subExpressions().front()->getSourceRange() == E.getSourceRange())
    return declaredTypeOf(*Broken->subExpressions().front());
  if (const auto *Reference = dyn_cast<DeclRefExpr>(&E)) {
    if (const auto *Parameter = dyn_cast<ParmVarDecl>(Reference->getDecl()))
      return commonTypeOf(*Parameter);
    const auto *Variable = dyn_cast<VarDecl>(Reference->getDecl());
    return Variable ? deducedTypeOf(*Variable, E) : QualType();
  }
  if (const auto *Assignment = dyn_cast<BinaryOperator>(&E);
      Assignment && Assignment->getOpcode() == BO_Assign) {
    const QualType Left = likelyTypeOf(*Assignment->getLHS());
    return recordOf(Left)
               ? resultOf(Left,
                          recordOf(Left)
                              ->getASTContext()
                              .DeclarationNames.getCXXOperatorName(OO_Equal))
               : QualType();
  }
  if (!isa<CallExpr, RecoveryExpr>(E) || isa<CXXOperatorCallExpr>(E) ||
      childrenOf(E).empty())
    return {};
  const Expr *Callee = childrenOf(E).front()->IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<CXXDependentScopeMemberExpr>(Callee);
      Member && !Member->isImplicitAccess() && !Member->isArrow())
    return resultOf(likelyTypeOf(*Member->getBase()), Member->getMember());
  const auto *Overloads = dyn_cast<OverloadExpr>(Callee);
  const Decl *Called = Overloads && Overloads->getNumDecls() != 0
                           ? *Overloads->decls_begin()
                           : Callee->getReferencedDeclOfCallee();
  const FunctionDecl *First = Called ? Called->getAsFunction() : nullptr;
  // Only a model's overloads are sure to return alike.
  return First && (!Overloads || Overloads->getNumDecls() == 1 ||
                   modelOf(*First))
             ? resultOf(*First)
             : QualType();
}

QualType likelyTypeOf(const Expr &Whole, const VarDecl *Rejected) {
  const Expr &E = *Whole.IgnoreParenBaseCasts();
  if (!E.isTypeDependent() || !isUnknown(E.getType()))
    return E.getType();
  const QualType Declared =
      Rejected ? deducedTypeOf(*Rejected, E) : declaredTypeOf(E);
  return recordOf(Declared) && (modelOf(*recordOf(Declared)) ||
                                shapeOf(Declared) == Shape::Sequence)
             ? Declared.getNonReferenceType()
             : E.getType();
}

} // namespace gpu_tidy::cxx
