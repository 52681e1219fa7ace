#include "frontend/cxx/parse/Parser.h"
#include "frontend/cxx/ClangUnit.h"
#include "frontend/cxx/StandIns.h"
#include "frontend/cxx/lower/Types.h"
#include "frontend/cxx/parse/Compiler.h"
#include "frontend/cxx/parse/Includes.h"
#include "frontend/cxx/parse/LinkedText.h"
#include "frontend/cxx/recover/Guesses.h"
#include "frontend/cxx/recover/HiddenBranches.h"
#include "frontend/cxx/recover/MissingDeclarations.h"
#include "frontend/cxx/recover/OmittedNames.h"
#include "frontend/cxx/recover/Rewriter.h"
#include "frontend/cxx/scan/Library.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"
#include <bit>

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {
namespace {

/// One parse of a file, under one choice of macros.
class LowerAction final : public ASTFrontendAction, public DiagnosticConsumer {
public:
  LowerAction(const Plan &P, const ReadRequest &Request, HiddenBranches &Hidden,
              Rewriter *Respell, UnitSink Take,
              std::vector<std::string> &Missing)
      : P(P), Request(Request), Hidden(Hidden), Respell(Respell), Take(Take),
        Missing(Missing) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override;

  bool isSkipped(SourceLocation At);
  bool shouldSkip(const Decl &Function);
  bool shouldInstantiate(const FunctionDecl &Instance);
  void noteInactive(SourceRange Range);
  void lowerUnit(ASTContext &Context);

  bool WasParsed = false;
  /// Other macros would reveal more calls.
  bool HidesMore = false;
  /// Nothing was lowered, as the file should be respelled and parsed again.
  bool NeedsRewriting = false;

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override;

private:
  const Outline *outlineOf(FileID File);
  const Chunk *declarationAt(SourceLocation At);
  bool isActive(const Outline &File, unsigned Begin, unsigned End);
  unsigned mostInstancesOf(const FunctionDecl &Pattern);
  bool isWorthReparsing(const Chunk *Damaged) const;
  void noteUnknownName(const Diagnostic &Error);
  void findDroppedLoops(ASTContext &Context);
  void findBrokenArguments();

  const Plan &P;
  const ReadRequest &Request;
  HiddenBranches &Hidden;
  /// Null once there have been enough attempts.
  Rewriter *Respell;
  UnitSink Take;
  std::vector<std::string> &Missing;
  const SourceManager *Sources = nullptr;
  std::optional<ClangUnit> Lowered;
  DenseMap<FileID, const Outline *> Outlines;
  DenseMap<const FunctionDecl *, unsigned> Instances;
  /// For each reading of a file, the offsets between which it was skipped.
  DenseMap<FileID, SmallVector<std::pair<unsigned, unsigned>>> Inactive;

  friend class InactiveRecorder;
};

class InactiveRecorder final : public PPCallbacks {
public:
  explicit InactiveRecorder(LowerAction &Action) : Action(Action) {}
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
  LowerAction &Action;
};

class LowerConsumer final : public SemaConsumer {
public:
  explicit LowerConsumer(LowerAction &Action) : Action(Action) {}
  void InitializeSema(Sema &S) override {
    Analyser = &S;
    declareMissingNames(S);
  }
  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *Instance) override {
    auto &Pending = Analyser->PendingInstantiations;
    if (!Pending.empty() && Pending.back().first == Instance &&
        !Action.shouldInstantiate(*Instance))
      Pending.pop_back();
  }
  bool shouldSkipFunctionBody(Decl *Function) override {
    return Action.shouldSkip(*Function);
  }
  void HandleTranslationUnit(ASTContext &Context) override {
    Action.lowerUnit(Context);
  }

private:
  LowerAction &Action;
  Sema *Analyser = nullptr;
};

} // namespace

const Outline *LowerAction::outlineOf(FileID File) {
  if (File.isInvalid())
    return nullptr;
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

const Chunk *LowerAction::declarationAt(SourceLocation At) {
  const auto [File, Offset] = Sources->getDecomposedExpansionLoc(At);
  const Outline *In = outlineOf(File);
  return In ? In->declarationAt(Offset) : nullptr;
}

bool LowerAction::isSkipped(SourceLocation At) {
  const Chunk *Declaration =
      Request.TakesShortcuts ||
              P.Linked.contains(outlineOf(Sources->getFileID(At)))
          ? declarationAt(At)
          : nullptr;
  return Declaration && !P.Needed.contains(Declaration);
}

bool LowerAction::shouldSkip(const Decl &Function) {
  const SourceLocation At = Sources->getExpansionLoc(Function.getLocation());
  // Where a model stands in for headers, its bodies have been read elsewhere.
  if (!Request.TakesShortcuts &&
      !(Sources->isInSystemHeader(At) &&
        (modelOf(Function) ||
         outermostNamespace(Function) == "gpu_tidy_model")))
    return false;
  if (Sources->isInSystemHeader(At))
    return canSkipLibraryBody(Function);
  return isSkipped(At) || (Function.hasAttr<CUDADeviceAttr>() &&
                           !Function.hasAttr<CUDAHostAttr>());
}

/// Beside a large library most types are unknown, so instances are much alike.
/// But only an instance says what a pack holds or which mode is meant, and
/// those of a small helper cost little.
unsigned LowerAction::mostInstancesOf(const FunctionDecl &Pattern) {
  constexpr unsigned WhenSmall = 64, WithPack = 16, WithMode = 4;
  const auto IsMode = [](const NamedDecl *Parameter) {
    const auto *Value = dyn_cast<NonTypeTemplateParmDecl>(Parameter);
    return Value && (Value->getType()->isEnumeralType() ||
                     Value->getType()->isBooleanType());
  };
  const SourceLocation At = Sources->getExpansionLoc(Pattern.getLocation());
  const Outline *In = outlineOf(Sources->getFileID(At));
  if (const Chunk *Text = declarationAt(At);
      Text && In != &P.main() && Text->Weight <= weights::SmallDeclaration &&
      (P.Linked.contains(In) || P.LeadToCalls.contains(Text)))
    return WhenSmall;
  if (any_of(Pattern.parameters(), std::mem_fn(&ParmVarDecl::isParameterPack)))
    return WithPack;
  const TemplateParameterList *Own = Pattern.getDescribedTemplateParams();
  return Own && all_of(*Own, IsMode) ? WithMode : 1;
}

/// What is not instantiated is lowered from its template.
bool LowerAction::shouldInstantiate(const FunctionDecl &Instance) {
  const FunctionDecl *Pattern = Instance.getTemplateInstantiationPattern();
  if (NeedsRewriting)
    return false;
  if (!Pattern || Sources->isInSystemHeader(
                      Sources->getExpansionLoc(Pattern->getLocation())))
    return !Request.TakesShortcuts ||
           !canSkipLibraryBody(Pattern ? *Pattern : Instance);
  return P.Abridged.empty() ||
         ++Instances[Pattern] <= mostInstancesOf(*Pattern);
}

void LowerAction::noteInactive(SourceRange Range) {
  const auto [File, Begin] = Sources->getDecomposedLoc(Range.getBegin());
  if (const auto Reading = Inactive.find(File); Reading != Inactive.end())
    Reading->second.emplace_back(Begin, Sources->getFileOffset(Range.getEnd()));
}

std::unique_ptr<ASTConsumer>
LowerAction::CreateASTConsumer(CompilerInstance &Compiler, StringRef /*File*/) {
  Preprocessor &PP = Compiler.getPreprocessor();
  Sources = &Compiler.getSourceManager();
  skipMissingIncludes(PP, Missing);
  PP.addPPCallbacks(std::make_unique<InactiveRecorder>(*this));
  Lowered.emplace(PP, P.Options);
  Lowered->IsSkipped = [this](SourceLocation At) { return isSkipped(At); };
  Lowered->DependsOnNamed = [this](ir::Location Where) {
    return P.DependOnNamed.contains(
        declarationAt(Lowered->Places.decode(Where)));
  };
  // The outline has the text as it was before any respelling.
  Lowered->Places.OriginalText = [this](FileID File) {
    const Outline *In = outlineOf(File);
    return In ? std::optional(In->Text->getBuffer()) : std::nullopt;
  };
  Lowered->Places.IsLinked = [this](FileID File) {
    return P.Linked.contains(outlineOf(File));
  };
  return std::make_unique<LowerConsumer>(*this);
}

static bool isUnknownName(const Diagnostic &Error) {
  return is_contained<unsigned>(
      {diag::err_undeclared_var_use, diag::err_no_member, diag::err_no_template,
       diag::err_no_member_template, diag::err_typename_nested_not_found,
       diag::err_unknown_nested_typename_suggest,
       diag::err_expected_class_name},
      Error.getID());
}

/// Beside a large library, errors are everywhere, and most do no harm.
bool LowerAction::isWorthReparsing(const Chunk *Damaged) const {
  return P.Abridged.empty() || P.LeadToCalls.contains(Damaged);
}

void LowerAction::noteUnknownName(const Diagnostic &Error) {
  const Chunk *Damaged = declarationAt(Error.getLocation());
  const auto [File, Offset] =
      Sources->getDecomposedSpellingLoc(Error.getLocation());
  if (outlineOf(File) && (P.Abridged.empty() || P.Declared.contains(Damaged)) &&
      Respell->noteUnknownName(Sources->getBufferData(File), Offset,
                               Error.getID() == diag::err_expected_class_name))
    NeedsRewriting |= isWorthReparsing(Damaged);
}

/// The class that an error is about, if it is only declared.
static std::string undefinedClassIn(const Diagnostic &Info) {
  if (!is_contained({diag::err_field_incomplete_or_sizeless,
                     diag::err_incomplete_member_access,
                     diag::err_typecheck_decl_incomplete_type},
                    Info.getID()))
    return "";
  for (unsigned I = 0; I != Info.getNumArgs(); ++I)
    if (Info.getArgKind(I) == DiagnosticsEngine::ak_qualtype)
      if (const CXXRecordDecl *Class =
              QualType::getFromOpaquePtr(
                  std::bit_cast<void *>(Info.getRawArg(I)))
                  ->getAsCXXRecordDecl();
          Class && !Class->hasDefinition() && !Class->isInStdNamespace())
        return Class->getQualifiedNameAsString();
  return "";
}

void LowerAction::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                   const Diagnostic &Info) {
  if (Level < DiagnosticsEngine::Error)
    return;
  SmallString<128> Text;
  Info.FormatDiagnostic(Text);
  if (Request.Debug)
    errs() << printablePath(Sources ? Info.getLocation().printToString(*Sources)
                                    : "")
           << ": error: " << printable(Text) << '\n';
  if (!Lowered || Info.getLocation().isInvalid())
    return;
  Lowered->Errors.emplace_back(Info.getLocation(), Text);
  // An instance that fails is lowered from its template, which has lost
  // nothing.
  if (Respell && isUnknownName(Info) &&
      !(getCompilerInstance().hasSema() &&
        getCompilerInstance().getSema().inTemplateInstantiation()))
    noteUnknownName(Info);
  if (const std::string Class = undefinedClassIn(Info);
      Respell && Class.contains("::"))
    NeedsRewriting |= Respell->noteUndefinedClass(Class);
  const auto StopsAt = [&](const char *Why, const char *Cure) {
    const ir::Location Where = Lowered->Places.locate(Info.getLocation());
    if (Where && Where.In->IsLinked)
      return;
    Gap &Stop = Lowered->Gaps.emplace_back();
    Stop.Where = Where;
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

/// Whether some reading of the file took in the text between these offsets.
bool LowerAction::isActive(const Outline &File, unsigned Begin, unsigned End) {
  const auto Covers = [&](const auto &Range) {
    return Range.first <= Begin && End <= Range.second;
  };
  return any_of(Inactive, [&](const auto &Reading) {
    return outlineOf(Reading.first) == &File && none_of(Reading.second, Covers);
  });
}

void LowerAction::findDroppedLoops(ASTContext &Context) {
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
  for (const SourceLocation Error : make_first_range(Lowered->Errors))
    Broken.insert(outlineOf(Sources->getFileID(Sources->getFileLoc(Error))));
  Broken.erase(nullptr);
  for (const Outline *File : Broken)
    NeedsRewriting |= Respell->noteRangeLoops(*File, [&](unsigned Offset) {
      const Chunk *Around = File->declarationAt(Offset);
      return P.Needed.contains(Around) && isWorthReparsing(Around) &&
             !Kept.contains({File, Offset}) && isActive(*File, Offset, Offset);
    });
}

void LowerAction::findBrokenArguments() {
  DenseMap<FileID, SmallVector<unsigned>> Errors;
  for (const SourceLocation Error : make_first_range(Lowered->Errors)) {
    const auto [File, Offset] =
        Sources->getDecomposedLoc(Sources->getFileLoc(Error));
    Errors[File].push_back(Offset);
  }
  for (const SourceLocation Call : Lowered->DroppedCalls)
    if (const auto [File, Offset] = Sources->getDecomposedLoc(Call);
        outlineOf(File))
      NeedsRewriting |= Respell->noteBrokenArguments(
          *outlineOf(File), Offset, Errors[File], Lowered->InvalidNames);
}

void LowerAction::lowerUnit(ASTContext &Context) {
  WasParsed = true;
  // Loops come second, as respelling the names brings most of them back.
  if (Respell && !NeedsRewriting && !Lowered->Errors.empty())
    findDroppedLoops(Context);
  if (NeedsRewriting)
    return;
  Lowered->lower(Context);
  Lowered->forEachUndefined([&](const Symbol &Declared, ir::Function &F) {
    F.WhyUnseen = P.Unlinked.lookup_or(Declared.key(), F.WhyUnseen);
  });
  if (Respell)
    findBrokenArguments();
  if (NeedsRewriting)
    return;
  Take(*Lowered);

  const auto IsActive = [&](const Outline &File, const Branch &B) {
    // A header that was not read is not hidden by its own conditions.
    return isActive(File, B.Begin, B.End) || !isActive(File, 0, ~0U);
  };
  HidesMore = Hidden.update(IsActive, [&](StringRef Name) {
    return Context.Idents.get(Name).hadMacroDefinition();
  });
}

std::vector<std::string> lowerFile(const Plan &P, const Toolchain &T,
                                   const ReadRequest &Request, UnitSink Take) {
  constexpr llvm::StringLiteral GuessesPath = "/gpu-tidy/guesses.h";
  constexpr unsigned MostConfigurations = 4, MostRewrites = 4;
  const std::string Context = guessMissingContext(P, T.HasBareCuda);
  std::vector<std::string> Missing;
  const auto Apis = apiHeaders(
      [&](const Api &Row) {
        return !Request.TakesShortcuts || P.Apis.contains(Row.Name);
      },
      [&](const Api &Row) { return P.TypedApis.contains(Row.Name); });
  HiddenBranches Hidden(P);
  Rewriter Respell(findOmittedNames(P));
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
        blankSpareText(*File, P, Request.TakesShortcuts,
                       File == P.Files.front() ? Hidden.unaffectedTests()
                                               : std::vector<const Chunk *>(),
                       Text);
        if (T.Precompiled)
          dropPrecompiledIncludes(*File, P, T, Text);
        Respell.rewrite(*File, Text);
        if (File == P.Files.front())
          Text += includeLinkedSources(P);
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

    LowerAction Action(P, Request, Hidden,
                       Rewrites < MostRewrites ? &Respell : nullptr, Take,
                       Missing);
    const auto Forwarders = mapIncludes(P, Invocation->getHeaderSearchOpts());
    append_range(Virtual, Forwarders);
    append_range(Virtual, Apis);
    compile(Invocation, withFiles(T.Files, Virtual), Action, Action);
    if (!Action.WasParsed)
      reportFatalUsageError("Clang could not start on '" +
                            Twine(P.main().Path) + "'");
    if (!Action.NeedsRewriting && !Action.HidesMore)
      return Missing;
    if (Request.Debug)
      errs() << "parsing again with "
             << (Action.NeedsRewriting ? "unknown names respelled\n"
                                       : Hidden.definitions());
    ++(Action.NeedsRewriting ? Rewrites : Configuration);
  }
  for (const auto &[File, B] : Hidden.remaining()) {
    if (P.Linked.contains(File))
      continue;
    const SourceText Text(File->Path, File->Text->getBuffer());
    Unit Rest;
    Rest.Gaps.push_back(
        {{&Text, B->Begin},
         "this branch was not analysed, because the file has too many "
         "configurations; choose one with '-p BUILD_DIR' or '-- -D MACRO'"});
    Take(Rest);
  }
  return Missing;
}

} // namespace gpu_tidy::cxx
