#include "frontend/cxx/lower/Lowering.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace llvm;

namespace gpu_tidy::cxx {

using ir::Op;

void Entries::collect(const DeclContext &Scope) {
  // What a precompiled header holds is not the main file's.
  for (const Decl *D : Scope.noload_decls())
    collect(*D);
}

void Entries::collect(const Decl &D) {
  if (D.isImplicit() ||
      Sources.isInSystemHeader(Sources.getExpansionLoc(D.getLocation())))
    return;
  if (isa<NamespaceDecl, LinkageSpecDecl>(D))
    return collect(*cast<DeclContext>(&D));
  if (const auto *Record = dyn_cast<CXXRecordDecl>(&D))
    collectSurroundings(*Record);
  if (const auto *F = dyn_cast<FunctionDecl>(&D);
      F && F->isMain() && !inMainFile(D))
    Unit.BeforeTests.push_back(&Decls.function(*F));
  // Of a header, only the tests are entries.
  if (!inMainFile(D) && !isMadeByTestMacro(D))
    return;
  if (const auto *F = dyn_cast<FunctionDecl>(&D))
    return collect(*F);
  if (const auto *Record = dyn_cast<CXXRecordDecl>(&D))
    return collect(*Record);
  if (const auto *Variable = dyn_cast<VarDecl>(&D))
    return collect(*Variable);
  // A friend class is defined elsewhere, and may be this very one.
  if (const auto *Friend = dyn_cast<FriendDecl>(&D);
      Friend && Friend->getFriendDecl() &&
      Friend->getFriendDecl()->getAsFunction())
    return collect(*Friend->getFriendDecl());
  if (const auto *Template = dyn_cast<FunctionTemplateDecl>(&D)) {
    for (const FunctionDecl *Instance : Template->specializations())
      collect(*Instance);
    collect(*Template->getTemplatedDecl());
  } else if (const auto *Class = dyn_cast<ClassTemplateDecl>(&D)) {
    for (const CXXRecordDecl *Instance : Class->specializations())
      collect(*Instance);
    collect(*Class->getTemplatedDecl());
  }
}

void Entries::collect(const FunctionDecl &F) {
  if (F.instantiationIsPending() && !F.doesThisDeclarationHaveABody())
    HaveSparedInstances.insert(F.getTemplateInstantiationPattern());
  if (!F.doesThisDeclarationHaveABody() && !F.hasSkippedBody())
    return;
  HoldsTests |= isTestBody(F);
  if (F.getBody() && !F.isDefaulted() && (inMainFile(F) || isTestBody(F)) &&
      !Macros.owner(F.getBody()->getEndLoc()))
    Defined.push_back(&F);
}

static bool isGoogleTestFixture(const CXXRecordDecl &Record) {
  return any_of(lineageOf(Record), [](const CXXRecordDecl *Base) {
    return nameOf(*Base) == "Test" && isFramework(*Base);
  });
}

void Entries::collect(const CXXRecordDecl &Record) {
  if (!Record.isThisDeclarationADefinition() || Record.isLambda())
    return;
  const SmallVector<const CXXRecordDecl *> Lineage = lineageOf(Record);
  for (const CXXRecordDecl *Base : drop_begin(Lineage)) {
    Inherited.insert(Base);
    Inherited.insert(Base->getTemplateInstantiationPattern());
  }
  const CXXMethodDecl *Test = findMethod(Record, "TestBody", 0);
  if (inMainFile(Record) && isGoogleTestFixture(Record) &&
      (!Test || isFramework(*Test)))
    Fixtures.push_back(&Record);
  for (const FieldDecl *Field : Record.fields())
    if (isDescriptor(Field->getType()) && Field->hasInClassInitializer() &&
        !Field->isReferenced() && !Record.isTemplated() && !Options.IsHeader)
      Startup.push_back(
          Ctors.initialiseMember(B.make(Op::New), *Field, nullptr));
  collect(static_cast<const DeclContext &>(Record));
}

void Entries::collect(const VarDecl &Variable) {
  if (!Variable.isThisDeclarationADefinition() || Variable.isTemplated() ||
      Macros.owner(Variable.getLocation()))
    return;
  const auto Statement =
      within(Variable.getSourceRange(), Variable.getLocation());
  if (isDescriptor(Variable.getType()) && !Options.IsHeader)
    Startup.push_back(B.global(Decls.global(Variable)));
  else if (Variable.hasInit() && !Macros.owner(Variable.getEndLoc()) &&
           !Variable.getType()->isArrayType() &&
           !containsDescriptor(Variable.getType()))
    Startup.push_back(Decls.initialiseVariable(B.make(Op::New), Variable));
}

/// A project's test macro may define hooks and helpers beside the test.
static bool isPartOfTest(const FunctionDecl &F) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  return Method && isGoogleTestFixture(*Method->getParent()) &&
         (nameOf(F).starts_with("SetUp") || nameOf(F).starts_with("TearDown") ||
          any_of(Method->getParent()->methods(), [](const CXXMethodDecl *Own) {
            return nameOf(*Own) == "TestBody";
          }));
}

bool Entries::isTestBody(const FunctionDecl &F) {
  if (nameOf(F) == "TestBody")
    return true;
  if (isPartOfTest(F))
    return false;
  return nameOf(F).starts_with("__gpu_tidy_test") ||
         (isMadeByTestMacro(F) && F.getReturnType()->isVoidType());
}

bool Entries::isMadeByTestMacro(const Decl &D) const {
  return any_of(Macros.expandedFrom(D.getBeginLoc()), [&](StringRef Name) {
    return Name.contains("TEST") || Name.contains("SCENARIO") ||
           is_contained(Options.TestMacros, Name);
  });
}

/// Notes the methods of an environment or a listener.
void Entries::collectSurroundings(const CXXRecordDecl &Record) {
  if (!Record.isThisDeclarationADefinition() || Record.getNumBases() == 0)
    return;
  const bool IsEnvironment =
      any_of(lineageOf(Record), [](const CXXRecordDecl *Base) {
        return nameOf(*Base) == "Environment" && isFramework(*Base);
      });
  for (const CXXMethodDecl *Method : Record.methods()) {
    const StringRef Name = nameOf(*Method);
    if ((IsEnvironment && Name == "SetUp") ||
        is_contained({"OnTestProgramStart", "OnTestSuiteStart", "OnTestStart",
                      "testRunStarting", "testCaseStarting"},
                     Name))
      Unit.BeforeTests.push_back(&Decls.function(*Method));
    else if (is_contained(
                 {"OnTestEnd", "testCaseEnded", "testCasePartialEnded"}, Name))
      Unit.AfterEachTest.push_back(&Decls.function(*Method));
  }
}

void Entries::addEntry(StringRef Name, ir::EntryKind Kind, Node Code,
                       SourceLocation End) {
  ir::Function &Entry = Unit.addFunction();
  Entry.Name = Unit.save(Name);
  Entry.Kind = Kind;
  Entry.Body = Code;
  Entry.End = Places.locate(End);
  Unit.Roots.push_back(&Entry);
}

/// Calls the first of these methods that the fixture has.
Node Entries::callHook(const CXXRecordDecl &Fixture, Node Object,
                       ArrayRef<StringRef> Names,
                       ArrayRef<std::string> Configured) {
  SmallVector<StringRef> Candidates(Configured);
  append_range(Candidates, Names);
  for (const StringRef Name : Candidates) {
    const CXXMethodDecl *Hook = findMethod(Fixture, Name, 0);
    if (!Hook || isFramework(*Hook))
      continue;
    // Lower-case names are hooks by convention only, when they are virtual.
    if (isUppercase(Name.front()) || Hook->isVirtual() ||
        is_contained(Configured, Name))
      return Calls.invoke(*Hook, Hook->isStatic() ? nullptr : Object);
  }
  return B.nothing();
}

void Entries::addFixtureRun(const CXXRecordDecl &Fixture,
                            const CXXMethodDecl *Test) {
  // The framework makes these calls, so they are nowhere in the source.
  const SaveAndRestore Nowhere(B.Where, ir::Location());
  const bool IsGoogleTest = !Test || nameOf(*Test) == "TestBody";
  const auto Later = [&](Node Action) { return B.make(Op::Defer, Action); };
  const auto UnlessStopped = [&](ArrayRef<Node> Steps) {
    const Node Stopped =
        B.numbered(Op::Stopped, ir::Skipped | ir::FatallyFailed);
    return B.branch(B.negate(Stopped), B.make(Op::Scope, Steps));
  };
  SmallVector<StringRef> SetUp{"SetUp"}, TearDown{"TearDown"};
  if (!IsGoogleTest) {
    SetUp = {"init", "setUp", "setup"};
    TearDown = {"cleanup", "tearDown", "teardown"};
  }

  const Node Run =
      B.let(B.numbered(Op::New, ir::UntilEntryEnds), [&](Node Object) {
        const Node Hooked = UnlessStopped(
            {Later(
                 callHook(Fixture, Object, TearDown, Options.TearDownMethods)),
             callHook(Fixture, Object, SetUp, Options.SetUpMethods),
             UnlessStopped(Test ? Calls.invoke(*Test, Object) : B.nothing())});
        return B.make(
            Op::Scope,
            {Later(callHook(Fixture, nullptr,
                            {"TearDownTestSuite", "TearDownTestCase"}, {})),
             callHook(Fixture, nullptr, {"SetUpTestSuite", "SetUpTestCase"},
                      {}),
             UnlessStopped(
                 {Ctors.constructByDefault(Object, Fixture),
                  Later(B.call("", B.function(Dtors.destructorOf(Fixture)),
                               Calls.self(Object))),
                  Hooked})});
      });
  addEntry(nameOf(Fixture), ir::EntryKind::Test, Run,
           Test ? Test->getBody()->getEndLoc() : Fixture.getEndLoc());
}

void Entries::addRoot(const FunctionDecl &F) {
  if (F.hasAttr<CUDAGlobalAttr>() ||
      (F.hasAttr<CUDADeviceAttr>() && !F.hasAttr<CUDAHostAttr>()))
    return;
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  if (Method && Method->isInstance() && isTestBody(F))
    return addFixtureRun(*Method->getParent(), Method);

  ir::Function &Root = Decls.function(F);
  if (Method && Method->isInstance())
    Decls.addSiblings(*Method->getParent());
  if (F.isMain() && HoldsTests)
    Unit.BeforeTests.push_back(&Root);
  if (F.isMain())
    Root.Kind = ir::EntryKind::Main;
  else if (isTestBody(F) ||
           (!Method && !Options.IsHeader && inMainFile(*F.getFirstDecl()) &&
            (HoldsTests || Options.IsTestPath)))
    Root.Kind = ir::EntryKind::Test;
  Unit.Roots.push_back(&Root);
}

void Entries::run() {
  const auto Defines = [&](StringRef Macro) {
    return Context.Idents.get(Macro).hadMacroDefinition();
  };
  if (Defines("CUDA_API_PER_THREAD_DEFAULT_STREAM") ||
      Defines("HIP_API_PER_THREAD_DEFAULT_STREAM"))
    Unit.Hints |= PerThreadStream;
  collect(*static_cast<const DeclContext *>(Context.getTranslationUnitDecl()));

  DenseSet<const FunctionDecl *> Instantiated;
  for (const FunctionDecl *F : Defined)
    if (F->isTemplateInstantiation())
      Instantiated.insert(F->getTemplateInstantiationPattern());
  for (const FunctionDecl *F :
       SetVector<const FunctionDecl *>(from_range, Defined))
    if (!Instantiated.contains(F) ||
        (HaveSparedInstances.contains(F) && isTestBody(*F)))
      addRoot(*F);
  for (const CXXRecordDecl *Fixture : Fixtures)
    if (!Inherited.contains(Fixture))
      addFixtureRun(*Fixture, nullptr);
  for (const Node Step : Startup)
    addEntry("the namespace scope", ir::EntryKind::Main, Step, {});

  Decls.defineAll();
  Unit.Roots.insert(Unit.Roots.begin(), Lambdas.begin(), Lambdas.end());
}

} // namespace gpu_tidy::cxx
