/// \file
/// Spares Clang work whose result nothing here looks at. It has no hooks for
/// that, so the command's link step puts these functions in front of its own.
/// The AST means the same without them.

#include "clang/Sema/Sema.h"

using namespace clang;

namespace gpu_tidy::cxx {

using BuildOperator = ExprResult(Sema &S, SourceLocation At,
                                 BinaryOperatorKind Kind,
                                 const UnresolvedSetImpl &Visible, Expr *Left,
                                 Expr *Right, bool UsesAdl, bool MayRewrite,
                                 FunctionDecl *Defaulted);
BuildOperator resolveOperator asm("__real_" GPU_TIDY_BUILD_OPERATOR);
// NOLINTNEXTLINE(misc-use-internal-linkage): the linker refers to it.
BuildOperator buildOperator asm("__wrap_" GPU_TIDY_BUILD_OPERATOR);

/// For an operator on an enumeration, Clang ranks some 150 built-in candidates.
/// Tests compare a status after every call, so that would be two fifths of a
/// parse.
ExprResult buildOperator(Sema &S, SourceLocation At, BinaryOperatorKind Kind,
                         const UnresolvedSetImpl &Visible, Expr *Left,
                         Expr *Right, bool UsesAdl, bool MayRewrite,
                         FunctionDecl *Defaulted) {
  const auto IsPlainNumber = [](const Expr *E) {
    return E->getType()->isIntegralOrUnscopedEnumerationType() &&
           !E->isTypeDependent();
  };
  // An overloaded comparison of two numbers would have to agree with the
  // built-in one.
  if (Kind != BO_Cmp && BinaryOperator::isComparisonOp(Kind) &&
      IsPlainNumber(Left) && IsPlainNumber(Right))
    return S.CreateBuiltinBinOp(At, Kind, Left, Right);
  return resolveOperator(S, At, Kind, Visible, Left, Right, UsesAdl, MayRewrite,
                         Defaulted);
}

// NOLINTNEXTLINE(misc-use-internal-linkage): the linker refers to it.
void checkExpression(Sema &, Expr *, SourceLocation,
                     bool) asm("__wrap_" GPU_TIDY_CHECK_EXPRESSION);

/// This would evaluate each expression, only to warn about it.
void checkExpression(Sema &, Expr *, SourceLocation, bool) {}

using SeverityOf = diag::Severity(const DiagnosticIDs &Table, unsigned ID,
                                  SourceLocation At,
                                  const DiagnosticsEngine &Engine);
SeverityOf lookUpSeverity asm("__real_" GPU_TIDY_SEVERITY_OF);
// NOLINTNEXTLINE(misc-use-internal-linkage): the linker refers to it.
SeverityOf severityOf asm("__wrap_" GPU_TIDY_SEVERITY_OF);

/// Clang asks all the time whether a warning is on, and would search the
/// pragmas before it saw that none is.
diag::Severity severityOf(const DiagnosticIDs &Table, unsigned ID,
                          SourceLocation At, const DiagnosticsEngine &Engine) {
  return Engine.getIgnoreAllWarnings() && Table.isWarningOrExtension(ID) &&
                 !Table.isDefaultMappingAsError(ID)
             ? diag::Severity::Ignored
             : lookUpSeverity(Table, ID, At, Engine);
}

using LoadInstances = void(const RedeclarableTemplateDecl &Template,
                           bool OnlyPartial);
LoadInstances loadInstances asm("__real_" GPU_TIDY_LOAD_INSTANCES);
// NOLINTNEXTLINE(misc-use-internal-linkage): the linker refers to it.
LoadInstances loadPartialOnes asm("__wrap_" GPU_TIDY_LOAD_INSTANCES);

/// To find the redeclarations of a partial specialisation, the reader of a
/// precompiled header would load every instance of the template.
void loadPartialOnes(const RedeclarableTemplateDecl &Template,
                     bool /*OnlyPartial*/) {
  loadInstances(Template, /*OnlyPartial=*/true);
}

// NOLINTNEXTLINE(misc-use-internal-linkage): the linker refers to it.
bool mustBeEmitted(ASTContext &,
                   const Decl *) asm("__wrap_" GPU_TIDY_MUST_BE_EMITTED);

/// No code is generated. Each file would load from a precompiled header all
/// that needs code.
bool mustBeEmitted(ASTContext &, const Decl *) { return false; }

} // namespace gpu_tidy::cxx
