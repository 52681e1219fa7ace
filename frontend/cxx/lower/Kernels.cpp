#include "frontend/cxx/lower/Kernels.h"
#include "frontend/cxx/lower/Types.h"
#include "support/Text.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

namespace {
struct Uses {
  unsigned All = 0;
  unsigned Reads = 0;
};
} // namespace

static void countUses(const Stmt &S, const ParmVarDecl &Pointer, Uses &Count) {
  const auto IsPointer = [&](const Expr *E) {
    const auto *Reference = dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts());
    return Reference && Reference->getDecl() == &Pointer;
  };
  if (const auto *Reference = dyn_cast<DeclRefExpr>(&S))
    Count.All += IsPointer(Reference) ? 1 : 0;
  // Clang marks no loads in an expression that is dependent or has errors.
  SmallVector<const Expr *> Loaded;
  const auto *Cast = dyn_cast<ImplicitCastExpr>(&S);
  const auto *Operator = dyn_cast<BinaryOperator>(&S);
  if ((Cast && Cast->getCastKind() == CK_LValueToRValue) || Operator ||
      isa<RecoveryExpr>(S))
    Loaded = childrenOf(cast<Expr>(S));
  if (!Loaded.empty() &&
      (isa<RecoveryExpr>(S) || (Operator && Operator->isAssignmentOp())))
    Loaded.erase(Loaded.begin());
  for (const Expr *Operand : Loaded) {
    const Expr *Element = Operand->IgnoreParens();
    const auto *Unary = dyn_cast<UnaryOperator>(Element);
    if (isa<ArraySubscriptExpr>(Element) ||
        (Unary && Unary->getOpcode() == UO_Deref))
      Count.Reads += IsPointer(childrenOf(*Element).front()) ? 1 : 0;
  }
  for (const Stmt *Child : S.children())
    if (Child)
      countUses(*Child, Pointer, Count);
}

bool mayWrite(const FunctionDecl &Kernel, const ParmVarDecl &Parameter) {
  const QualType T = Parameter.getType();
  if (!T->isPointerType() || T->getPointeeType().isConstQualified())
    return false;
  Uses Count;
  if (const Stmt *Body = Kernel.getBody())
    countUses(*Body, Parameter, Count);
  return Count.All == 0 || Count.Reads != Count.All;
}

// These go by the text, as the stand-ins declare no device functions, and as
// Clang drops __managed__ in CUDA.
static StringRef textOf(SourceRange Range, const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  return Lexer::getSourceText(Sources.getExpansionRange(Range), Sources,
                              Context.getLangOpts());
}

static bool spins(const Stmt &S, const FunctionDecl &Kernel) {
  if (!isa<WhileStmt, DoStmt>(S))
    return any_of(S.children(), [&](const Stmt *Child) {
      return Child && spins(*Child, Kernel);
    });
  if (const auto *While = dyn_cast<WhileStmt>(&S);
      While && isa<NullStmt, CompoundStmt>(While->getBody()) &&
      While->getBody()->children().empty())
    return true;
  const StringRef Loop = textOf(S.getSourceRange(), Kernel.getASTContext());
  // An atomic whose result is tested waits for something; any other just
  // counts.
  const bool TestsAtomic = any_of(split(Loop, '\n'), [](StringRef Line) {
    return (holdsWord(Line, "if") || holdsWord(Line, "while")) &&
           (Line.contains_insensitive("atomic") || Line.contains("volatile") ||
            Line.contains("load("));
  });
  return TestsAtomic ||
         any_of(Kernel.parameters(), [&](const ParmVarDecl *Flag) {
           return withoutPointer(Flag->getType()).isVolatileQualified() &&
                  holdsWord(Loop, nameOf(*Flag));
         });
}

bool ordersItself(const FunctionDecl &Kernel) {
  const Stmt *Body = Kernel.getBody();
  return Body && (textOf(Body->getSourceRange(), Kernel.getASTContext())
                      .contains_insensitive("system") ||
                  spins(*Body, Kernel));
}

bool usesAtomics(const FunctionDecl &Kernel) {
  const Stmt *Body = Kernel.getBody();
  return Body && textOf(Body->getSourceRange(), Kernel.getASTContext())
                     .contains_insensitive("atomic");
}

bool isManaged(const VarDecl &Variable) {
  const SourceManager &Sources = Variable.getASTContext().getSourceManager();
  if (Variable.getLocation().isInvalid() ||
      Sources.isInSystemHeader(Variable.getLocation()))
    return false;
  const auto [File, Offset] =
      Sources.getDecomposedExpansionLoc(Variable.getTypeSpecStartLoc());
  const StringRef Before = Sources.getBufferData(File).take_front(Offset);
  return Before.substr(Before.find_last_of(";{}\n") + 1)
      .contains("__managed__");
}

static void addManagedWritten(const Stmt &S,
                              SmallVectorImpl<const Expr *> &Into) {
  const auto *Assignment = dyn_cast<BinaryOperator>(&S);
  const auto *Unary = dyn_cast<UnaryOperator>(&S);
  const Expr *Target = Assignment && Assignment->isAssignmentOp()
                           ? Assignment->getLHS()
                       : Unary && (Unary->isIncrementDecrementOp() ||
                                   Unary->getOpcode() == UO_AddrOf)
                           ? Unary->getSubExpr()
                           : nullptr;
  while (isa_and_present<ArraySubscriptExpr, MemberExpr, ParenExpr,
                         ImplicitCastExpr>(Target))
    Target = childrenOf(*Target).front();
  const auto *Reference = dyn_cast_if_present<DeclRefExpr>(Target);
  if (const auto *Variable =
          Reference ? dyn_cast<VarDecl>(Reference->getDecl()) : nullptr;
      Variable && Variable->hasGlobalStorage() && isManaged(*Variable))
    Into.push_back(Reference);
  for (const Stmt *Child : S.children())
    if (Child)
      addManagedWritten(*Child, Into);
}

SmallVector<const Expr *> managedWrittenBy(const Expr &Kernel) {
  SmallVector<const Expr *> Written;
  if (const auto *Named =
          dyn_cast_if_present<FunctionDecl>(Kernel.getReferencedDeclOfCallee());
      Named && Named->getBody())
    addManagedWritten(*Named->getBody(), Written);
  return Written;
}

} // namespace gpu_tidy::cxx
