#include "frontend/cxx/lower/Lowering.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

using ir::Op;

std::optional<Token> Expressions::tokenAfter(const Expr &E) const {
  return Lexer::findNextToken(Sources.getSpellingLoc(E.getEndLoc()), Sources,
                              Context.getLangOpts());
}

bool Expressions::isBeforeArrow(const Expr &Object) const {
  const std::optional<Token> Next = tokenAfter(Object);
  return Object.getType()->isPointerType() || (Next && Next->is(tok::arrow));
}

/// Clang keeps the parts of an expression that it rejects, but not what
/// joined them. The tokens around them still tell.
Result Expressions::recover(const RecoveryExpr &E) {
  const SmallVector<const Expr *> Parts = childrenOf(E);
  const StringRef Last = Macros.textAt(E.getEndLoc());
  if (Parts.empty()) {
    if (const Node Modelled = Calls.apiNamed(Last, nullptr))
      return {Modelled};
    if (const VarDecl *Variable = rejectedVariable(E))
      return reference(*Variable);
    // An undeclared name is some variable of unseen code.
    return address(B.named(Op::Library, Last, {}, ir::Repeatable));
  }
  const Expr &First = *Parts.front();
  if (Parts.size() == 1 && First.getEndLoc() == E.getEndLoc())
    return expression(First);
  if (First.getBeginLoc() == E.getBeginLoc()) {
    const bool EndsInPart = Parts.back()->getEndLoc() == E.getEndLoc();
    if (Last == ")" && !EndsInPart) {
      const auto Modelled = Links.operation(E, OO_Call, Parts);
      return Modelled ? *Modelled
                      : Calls.call(Calls.describe(
                            E, First, ArrayRef(Parts).drop_front()));
    }
    if (Last == "]" && !EndsInPart && Parts.size() == 2)
      return subscript(E, First, *Parts.back());
    if (Parts.size() == 1 && isValidAsciiIdentifier(Last))
      return address(B.field(objectOf(&First, isBeforeArrow(First)), Last));
    const std::optional<Token> Next = tokenAfter(First);
    if (Parts.size() == 2 && Next && Next->is(tok::equal))
      return assignment(First, *Parts.back());
    if (Parts.size() == 2 && Next &&
        Next->isOneOf(tok::equalequal, tok::exclaimequal)) {
      const Node Left = value(First);
      return {operation(Next->is(tok::equalequal) ? BO_EQ : BO_NE, Left,
                        value(*Parts.back()))};
    }
  }
  return {giveUp(E)};
}

} // namespace gpu_tidy::cxx
