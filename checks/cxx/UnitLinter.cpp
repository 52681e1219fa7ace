#include "cxx/UnitLinter.h"
#include "cxx/CapFix.h"
#include "cxx/Enclosing.h"
#include "cxx/Lowering.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/thread.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

// An API's name is often a macro of a system header, where clang-tidy would
// drop the finding, and the expansion location can be the wrong line.
SourceLocation fileLocation(ir::Location Where, const SourceManager &Sources) {
  return Sources.getFileLoc(decode(Where.Point));
}

namespace {

class ClangSourceMap final : public SourceMap {
public:
  ClangSourceMap(const ASTContext &Context, Preprocessor &PP)
      : Context(Context), PP(PP), Language(Context.getLangOpts()),
        Sources(Context.getSourceManager()) {}

  std::optional<Lines> linesOf(ir::Location Where) override;
  std::vector<Comment> commentsIn(File F) override;
  File mainFile() override { return fileOf(Sources.getMainFileID()); }
  std::string functionAt(ir::Location Where) override {
    return enclosingName(fileLocation(Where, Sources), Context);
  }
  Expected<Edit> capEdit(const UncappedPool &Pool, StringRef Cap) override {
    return cxx::capEdit(Pool, Cap, Context, PP);
  }

private:
  File fileOf(FileID Id) {
    return Sources.getLocForStartOfFile(Id).getRawEncoding();
  }

  const ASTContext &Context;
  Preprocessor &PP;
  const LangOptions &Language;
  const SourceManager &Sources;
};

/// Finds the names that made it into the AST.
class SurvivingNames final : public DynamicRecursiveASTVisitor {
public:
  explicit SurvivingNames(const SourceManager &Sources) : Sources(Sources) {}

  bool VisitNamedDecl(NamedDecl *D) override { return add(D->getLocation()); }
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

private:
  bool add(SourceLocation Name) {
    Found.insert(Sources.getFileLoc(Name));
    return true;
  }

  const SourceManager &Sources;
};

} // namespace

std::optional<SourceMap::Lines> ClangSourceMap::linesOf(ir::Location Where) {
  const SourceLocation Point = fileLocation(Where, Sources);
  if (Point.isInvalid() || Sources.isInSystemHeader(Point))
    return std::nullopt;
  const FileID In = Sources.getFileID(Point);
  const unsigned Line = Sources.getSpellingLineNumber(Point);
  Lines Result{fileOf(In), Line, Line};
  if (Where.StatementBegin == 0 || Where.StatementEnd == 0)
    return Result;
  // A statement inside a macro's argument keeps its own lines.
  const SourceLocation Begin = Sources.getFileLoc(decode(Where.StatementBegin));
  SourceLocation End = decode(Where.StatementEnd);
  while (End.isMacroID())
    End = Sources.isMacroArgExpansion(End)
              ? Sources.getImmediateSpellingLoc(End)
              : Sources.getImmediateExpansionRange(End).getEnd();
  if (Sources.getFileID(Begin) != In || Sources.getFileID(End) != In)
    return Result;
  const Lines Statement{Result.In, Sources.getSpellingLineNumber(Begin),
                        Sources.getSpellingLineNumber(End)};
  return Statement.First <= Line && Line <= Statement.Last ? Statement : Result;
}

std::vector<Comment> ClangSourceMap::commentsIn(File F) {
  const FileID Id = Sources.getFileID(decode(F));
  const MemoryBufferRef Text = Sources.getBufferOrFake(Id);
  std::vector<Comment> Comments;
  if (!Text.getBuffer().contains("-ok"))
    return Comments;
  Lexer Raw(Id, Text, Sources, Language);
  Raw.SetCommentRetentionState(true);
  unsigned LastCodeLine = 0;
  for (Token T; Raw.LexFromRawLexer(T), T.isNot(tok::eof);) {
    const unsigned Line = Sources.getSpellingLineNumber(T.getLocation());
    if (T.is(tok::comment)) {
      Comments.push_back(
          {toLocation(T.getLocation()),
           {Sources.getCharacterData(T.getLocation()), T.getLength()},
           Line,
           Sources.getSpellingLineNumber(T.getLocation().getLocWithOffset(
               static_cast<int>(T.getLength()) - 1)),
           Line != LastCodeLine});
      continue;
    }
    LastCodeLine = Line;
    if (!Comments.empty() && Comments.back().LastLine == Line)
      Comments.back().StandsAlone = false;
  }
  return Comments;
}

UnitLinter::UnitLinter(Preprocessor &PP, Settings Options)
    : PP(PP), Options(std::move(Options)) {
  PP.setTokenWatcher([this](const Token &T) {
    if (T.is(tok::identifier))
      if (const Api *Row = findApi(T.getIdentifierInfo()->getName()))
        ApiTokens.emplace_back(T.getLocation(), Row);
  });
}

/// Clang drops some statements that have errors without leaving a trace.
void UnitLinter::findDroppedCalls(ASTContext &Context,
                                  ArrayRef<Extent> Lowered) {
  const SourceManager &Sources = Context.getSourceManager();
  SurvivingNames Names(Sources);
  for (Decl *D : Context.getTranslationUnitDecl()->noload_decls())
    if (!Sources.isInSystemHeader(Sources.getExpansionLoc(D->getLocation())))
      Names.TraverseDecl(D);

  const size_t FirstGap = Gaps.size();
  Features Orphaned = 0;
  for (const auto &[Token, Row] : ApiTokens) {
    const SourceLocation Name = Sources.getFileLoc(Token);
    const SourceLocation Use = Sources.getExpansionLoc(Token);
    if (Row->concerns() == 0 || Sources.isInSystemHeader(Use) ||
        !Names.Found.insert(Name).second || (IsSkipped && IsSkipped(Use)))
      continue;
    Gap Missed{
        toLocation(Token),
        "the call to '" + Row->Name +
            "' was not analysed, because the code around it did not parse",
        {},
        "supply the missing declarations with '-p BUILD_DIR', or with '-- -I "
        "DIR -D MACRO'",
        Row->concerns()};
    for (const Note &Error : Errors) {
      const SourceLocation At =
          Sources.getExpansionLoc(decode(Error.Where.Point));
      if (Sources.getFileID(At) == Sources.getFileID(Use) &&
          Sources.getSpellingLineNumber(At) <=
              Sources.getSpellingLineNumber(Use))
        Missed.Cause = Error;
    }
    bool IsInFunction = false;
    for (const auto &[Range, F] : Lowered) {
      const CharSourceRange Text = Sources.getExpansionRange(Range);
      if (Use < Text.getBegin() || Text.getEnd() < Use ||
          Sources.getFileID(Use) != Sources.getFileID(Text.getBegin()))
        continue;
      IsInFunction = F->Incomplete = true;
      F->LostFeatures |= Row->features();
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

static void removeRepeats(std::vector<Finding> &Findings,
                          const SourceManager &Sources) {
  MapVector<std::pair<const Check *, SourceLocation>, Finding> Kept;
  for (const Finding &F : Findings) {
    // Each path to the same finding may need an edit of its own.
    const auto [Slot, IsNew] =
        Kept.try_emplace({F.By, fileLocation(F.Where, Sources)}, F);
    if (!IsNew)
      append_range(Slot->second.Through, F.Through);
    std::vector<Edit> &Fix = Slot->second.Fix;
    for (const Edit &New : F.Fix)
      if (none_of(Fix, [&](const Edit &Old) {
            return Old.Where.Point == New.Where.Point;
          }))
        Fix.push_back(New);
  }
  Findings.clear();
  append_range(Findings, make_second_range(Kept));
}

LintResult UnitLinter::run(ASTContext &Context) {
  LintResult Result;
  // Long expressions and deep call chains are followed by recursion.
  constexpr unsigned StackSize = 512 << 20;
  llvm::thread(std::optional(StackSize), [&] {
    ir::Module Unit;
    Lowering Lowerer(Context, Options, Unit);
    Lowerer.run();
    if (Dump)
      Unit.dump(*Dump);
    if (Context.getDiagnostics().hasErrorOccurred())
      findDroppedCalls(Context, Lowerer.Extents);
    ClangSourceMap Source(Context, PP);
    Result = lint(Unit, Source, Gaps, Options);
  }).join();
  removeRepeats(Result.Findings, Context.getSourceManager());
  removeRepeats(Result.Suppressed, Context.getSourceManager());
  return Result;
}

} // namespace gpu_tidy::cxx
