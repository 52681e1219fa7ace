#include "frontend/cxx/edit/LimitEdit.h"
#include "frontend/cxx/edit/Enclosing.h"
#include "frontend/cxx/lower/Types.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

/// The cap of a single properties object; null for any other type.
static const FieldDecl *capFieldOf(QualType T) {
  return T->isArrayType() ? nullptr : limitOf(T);
}

static bool isWritten(const Expr *Init) {
  if (const auto *Implied = dyn_cast_if_present<CXXConstructExpr>(Init))
    return Implied->getNumArgs() != 0 ||
           Implied->getParenOrBraceRange().isValid();
  return Init && !isa<ImplicitValueInitExpr, CXXDefaultInitExpr>(Init);
}

/// 0, {0} or {}. A zero that has a name may be meant.
static bool isPlainZero(const Expr &E) {
  if (const auto *List = dyn_cast<InitListExpr>(&E))
    return all_of(List->inits(), [](const Expr *I) { return isPlainZero(*I); });
  const auto *Literal = dyn_cast<IntegerLiteral>(E.IgnoreImpCasts());
  return Literal && Literal->getValue().isZero();
}

namespace {

/// The code that blanked the properties.
class Blanking final : public ConstDynamicRecursiveASTVisitor {
public:
  Blanking(ir::Location Where, Locator &Places)
      : Where(Where), Places(Places) {}

  bool VisitDeclaratorDecl(const DeclaratorDecl *D) override {
    if (offsetOf(D->getLocation()) == Where.Offset && !isa<ParmVarDecl>(D))
      IsAmbiguous |= std::exchange(Declared, D) != nullptr;
    return true;
  }
  bool VisitCompoundStmt(const CompoundStmt *Block) override {
    for (const Stmt *S : Block->body())
      if (offsetOf(S->getBeginLoc()) == Where.StatementBegin)
        IsAmbiguous |= std::exchange(InBlock, S) != nullptr;
    return true;
  }
  bool TraverseDecl(const Decl *D) override {
    // The lists of a statement's other declarators are not this one's.
    const bool IsNeighbour =
        isa_and_present<VarDecl, FieldDecl>(D) &&
        offsetOf(D->getBeginLoc()) == Where.StatementBegin &&
        (Where.Offset < offsetOf(D->getLocation()) ||
         Where.Offset > offsetOf(D->getEndLoc()));
    return IsNeighbour || ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }
  bool VisitInitListExpr(const InitListExpr *List) override {
    const InitListExpr *Meant =
        List->isSemanticForm() ? List : List->getSemanticForm();
    const std::optional<uint32_t> Brace = offsetOf(List->getLBraceLoc());
    if (capFieldOf(Meant->getType()) && Brace >= Where.StatementBegin &&
        Brace <= Where.StatementEnd)
      Lists.insert(Meant);
    return true;
  }

  const DeclaratorDecl *Declared = nullptr;
  /// Its statement, if another can be put after it.
  const Stmt *InBlock = nullptr;
  /// The braced properties in its statement.
  SmallPtrSet<const InitListExpr *, 1> Lists;
  /// A macro has put several declarations or statements in one place.
  bool IsAmbiguous = false;

private:
  std::optional<uint32_t> offsetOf(SourceLocation Token) const {
    const ir::Location At = Places.locate(Token);
    return At.In == Where.In ? std::optional(At.Offset) : std::nullopt;
  }

  ir::Location Where;
  Locator &Places;
};

class CapWriter {
public:
  CapWriter(StringRef Cap, const ASTContext &Context, Locator &Places)
      : Cap(Cap), Context(Context), Places(Places),
        Sources(Context.getSourceManager()), Language(Context.getLangOpts()) {}

  std::optional<Edit> write(const Blanking &Found) const;

private:
  std::optional<Edit> afterDeclaration(const VarDecl &Variable,
                                       const Stmt &S) const;
  std::optional<Edit> afterExpression(const Expr &Statement) const;
  std::optional<Edit> assignAfter(SourceLocation Begin,
                                  SourceLocation Semicolon, StringRef Object,
                                  QualType T) const;
  std::optional<Edit> inList(const InitListExpr &List) const;
  std::optional<Edit> asInitialiser(const DeclaratorDecl &D) const;

  std::optional<Edit> insertAfter(SourceLocation Token,
                                  const Twine &Text) const;
  std::optional<Edit> replace(SourceRange Tokens, const Twine &Text) const;
  std::optional<Edit> addItem(const InitListExpr &List, SourceLocation After,
                              const Twine &Text) const;
  CharSourceRange inFile(SourceRange Tokens) const;
  bool isSpelledOut(SourceRange Tokens) const;
  bool mayTakeComma(SourceLocation Token) const;
  std::string designated(const FieldDecl &Field) const {
    return ("." + nameOf(Field) + " = " + Cap).str();
  }

  StringRef Cap;
  const ASTContext &Context;
  Locator &Places;
  const SourceManager &Sources;
  const LangOptions &Language;
};

} // namespace

/// Invalid for tokens that are only a part of a macro's definition.
CharSourceRange CapWriter::inFile(SourceRange Tokens) const {
  return Lexer::makeFileCharRange(CharSourceRange::getTokenRange(Tokens),
                                  Sources, Language);
}

/// Whether the tokens stand together in the file. A macro that supplies some of
/// them may use the others in more ways than this one.
bool CapWriter::isSpelledOut(SourceRange Tokens) const {
  return Sources.getFileLoc(Tokens.getEnd()) ==
             Sources.getSpellingLoc(Tokens.getEnd()) &&
         inFile(Tokens).isValid();
}

/// In a macro's argument, a comma outside parentheses would end the argument.
/// Even a variadic macro may count them.
bool CapWriter::mayTakeComma(SourceLocation Token) const {
  if (!Token.isMacroID())
    return true;
  const SourceLocation Begin = Sources.getExpansionLoc(Token);
  const SourceLocation End = Sources.getFileLoc(Token);
  const auto [File, Offset] = Sources.getDecomposedLoc(Begin);
  const StringRef Text = Sources.getBufferData(File);
  Lexer Raw(Sources.getLocForStartOfFile(File), Language, Text.begin(),
            Text.begin() + Offset, Text.end());
  // For each parenthesis that is open, whether it follows a macro's name.
  SmallVector<bool> Open;
  bool FollowsMacro = false;
  for (clang::Token T; !Raw.LexFromRawLexer(T) && T.getLocation() < End;) {
    if (T.is(tok::l_paren))
      Open.push_back(FollowsMacro);
    else if (T.is(tok::r_paren) && !Open.empty())
      Open.pop_back();
    FollowsMacro =
        T.is(tok::raw_identifier) &&
        Context.Idents.get(T.getRawIdentifier()).hadMacroDefinition();
  }
  return !Open.empty() && !Open.back();
}

/// Inserts text with a comma in it.
std::optional<Edit> CapWriter::addItem(const InitListExpr &List,
                                       SourceLocation After,
                                       const Twine &Text) const {
  return mayTakeComma(List.getLBraceLoc()) ? insertAfter(After, Text)
                                           : std::nullopt;
}

std::optional<Edit> CapWriter::insertAfter(SourceLocation Token,
                                           const Twine &Text) const {
  const CharSourceRange Range = inFile(Token);
  if (Range.isInvalid())
    return std::nullopt;
  return Edit{Places.locate(Range.getEnd()), 0, Text.str()};
}

std::optional<Edit> CapWriter::replace(SourceRange Tokens,
                                       const Twine &Text) const {
  const CharSourceRange Range = inFile(Tokens);
  const StringRef Old = Lexer::getSourceText(Range, Sources, Language);
  if (Old.empty() || Old.find_first_of("\r\n") != StringRef::npos)
    return std::nullopt;
  return Edit{Places.locate(Range.getBegin()),
              static_cast<unsigned>(Old.size()), Text.str()};
}

/// \p T is the type of \p Object: properties, or a pointer to them.
std::optional<Edit> CapWriter::assignAfter(SourceLocation Begin,
                                           SourceLocation Semicolon,
                                           StringRef Object, QualType T) const {
  const QualType Properties = withoutPointer(T);
  const FieldDecl *Field = capFieldOf(Properties);
  std::optional<Edit> Insertion = insertAfter(Semicolon, "");
  if (!Field || Properties.isConstQualified() || Object.empty() || !Insertion)
    return std::nullopt;
  const std::string Assignment = (Object + (T->isPointerType() ? "->" : ".") +
                                  nameOf(*Field) + " = " + Cap + ";")
                                     .str();

  const SourceLocation After = Places.decode(Insertion->Where);
  const auto [File, Offset] = Sources.getDecomposedLoc(After);
  const StringRef Rest = Sources.getBufferData(File).substr(Offset);
  const StringRef Line = Rest.take_front(Rest.find_first_of("\r\n"));
  const StringRef Below = Rest.substr(Line.size());
  // It was tried and did not help; a second one would not either.
  if (Line.contains(Assignment) || Below.ltrim().starts_with(Assignment))
    return std::nullopt;

  const StringRef Trailing = Line.trim();
  const bool EndsLine = Trailing.empty() || (Trailing.starts_with("//") &&
                                             !Trailing.ends_with("\\"));
  if (!EndsLine)
    return insertAfter(Semicolon, " " + Assignment);
  const StringRef LineEnd = Below.take_front(Below.starts_with("\r\n") ? 2 : 1);
  const StringRef Indent =
      Lexer::getIndentationForLine(Sources.getFileLoc(Begin), Sources);
  return Edit{Places.locate(After.getLocWithOffset(Line.size())), 0,
              (LineEnd + Indent + Assignment).str()};
}

static bool mentions(const Stmt *S, const VarDecl &Variable) {
  const auto *Reference = dyn_cast_if_present<DeclRefExpr>(S);
  return Reference ? Reference->getDecl() == &Variable
                   : S && any_of(S->children(), [&](const Stmt *Child) {
                       return mentions(Child, Variable);
                     });
}

std::optional<Edit> CapWriter::afterDeclaration(const VarDecl &Variable,
                                                const Stmt &S) const {
  // A later declarator would copy or use the properties before their cap.
  if (mentions(&S, Variable))
    return std::nullopt;
  // What malloc returns is yet to be checked, and an array has more to cap.
  const auto *New = dyn_cast_if_present<CXXNewExpr>(Variable.getInit());
  if (Variable.getType()->isPointerType() && (!New || New->isArray()))
    return std::nullopt;
  return assignAfter(S.getBeginLoc(), S.getEndLoc(), nameOf(Variable),
                     Variable.getType());
}

/// The target of an assignment, or the first argument of a call such as memset.
static const Expr *targetOf(const Expr &E) {
  if (const auto *Assignment = dyn_cast<BinaryOperator>(&E))
    return Assignment->isAssignmentOp() ? Assignment->getLHS() : nullptr;
  const auto *Call = dyn_cast<CallExpr>(&E);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  const bool Overwrites =
      Callee && (Callee->getOverloadedOperator() == OO_Equal ||
                 is_contained({"memset", "bzero"}, nameOf(*Callee)));
  return Overwrites && Call->getNumArgs() != 0 ? Call->getArg(0) : nullptr;
}

std::optional<Edit> CapWriter::afterExpression(const Expr &Statement) const {
  const Expr *Whole = Statement.IgnoreImplicit()->IgnoreParenCasts();
  const Expr *Object = targetOf(*Whole);
  if (!Object)
    return std::nullopt;
  Object = Object->IgnoreParenCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(Object);
      Member && Member->getMemberDecl() ==
                    limitOf(withoutPointer(Member->getBase()->getType()))) {
    const auto *Assignment = dyn_cast<BinaryOperator>(Whole);
    if (!Assignment || !isPlainZero(*Assignment->getRHS()))
      return std::nullopt;
    return replace(Assignment->getRHS()->getSourceRange(), Cap);
  }
  if (const auto *Unary = dyn_cast<UnaryOperator>(Object);
      Unary && is_contained({UO_AddrOf, UO_Deref}, Unary->getOpcode()))
    Object = Unary->getSubExpr()->IgnoreParenImpCasts();

  const CharSourceRange Text = inFile(Statement.getSourceRange());
  Token Next;
  if (!isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr>(Object) ||
      Object->HasSideEffects(Context) || Text.isInvalid() ||
      Lexer::getRawToken(Text.getEnd(), Next, Sources, Language,
                         /*IgnoreWhiteSpace=*/true) ||
      Next.isNot(tok::semi) ||
      // A name in a macro's definition may mean nothing at its use.
      (Object->getBeginLoc().isMacroID() &&
       !Sources.isMacroArgExpansion(Object->getBeginLoc())))
    return std::nullopt;
  return assignAfter(
      Text.getBegin(), Next.getLocation(),
      Lexer::getSourceText(inFile(Object->getSourceRange()), Sources, Language),
      Object->getType());
}

std::optional<Edit> CapWriter::inList(const InitListExpr &List) const {
  const FieldDecl &Field = *capFieldOf(List.getType());
  const auto InitOf = [&](unsigned Index) {
    const Expr *Init =
        Index < List.getNumInits() ? List.getInit(Index) : nullptr;
    return isWritten(Init) ? Init : nullptr;
  };
  if (const Expr *Old = InitOf(Field.getFieldIndex()))
    return isPlainZero(*Old) ? replace(Old->getSourceRange(), Cap)
                             : std::nullopt;

  const InitListExpr &Written =
      List.isSyntacticForm() ? List : *List.getSyntacticForm();
  if (!isSpelledOut({Written.getLBraceLoc(), Written.getRBraceLoc()}))
    return std::nullopt;
  if (Written.getNumInits() == 0)
    return insertAfter(Written.getLBraceLoc(), designated(Field));
  if (Written.getNumInits() == 1 && isPlainZero(Written))
    return replace(Written.getInit(0)->getSourceRange(), designated(Field));
  if (none_of(Written.inits(), IsaPred<DesignatedInitExpr>))
    return InitOf(Field.getFieldIndex() - 1)
               ? addItem(Written, Written.inits().back()->getEndLoc(),
                         ", " + Cap)
               : std::nullopt;

  // C++ wants designators in the order of the fields.
  for (const Expr *Init : reverse(Written.inits())) {
    const auto *Named = dyn_cast<DesignatedInitExpr>(Init);
    const FieldDecl *Other =
        Named && Named->getDesignator(0)->isFieldDesignator()
            ? Named->getDesignator(0)->getFieldDecl()
            : nullptr;
    if (!Other)
      return std::nullopt;
    if (Other->getFieldIndex() < Field.getFieldIndex())
      return addItem(Written, Init->getEndLoc(), ", " + designated(Field));
  }
  return addItem(Written, Written.getLBraceLoc(), designated(Field) + ", ");
}

std::optional<Edit> CapWriter::asInitialiser(const DeclaratorDecl &D) const {
  const FieldDecl *Field = capFieldOf(D.getType());
  const auto *Variable = dyn_cast<VarDecl>(&D);
  const auto *Member = dyn_cast<FieldDecl>(&D);
  const bool CanHaveOne = Variable ? !isWritten(Variable->getInit())
                                   : Member && Language.CPlusPlus &&
                                         !Member->hasInClassInitializer();
  if (!Field || !CanHaveOne ||
      !isSpelledOut({D.getBeginLoc(), D.getLocation()}))
    return std::nullopt;
  // An attribute or a parenthesis may have to come before the initialiser.
  const std::optional<Token> Next = Lexer::findNextToken(
      Sources.getFileLoc(D.getLocation()), Sources, Language);
  const bool EndsThere =
      Next && (Next->isOneOf(tok::semi, tok::comma) ||
               (D.getLocation().isMacroID() && Next->is(tok::r_paren) &&
                !mayTakeComma(D.getLocation())));
  if (!EndsThere)
    return std::nullopt;
  return insertAfter(D.getLocation(), " = {" + designated(*Field) + "}");
}

/// An assignment is preferred, since it is valid in every dialect.
std::optional<Edit> CapWriter::write(const Blanking &Found) const {
  std::optional<Edit> Result;
  const auto *Variable = dyn_cast_if_present<VarDecl>(Found.Declared);
  if (Variable && isa_and_present<DeclStmt>(Found.InBlock))
    Result = afterDeclaration(*Variable, *Found.InBlock);
  else if (const auto *Statement = dyn_cast_if_present<Expr>(Found.InBlock))
    Result = afterExpression(*Statement);
  if (!Result && Found.Lists.size() == 1)
    Result = inList(**Found.Lists.begin());
  if (!Result && Found.Declared)
    Result = asInitialiser(*Found.Declared);
  return Result;
}

static bool declares(const DeclContext *Scope, StringRef Name,
                     SourceLocation Before, const Preprocessor &PP) {
  const auto [First, Rest] = Name.split("::");
  for (const NamedDecl *D :
       Scope->getRedeclContext()->lookup(PP.getIdentifierInfo(First))) {
    const auto *Inner = dyn_cast<DeclContext>(D->getUnderlyingDecl());
    if (!Rest.empty())
      return Inner && !Inner->isTransparentContext() &&
             declares(Inner, Rest, Before, PP);
    const SourceLocation At = D->getCanonicalDecl()->getLocation();
    if (!D->isImplicit() && At.isValid() &&
        PP.getSourceManager().isBeforeInTranslationUnit(At, Before))
      return true;
  }
  return false;
}

/// Whether \p Name can be used at \p Point, which lies in \p Around.
static bool isVisible(StringRef Name, const Decl &Around, SourceLocation Point,
                      Preprocessor &PP) {
  if (PP.getMacroDefinitionAtLoc(PP.getIdentifierInfo(Name), Point))
    return true;
  const DeclContext *Scope = Name.consume_front("::")
                                 ? Around.getTranslationUnitDecl()
                                 : Around.getDeclContext();
  while (Scope && !declares(Scope, Name, Point, PP))
    Scope = Scope->getParent();
  return Scope != nullptr;
}

Expected<Edit> limitEdit(const SetLimit &Remedy, const ASTContext &Context,
                         Enclosing &Scopes, Preprocessor &PP, Locator &Places) {
  if (Remedy.Cleared.In != Remedy.Made.In)
    return createStringError("the properties are cleared in another file");
  const SourceLocation Point = Places.decode(Remedy.Cleared);
  const StringRef Cap = Remedy.Value;

  Blanking Found(Remedy.Cleared, Places);
  if (const NamedDecl *Around = Scopes.declaration(Point)) {
    if (!isDigit(Cap.front()) && !isVisible(Cap, *Around, Point, PP))
      return createStringError("'" + Cap + "' is not declared here");
    Found.TraverseDecl(Around);
  }
  if (!Found.IsAmbiguous)
    if (std::optional<Edit> Result =
            CapWriter(Cap, Context, Places).write(Found))
      return std::move(*Result);
  const bool IsInMacro =
      Found.IsAmbiguous ||
      (Found.Declared && Found.Declared->getLocation().isMacroID()) ||
      (Found.InBlock && Found.InBlock->getBeginLoc().isMacroID());
  return createStringError(IsInMacro
                               ? "the properties are made by a macro"
                               : "there is no one safe place to set the cap");
}

} // namespace gpu_tidy::cxx
