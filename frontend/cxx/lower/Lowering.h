/// \file
/// Lowers Clang's AST to the IR.
///
/// Templates that were never instantiated and code with errors are lowered
/// too, by name, and whatever cannot be understood becomes unseen code.

#ifndef GPU_TIDY_FRONTEND_CXX_LOWER_LOWERING_H
#define GPU_TIDY_FRONTEND_CXX_LOWER_LOWERING_H

#include "analysis/gpu/Api.h"
#include "analysis/ir/Builder.h"
#include "frontend/UnitOptions.h"
#include "frontend/cxx/lower/Frameworks.h"
#include "frontend/cxx/lower/Locator.h"
#include "frontend/cxx/lower/Types.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

namespace gpu_tidy::cxx {

class Lowering {
public:
  Lowering(clang::ASTContext &Context, const UnitOptions &Options,
           Locator &Places, ir::Module &Unit);

  /// Lowers the main file's functions and all that they reach.
  void run();

  /// The text of each function that was lowered.
  std::vector<std::pair<clang::SourceRange, ir::Function *>> Extents;

private:
  using Node = const ir::Node *;
  using Expr = clang::Expr;
  using Stmt = clang::Stmt;
  using QualType = clang::QualType;
  using Expressions = llvm::ArrayRef<const Expr *>;

  /// What is being initialised, for naming and placing a blank value.
  struct Subject {
    llvm::StringRef Name;
    clang::SourceLocation Where;
  };
  /// The state of the function body being lowered.
  struct Body {
    Body() = default;
    explicit Body(const ir::Function &Of)
        : ReturnsReference(Of.ReturnsReference), IsOpaque(Of.Opaque) {}

    bool ReturnsReference = false;
    bool IsOpaque = false;
    ir::LabelId Break = 0, Continue = 0;
    /// The labels so far, each with the label for jumps back to it, or 0.
    llvm::DenseMap<const clang::LabelDecl *, ir::LabelId> Passed;
    /// The variables that it names, from which a lambda's captures follow.
    llvm::SetVector<const clang::ValueDecl *> Named;
    /// The expression whose result is dropped or merely asserted.
    const Expr *Unused = nullptr;
    bool InCondition = false;
    Subject Initialising;
  };
  /// A call, whichever of Clang's forms it has.
  struct Call {
    const Expr *Whole = nullptr;
    llvm::StringRef Name;
    /// Null if it could not be resolved, or is indirect.
    const clang::FunctionDecl *Target = nullptr;
    /// What to evaluate for an indirect call.
    const Expr *Callee = nullptr;
    /// For a method: its object's address and type.
    Node Object = nullptr;
    QualType ObjectType;
    bool IsVirtual = false;
    clang::OverloadedOperatorKind Operator = clang::OO_None;
    llvm::SmallVector<const Expr *> Arguments;
  };
  /// An expression's result, in whichever form was natural.
  struct Result {
    Node Code;
    bool IsAddress = false;
  };
  static Result address(Node Code) { return {Code, true}; }

  /// Places the nodes made while it lives.
  [[nodiscard]] llvm::SaveAndRestore<ir::Location>
  at(clang::SourceLocation Point);
  [[nodiscard]] llvm::SaveAndRestore<ir::Location>
  within(clang::SourceRange Statement, clang::SourceLocation Point);

  // LowerEntries.cpp
  void collect(const clang::DeclContext &Scope);
  void collect(const clang::Decl &D);
  void collect(const clang::FunctionDecl &F);
  void collect(const clang::CXXRecordDecl &Record);
  void collect(const clang::VarDecl &Variable);
  bool inMainFile(const clang::Decl &D) const;
  bool isTestBody(const clang::FunctionDecl &F);
  void addRoot(const clang::FunctionDecl &F);
  void addFixtureRun(const clang::CXXRecordDecl &Fixture,
                     const clang::CXXMethodDecl *Test);
  Node callHook(const clang::CXXRecordDecl &Fixture, Node Object,
                llvm::ArrayRef<llvm::StringRef> Names,
                llvm::ArrayRef<std::string> Configured);
  void addEntry(llvm::StringRef Name, ir::EntryKind Kind, Node Code,
                clang::SourceLocation End);

  // LowerDeclarations.cpp
  bool isVisible(const clang::Decl &D) const;
  static const clang::FunctionDecl *definitionOf(const clang::FunctionDecl &F);
  ir::Function &addFunction(const clang::NamedDecl &For);
  ir::Function &function(const clang::FunctionDecl &F);
  void define(ir::Function &Into, const clang::FunctionDecl &F);
  void addParameters(ir::Function &Into, const clang::FunctionDecl &F);
  ir::Class &classOf(const clang::CXXRecordDecl &Record);
  void addSiblings(const clang::CXXRecordDecl &Record);
  static std::string overrideKey(const clang::CXXMethodDecl &Method);
  const ir::Global &global(const clang::VarDecl &Variable);
  ir::VariableId idOf(const void *Declaration);
  Node variable(const clang::ValueDecl &Variable);
  Node declare(const clang::VarDecl &Variable);
  Node initialise(Node Place, const clang::VarDecl &Variable);
  Node decompose(const clang::DecompositionDecl &Whole);
  Node lambda(const clang::LambdaExpr &E);

  // LowerStatements.cpp
  Node statement(const Stmt *S);
  Node plainStatement(const Stmt &S);
  Node jump(const clang::GotoStmt &S);
  Node block(const clang::CompoundStmt &S);
  Node discard(const Expr &E);
  Node condition(const Expr *E);
  Node ifStatement(const clang::IfStmt &S);
  Node switchStatement(const clang::SwitchStmt &S);
  Node loopBody(const Stmt *S, ir::LabelId Break);
  Node loop(const Stmt *Init, const Stmt *Variable, const Expr *Condition,
            const Expr *Step, const Stmt *Repeated, unsigned Flags = 0);
  Node rangeFor(const clang::CXXForRangeStmt &S);
  Node returnStatement(const clang::ReturnStmt &S);
  Node tryStatement(const clang::CXXTryStmt &S);

  // LowerFrameworks.cpp
  Node frameworkStatement(const Stmt &S, const FrameworkMacro &Macro);
  Node asserted(const Stmt &S, const FrameworkMacro &Macro);
  Node generate(const Expr &E, const FrameworkMacro &Macro);
  std::optional<Result> frameworkCall(const Call &C);

  // LowerExpressions.cpp
  Result expression(const Expr &E);
  Result plainExpression(const Expr &E);
  Node value(const Expr &E);
  Node place(const Expr &E);
  Node valueOf(Result R) { return R.IsAddress ? B.load(R.Code) : R.Code; }
  Node constant(const Expr &E);
  Result reference(const clang::ValueDecl &D);
  Result member(Node Object, const clang::ValueDecl &Member);
  Node objectOf(const Expr *Base, bool IsArrow);
  Result conversion(const clang::CastExpr &E);
  Result unary(const clang::UnaryOperator &E);
  Result step(Node Place, bool Up, bool Postfix);
  Result binary(const clang::BinaryOperator &E);
  Node operation(clang::BinaryOperatorKind Kind, Node Left, Node Right,
                 bool Unsigned = false);
  Result assignment(const Expr &Left, const Expr &Right);
  Result conditional(const clang::AbstractConditionalOperator &E);
  Result recover(const clang::RecoveryExpr &E);
  Node giveUp(const Stmt &S);

  // LowerCalls.cpp
  Call describe(const Expr &Whole, const Expr &Written, Expressions Arguments);
  void resolve(Call &C, const clang::OverloadExpr &Candidates);
  Result call(const clang::CallExpr &E);
  Result call(const Call &C);
  bool isVendorFunction(llvm::StringRef Name,
                        const clang::FunctionDecl *Declared);
  Node apiNamed(llvm::StringRef Name, const clang::FunctionDecl *Declared);
  std::optional<Result> gpuCall(const Call &C);
  std::optional<Result> systemCall(const Call &C);
  Node launch(const Expr &Kernel, Node Stream, Expressions Arguments);
  Node argument(const Expr &E, bool ByValue = false);
  ir::Nodes arguments(const Call &C, bool ByValue = false);
  Node self(Node Object, bool Writable = true);
  unsigned callFlags(const Call &C) const;
  Node invoke(const clang::FunctionDecl &F, Node Object,
              llvm::ArrayRef<Node> Arguments = {});
  Node library(const Call &C, unsigned Flags = 0);
  Node unseen(llvm::StringRef Name, Expressions Arguments);

  // LowerObjects.cpp
  Node blank(ir::Op Kind, QualType T);
  Node initialise(Node Place, const Expr &Init);
  Node initialiseList(Node Place, const clang::InitListExpr &Written,
                      bool IsZeroed);
  Node initialiseMember(Node Object, const clang::FieldDecl &Field,
                        const Expr *Init);
  Node withThis(Node Object, llvm::function_ref<Node()> Lower);
  Node construct(Node Place, const clang::CXXConstructExpr &E);
  Node construct(Node Place, QualType T, Expressions Arguments);
  Node constructByDefault(Node Place, const clang::CXXRecordDecl &Record);
  Node constructMembers(const clang::CXXRecordDecl &Record,
                        const clang::CXXConstructorDecl *Constructor);
  Node constructPool(QualType T, Expressions Arguments);
  Node copy(Node Place, QualType T, Node Source, bool Move);
  Node assign(Node Place, QualType T, const Expr &Source);
  Node materialise(const Expr &E);
  Node allocate(const clang::CXXNewExpr &E);

  // LowerDestruction.cpp
  bool needsDestroying(QualType T);
  Node destroy(Node Place, QualType T);
  Node destroyLater(Node Place, QualType T, unsigned Flags = 0);
  Node deleteObject(Node Pointer, QualType T);
  ir::Function &addMethod(const clang::CXXRecordDecl &Record);
  ir::Function &destructorOf(const clang::CXXRecordDecl &Record);

  // LowerStandardClasses.cpp
  Node constructVariant(Node Place, clang::QualType T,
                        const clang::Expr &Given);
  std::optional<Result> variantFunction(const Call &C);
  Node constructStandard(Node Place, QualType T, Expressions Arguments);
  Node constructSequence(Node Place, QualType T, Expressions Arguments);
  Node constructPointer(Node Place, Expressions Arguments);
  Node heldPointer(Node Owner);
  Node makePointer(QualType T, Expressions Arguments);
  Node destroyStandard(Node Place, QualType T);
  Node lengthOf(Node Container, QualType T);
  Node forEach(Node Container, QualType T, ir::Builder::Continuation Visit);
  Node tupleElement(Node Object, QualType T, unsigned Position);
  Result standardMethod(const Call &C);
  std::optional<Result> sequenceMethod(const Call &C, Node Object);
  std::optional<Result> pointerMethod(const Call &C, Node Object);
  std::optional<Result> optionalMethod(const Call &C, Node Object);
  std::optional<Result> scalarMethod(const Call &C, Node Object);

  // LowerStandardFunctions.cpp
  Result standardFunction(const Call &C);
  std::optional<Result> utilityFunction(const Call &C);
  std::optional<Result> memoryFunction(const Call &C);
  std::optional<Result> invokingFunction(const Call &C);
  Node callable(const Expr &E);
  Node forwarded(const Expr &E);
  Node callWith(Expressions CalleeAndArguments);
  Node bind(Expressions CalleeAndArguments);

  clang::ASTContext &Context;
  const clang::SourceManager &Sources;
  const UnitOptions &Options;
  Locator &Places;
  ir::Module &Unit;
  ir::Builder B;
  Frameworks Macros;
  Body Current;

  llvm::DenseMap<const void *, ir::VariableId> Ids;
  llvm::DenseMap<const clang::Decl *, ir::Function *> Functions;
  llvm::DenseMap<const clang::Decl *, ir::Function *> Constructors, Destructors;
  llvm::DenseMap<const clang::Decl *, ir::Class *> Classes;
  llvm::DenseMap<const clang::Decl *, ir::Global *> Globals;
  llvm::DenseMap<const clang::Type *, bool> NeedsDestroying;
  std::vector<std::pair<ir::Function *, const clang::FunctionDecl *>> Undefined;
  /// A parameterised test's parameter, which is one unknown throughout.
  ir::Global &TestParameter;

  std::vector<const clang::FunctionDecl *> Defined;
  std::vector<const clang::CXXRecordDecl *> Fixtures;
  llvm::DenseSet<const clang::CXXRecordDecl *> Inherited;
  std::vector<const ir::Function *> Lambdas;
  /// What runs before main: initialisers at namespace scope.
  ir::Nodes Startup;
  bool HoldsTests = false;
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_LOWER_LOWERING_H
