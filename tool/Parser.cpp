#include "Parser.h"
#include "Compiler.h"
#include "Guesses.h"
#include "HiddenBranches.h"
#include "MissingDeclarations.h"
#include "Output.h"
#include "Rewriter.h"
#include "StandIns.h"
#include "clang-tidy/NoLintDirectiveHandler.h"
#include "cxx/UnitLinter.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/SemaConsumer.h"
#include "clang/Tooling/Core/Diagnostic.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy {
namespace {

/// One parse of a file, under one choice of macros.
class LintAction final : public ASTFrontendAction, public DiagnosticConsumer {
public:
  LintAction(const Plan &P, const ParseOptions &Options, HiddenBranches &Hidden,
             Rewriter *Respell, FileResult &Result)
      : P(P), Options(Options), Hidden(Hidden), Respell(Respell),
        Result(Result) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override;

  bool isSkipped(SourceLocation At);
  bool shouldSkip(const Decl &Function);
  void noteInactive(SourceRange Range);
  void lintUnit(ASTContext &Context);

  bool WasParsed = false;
  /// Other macros would reveal more calls.
  bool HidesMore = false;
  /// Nothing was linted, as the file should be respelled and parsed again.
  bool NeedsRewriting = false;

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override;

private:
  const Outline *outlineOf(FileID File);
  const Chunk *declarationAt(SourceLocation At);
  Message message(ir::Location Where, StringRef Text);
  bool isActive(const Outline &File, unsigned Begin, unsigned End);
  void findDroppedLoops(ASTContext &Context);
  bool hasNoLint(const Finding &F);
  void add(const Finding &F, bool IsSuppressed);

  const Plan &P;
  const ParseOptions &Options;
  HiddenBranches &Hidden;
  /// Null once there have been enough attempts.
  Rewriter *Respell;
  FileResult &Result;
  const SourceManager *Sources = nullptr;
  std::optional<cxx::UnitLinter> Linter;
  tidy::NoLintDirectiveHandler NoLint;
  DenseMap<FileID, const Outline *> Outlines;
  /// For each reading of a file, the offsets between which it was skipped.
  DenseMap<FileID, SmallVector<std::pair<unsigned, unsigned>>> Inactive;

  friend class InactiveRecorder;
};

class InactiveRecorder final : public PPCallbacks {
public:
  explicit InactiveRecorder(LintAction &Action) : Action(Action) {}
  void SourceRangeSkipped(SourceRange Range,
                          SourceLocation /*Endif*/) override {
    Action.noteInactive(Range);
  }
  void LexedFileChanged(FileID File, LexedFileChangeReason /*Why*/,
                        SrcMgr::CharacteristicKind Kind, FileID /*Previous*/,
                        SourceLocation /*At*/) override {
    if (Kind == SrcMgr::C_User)
      Action.Inactive.try_emplace(File);
  }

private:
  LintAction &Action;
};

class LintConsumer final : public SemaConsumer {
public:
  explicit LintConsumer(LintAction &Action) : Action(Action) {}
  void InitializeSema(Sema &S) override { declareMissingNames(S); }
  bool shouldSkipFunctionBody(Decl *Function) override {
    return Action.shouldSkip(*Function);
  }
  void HandleTranslationUnit(ASTContext &Context) override {
    Action.lintUnit(Context);
  }

private:
  LintAction &Action;
};

} // namespace

static std::string realPathOf(FileID File, const SourceManager &Sources) {
  const OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
  SmallString<128> Real;
  if (!Entry || sys::fs::real_path(Entry->getName(), Real))
    return Entry ? Entry->getName().str() : "";
  return std::string(Real);
}

const Outline *LintAction::outlineOf(FileID File) {
  const auto [Slot, IsNew] = Outlines.try_emplace(File);
  if (IsNew) {
    const std::string Path = realPathOf(File, *Sources);
    const auto Found =
        find_if(P.Files, [&](const auto &O) { return O->Path == Path; });
    Slot->second =
        Found == P.Files.end() || Path.empty() ? nullptr : Found->get();
  }
  return Slot->second;
}

const Chunk *LintAction::declarationAt(SourceLocation At) {
  const auto [File, Offset] = Sources->getDecomposedExpansionLoc(At);
  const Outline *In = outlineOf(File);
  return In ? In->declarationAt(Offset) : nullptr;
}

bool LintAction::isSkipped(SourceLocation At) {
  const Chunk *Declaration = Options.SkipsBodies ? declarationAt(At) : nullptr;
  return Declaration && !P.Needed.contains(Declaration);
}

bool LintAction::shouldSkip(const Decl &Function) {
  const SourceLocation At = Sources->getExpansionLoc(Function.getLocation());
  if (!Options.SkipsBodies)
    return false;
  if (Sources->isInSystemHeader(At))
    return canSkipLibraryBody(Function);
  return isSkipped(At) || (Function.hasAttr<CUDADeviceAttr>() &&
                           !Function.hasAttr<CUDAHostAttr>());
}

void LintAction::noteInactive(SourceRange Range) {
  const auto [File, Begin] = Sources->getDecomposedLoc(Range.getBegin());
  if (const auto Reading = Inactive.find(File); Reading != Inactive.end())
    Reading->second.emplace_back(Begin, Sources->getFileOffset(Range.getEnd()));
}

std::unique_ptr<ASTConsumer>
LintAction::CreateASTConsumer(CompilerInstance &Compiler, StringRef /*File*/) {
  Preprocessor &PP = Compiler.getPreprocessor();
  Sources = &Compiler.getSourceManager();
  skipMissingIncludes(PP, Result.MissingIncludes);
  PP.addPPCallbacks(std::make_unique<InactiveRecorder>(*this));
  Linter.emplace(PP, P.Options);
  Linter->IsSkipped = [this](SourceLocation At) { return isSkipped(At); };
  Linter->Dump = Options.Debug ? &errs() : nullptr;
  return std::make_unique<LintConsumer>(*this);
}

static bool isUnknownName(const Diagnostic &Error) {
  return is_contained<unsigned>(
      {diag::err_undeclared_var_use, diag::err_no_member, diag::err_no_template,
       diag::err_no_member_template, diag::err_typename_nested_not_found,
       diag::err_unknown_nested_typename_suggest,
       diag::err_expected_class_name},
      Error.getID());
}

void LintAction::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                  const Diagnostic &Info) {
  if (Level < DiagnosticsEngine::Error)
    return;
  SmallString<128> Text;
  Info.FormatDiagnostic(Text);
  if (Options.Debug)
    errs() << printablePath(Sources ? Info.getLocation().printToString(*Sources)
                                    : "")
           << ": error: " << printable(Text) << '\n';
  if (!Linter)
    return;
  const ir::Location At = cxx::toLocation(Info.getLocation());
  Linter->Errors.push_back({At, std::string(Text)});
  if (Respell && Info.getLocation().isValid() && isUnknownName(Info)) {
    const auto [File, Offset] =
        Sources->getDecomposedSpellingLoc(Info.getLocation());
    if (const Outline *In = outlineOf(File))
      Respell->noteUnknownName(*In, Offset);
  }
  const auto StopsAt = [&](const char *Why, const char *Cure) {
    Gap &Stop = Linter->Gaps.emplace_back();
    Stop.Where = At;
    Stop.Text =
        std::string(
            "the code from here on may not have been analysed, because ") +
        Why;
    Stop.Cure = Cure;
  };
  if (Info.getID() == diag::err_pp_include_too_deep)
    StopsAt("its includes form a cycle", "give the headers include guards");
  else if (Info.getID() == diag::err_bracket_depth_exceeded)
    StopsAt("its brackets nest too deeply", "split the expression");
  else if (Info.getID() == diag::err_unterminated_block_comment)
    StopsAt("a comment is not closed", "close it");
  else if (Info.getID() == diag::err_unterm_macro_invoc)
    StopsAt("a macro's arguments are not closed", "close them");
}

Message LintAction::message(ir::Location Where, StringRef Text) {
  const auto [File, Offset] =
      Sources->getDecomposedLoc(cxx::fileLocation(Where, *Sources));
  // The outline has the text as it was before any respelling.
  const Outline *In = outlineOf(File);
  return messageAt(realPathOf(File, *Sources),
                   In ? In->Text->getBuffer() : Sources->getBufferData(File),
                   Offset, Text);
}

bool LintAction::hasNoLint(const Finding &F) {
  const DiagnosticStorage NoArguments{};
  const Diagnostic At(&Sources->getDiagnostics(),
                      cxx::fileLocation(F.Where, *Sources), 0, NoArguments, "");
  SmallVector<tooling::Diagnostic, 0> Unmatched;
  return NoLint.shouldSuppress(DiagnosticsEngine::Warning, At, F.By->Name,
                               Unmatched,
                               /*AllowIO=*/true, /*EnableNoLintBlocks=*/true);
}

void LintAction::add(const Finding &F, bool IsSuppressed) {
  Result.Reports.push_back(toReport(
      F, IsSuppressed,
      [this](ir::Location Where, StringRef Text) {
        return message(Where, Text);
      },
      [this](ir::Location Where) {
        return P.DependOnNamed.contains(
            declarationAt(cxx::decode(Where.Point)));
      }));
}

/// Whether some reading of the file took in the text between these offsets.
bool LintAction::isActive(const Outline &File, unsigned Begin, unsigned End) {
  const auto Covers = [&](const auto &Range) {
    return Range.first <= Begin && End <= Range.second;
  };
  return any_of(Inactive, [&](const auto &Reading) {
    return outlineOf(Reading.first) == &File && none_of(Reading.second, Covers);
  });
}

void LintAction::findDroppedLoops(ASTContext &Context) {
  struct LoopFinder final : DynamicRecursiveASTVisitor {
    bool VisitStmt(Stmt *S) override {
      if (isa<CXXForRangeStmt, ForStmt>(S))
        Found.push_back(S->getBeginLoc());
      return true;
    }
    std::vector<SourceLocation> Found;
  } Loops;
  for (Decl *D : Context.getTranslationUnitDecl()->noload_decls())
    if (!Sources->isInSystemHeader(Sources->getExpansionLoc(D->getLocation())))
      Loops.TraverseDecl(D);
  DenseSet<std::pair<const Outline *, unsigned>> Kept;
  for (const SourceLocation For : Loops.Found) {
    const auto [File, Offset] = Sources->getDecomposedSpellingLoc(For);
    Kept.insert({outlineOf(File), Offset});
  }

  SmallPtrSet<const Outline *, 4> Broken;
  for (const Note &Error : Linter->Errors)
    Broken.insert(outlineOf(
        Sources->getFileID(cxx::fileLocation(Error.Where, *Sources))));
  Broken.erase(nullptr);
  for (const Outline *File : Broken)
    Respell->noteRangeLoops(*File, [&](unsigned Offset) {
      return P.Needed.contains(File->declarationAt(Offset)) &&
             !Kept.contains({File, Offset}) && isActive(*File, Offset, Offset);
    });
}

void LintAction::lintUnit(ASTContext &Context) {
  WasParsed = true;
  if (Respell && !Linter->Errors.empty()) {
    // Loops come second, as respelling the names brings most of them back.
    NeedsRewriting =
        Respell->takeNews() || (findDroppedLoops(Context), Respell->takeNews());
    if (NeedsRewriting)
      return;
  }
  const LintResult Found = Linter->run(Context);
  for (const Finding &F : Found.Findings)
    add(F, hasNoLint(F));
  for (const Finding &F : Found.Suppressed)
    add(F, /*IsSuppressed=*/true);

  const auto IsActive = [&](const Outline &File, const Branch &B) {
    // A header that was not read is not hidden by its own conditions.
    return isActive(File, B.Begin, B.End) || !isActive(File, 0, ~0U);
  };
  HidesMore = Hidden.update(IsActive, [&](StringRef Name) {
    return Context.Idents.get(Name).hadMacroDefinition();
  });
}

/// Makes the plan's includes findable, as one-line headers that name them.
static std::map<std::string, std::string>
mapIncludes(const Plan &P, HeaderSearchOptions &Search) {
  std::map<std::string, std::string> Forwarders;
  const auto Mount = [&](StringRef Folder, const auto &Includes) {
    for (const auto &[Spelled, Target] : Includes) {
      SmallString<128> Path{Folder, Spelled};
      sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
      Forwarders[std::string(Path)] = "#include \"" + Target + "\"\n";
    }
  };
  const auto MountAndSearch = [&](StringRef Name,
                                  frontend::IncludeDirGroup Group,
                                  const auto &Includes) {
    // The depth leaves room for includes that start with "../".
    const std::string Folder =
        (VirtualRoot + "/" + Name + "/1/2/3/4/5/6/").str();
    Mount(Folder, Includes);
    Search.AddPath(Folder, Group, /*IsFramework=*/false,
                   /*IgnoreSysRoot=*/true);
  };
  Mount("", P.ReplacedFiles);
  MountAndSearch("quoted", P.Flags ? frontend::Angled : frontend::Quoted,
                 P.QuotedIncludes);
  MountAndSearch("angled", frontend::Angled, P.AngledIncludes);
  // With a compile command, the real headers come first.
  MountAndSearch("replaced", P.Flags ? frontend::After : frontend::Angled,
                 P.StandInIncludes);
  return Forwarders;
}

FileResult lintFile(const Plan &P, const Toolchain &T,
                    const ParseOptions &Options) {
  constexpr llvm::StringLiteral GuessesPath = "/gpu-tidy/guesses.h";
  constexpr unsigned MostConfigurations = 4, MostRewrites = 4;
  const std::string Context = guessMissingContext(P, T.HasBareCuda);
  FileResult Result;
  HiddenBranches Hidden(P);
  Rewriter Respell;
  unsigned Rewrites = 0;
  for (unsigned Configuration = 0; Configuration != MostConfigurations;) {
    const std::string Guesses = Hidden.definitions() + Context;
    VirtualFiles Virtual{{GuessesPath.str(), Guesses}};
    std::deque<std::string> Rewritten;
    for (const std::shared_ptr<const Outline> &File : P.Files) {
      if (File->Path.empty())
        continue;
      std::string &Text = Rewritten.emplace_back();
      if (File->Problem.empty()) {
        Text = File->Text->getBuffer();
        if (Options.SkipsBodies)
          blankSpareText(*File, P, Text);
        Respell.rewrite(*File, Text);
      }
      if (File->IsRepaired || Text != File->Text->getBuffer())
        Virtual.emplace_back(File->Path, Text);
    }

    const std::shared_ptr<CompilerInvocation> Invocation =
        invocationFor(T, P.main().Path);
    PreprocessorOptions &Preprocessing = Invocation->getPreprocessorOpts();
    if (T.Precompiled) {
      Preprocessing.ImplicitPCHInclude = PrecompiledPath;
      Preprocessing.Includes.clear();
    } else {
      Preprocessing.Includes.emplace_back(PreludePath);
    }
    Preprocessing.Includes.emplace_back(GuessesPath);

    LintAction Action(P, Options, Hidden,
                      Rewrites < MostRewrites ? &Respell : nullptr, Result);
    const auto Forwarders = mapIncludes(P, Invocation->getHeaderSearchOpts());
    append_range(Virtual, Forwarders);
    compile(Invocation, withFiles(T.Files, Virtual), Action, Action);
    if (!Action.WasParsed)
      reportFatalUsageError("Clang could not start on '" +
                            Twine(P.main().Path) + "'");
    if (!Action.NeedsRewriting && !Action.HidesMore)
      return Result;
    if (Options.Debug)
      errs() << "parsing again with "
             << (Action.NeedsRewriting ? "unknown names respelled\n"
                                       : Hidden.definitions());
    ++(Action.NeedsRewriting ? Rewrites : Configuration);
  }
  if (P.Options.isEnabled(notAnalysedCheck()))
    for (const auto &[File, B] : Hidden.remaining())
      Result.Reports.push_back(notAnalysed(
          messageAt(File->Path, File->Text->getBuffer(), B->Begin,
                    "this branch was not analysed, because the file has too "
                    "many configurations; "
                    "choose one with '-p BUILD_DIR' or '-- -D MACRO'")));
  return Result;
}

} // namespace gpu_tidy
