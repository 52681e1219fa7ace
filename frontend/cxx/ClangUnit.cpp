#include "frontend/cxx/ClangUnit.h"
#include "frontend/cxx/edit/Enclosing.h"
#include "frontend/cxx/edit/LimitEdit.h"
#include "frontend/cxx/lower/Lowering.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

namespace {

/// Finds the names that made it into the AST.
class SurvivingNames final : public DynamicRecursiveASTVisitor {
public:
  explicit SurvivingNames(const SourceManager &Sources) : Sources(Sources) {}

  bool VisitNamedDecl(NamedDecl *D) override {
    if (const auto *Value = dyn_cast<ValueDecl>(D);
        D->isInvalidDecl() || (Value && Value->getType()->containsErrors()))
      Invalid.insert(nameOf(*D));
    return add(D->getLocation());
  }
  // A call that lost some of its arguments is as good as dropped.
  bool TraverseRecoveryExpr(RecoveryExpr *E) override {
    const ArrayRef<Expr *> Parts = E->subExpressions();
    const Api *Row =
        Parts.empty() ? nullptr : findApi(subjectOf(*Parts.front()));
    if (Row && Parts.front()->getEndLoc() != E->getEndLoc() &&
        Parts.front()->getBeginLoc() == E->getBeginLoc() &&
        !Row->withArity(Parts.size() - 1))
      return all_of(Parts.drop_front(),
                    [&](Expr *Part) { return TraverseStmt(Part); });
    return DynamicRecursiveASTVisitor::TraverseRecoveryExpr(E);
  }
  bool VisitExpr(Expr *E) override {
    if (const auto *Overloads = dyn_cast<OverloadExpr>(E))
      return add(Overloads->getNameLoc());
    if (const auto *Reference = dyn_cast<DeclRefExpr>(E))
      return add(Reference->getLocation());
    if (isa<MemberExpr, CXXDependentScopeMemberExpr, DependentScopeDeclRefExpr,
            RecoveryExpr>(E))
      return add(E->getEndLoc());
    return true;
  }

  DenseSet<SourceLocation> Found;
  StringSet<> Invalid;

private:
  bool add(SourceLocation Name) {
    Found.insert(Sources.getFileLoc(Name));
    return true;
  }

  const SourceManager &Sources;
};

} // namespace

std::vector<Comment> ClangUnit::commentsIn(const SourceText &File) {
  const StringRef Text = File.Text;
  Lexer Raw(SourceLocation(), Context->getLangOpts(), Text.begin(),
            Text.begin(), Text.end());
  Raw.SetCommentRetentionState(true);
  std::vector<Comment> Comments;
  unsigned LastCodeLine = 0;
  for (Token T; Raw.LexFromRawLexer(T), T.isNot(tok::eof);) {
    const unsigned End = Raw.getCurrentBufferOffset(),
                   Begin = End - T.getLength();
    const unsigned Line = File.lineOf(Begin);
    if (T.is(tok::comment)) {
      Comments.push_back({Begin, Text.slice(Begin, End), File.lineOf(End - 1),
                          Line != LastCodeLine});
      continue;
    }
    LastCodeLine = Line;
    if (!Comments.empty() && Comments.back().LastLine == Line)
      Comments.back().StandsAlone = false;
  }
  return Comments;
}

std::string ClangUnit::functionAt(ir::Location Where) {
  return Scopes->name(Places.decode(Where));
}

Expected<Edit> ClangUnit::render(const SetLimit &Remedy) {
  return limitEdit(Remedy, *Context, *Scopes, PP, Places);
}

ClangUnit::ClangUnit(Preprocessor &PP, const UnitOptions &Options)
    : Places(PP.getSourceManager()), PP(PP), Options(Options) {
  PP.setTokenWatcher([this](const Token &T) {
    if (T.is(tok::identifier))
      if (const Api *Row = findApi(T.getIdentifierInfo()->getName()))
        ApiTokens.emplace_back(T.getLocation(), Row);
  });
}

ClangUnit::~ClangUnit() = default;

/// Clang drops some statements that have errors without leaving a trace.
void ClangUnit::findDroppedCalls(ArrayRef<Extent> Lowered) {
  const SourceManager &Sources = Context->getSourceManager();
  SurvivingNames Names(Sources);
  for (Decl *D : Context->getTranslationUnitDecl()->noload_decls())
    if (!Sources.isInSystemHeader(Sources.getExpansionLoc(D->getLocation())))
      Names.TraverseDecl(D);

  InvalidNames = std::move(Names.Invalid);
  const size_t FirstGap = Gaps.size();
  Features Orphaned = 0;
  for (const auto &[Token, Row] : ApiTokens) {
    const SourceLocation Name = Sources.getFileLoc(Token);
    const SourceLocation Use = Sources.getExpansionLoc(Token);
    if (Row->concerns() == 0 || Sources.isInSystemHeader(Use) ||
        !Names.Found.insert(Name).second || (IsSkipped && IsSkipped(Use)))
      continue;
    if (const auto [File, Offset] = Sources.getDecomposedLoc(Name);
        Sources.getBufferData(File).take_front(Offset).rtrim("&( ").ends_with(
            "decltype"))
      continue;
    DroppedCalls.push_back(Name);
    Gap Missed{
        Places.locate(Token),
        "the call to '" + Row->Name +
            "' was not analysed, because the code around it did not parse",
        {},
        "supply the missing declarations with '-p BUILD_DIR', or with '-- -I "
        "DIR -D MACRO'",
        Row->concerns()};
    for (const auto &[Place, Text] : Errors) {
      const SourceLocation At = Sources.getExpansionLoc(Place);
      if (Sources.getFileID(At) == Sources.getFileID(Use) &&
          Sources.getSpellingLineNumber(At) <=
              Sources.getSpellingLineNumber(Use))
        Missed.Cause = {Places.locate(Place), Text};
    }
    bool IsInFunction = false;
    for (const auto &[Range, F] : Lowered) {
      const CharSourceRange Text = Sources.getExpansionRange(Range);
      if (Use < Text.getBegin() || Text.getEnd() < Use ||
          Sources.getFileID(Use) != Sources.getFileID(Text.getBegin()))
        continue;
      if (Places.locate(Use).In->IsLinked) {
        F->Body = nullptr;
        F->WhyUnseen = "its definition does not parse";
        continue;
      }
      IsInFunction = F->Incomplete = true;
      F->LostCalls.push_back(Row);
      Missed.Within = F;
      Gaps.push_back(Missed);
    }
    if (!IsInFunction && Sources.isWrittenInMainFile(Use)) {
      Orphaned |= Row->features();
      Gaps.push_back(Missed);
    }
  }
  for (Gap &Missed : drop_begin(Gaps, FirstGap))
    Missed.Around = Orphaned;
}

void ClangUnit::forEachUndefined(
    function_ref<void(const Symbol &, ir::Function &)> Visit) {
  for (const auto &[Declared, F] : Whole->Decls.Bodiless) {
    const DeclContext *Scope = Declared->getDeclContext();
    while (Scope->isInlineNamespace() || Scope->isTransparentContext())
      Scope = Scope->getParent();
    const auto *Named = dyn_cast<NamedDecl>(Scope);
    const StringRef Around = Named ? nameOf(*Named) : "";
    Visit({Around, isa<CXXConstructorDecl, CXXDestructorDecl>(Declared) ? Around
                   : Declared->getIdentifier() ? nameOf(*Declared)
                                               : "operator"},
          *F);
  }
}

void ClangUnit::lower(ASTContext &Parsed) {
  Context = &Parsed;
  Scopes.emplace(Parsed);
  const SourceManager &Sources = Parsed.getSourceManager();
  Main =
      Places.locate(Sources.getLocForStartOfFile(Sources.getMainFileID())).In;
  Whole = std::make_unique<Lowering>(Parsed, Options, Places, Code);
  Whole->Roots.run();
  if (Parsed.getDiagnostics().hasErrorOccurred())
    findDroppedCalls(Whole->Decls.Extents);
}

} // namespace gpu_tidy::cxx
