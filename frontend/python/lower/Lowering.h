/// \file
/// Lowers one Python file, and what it uses of others, to the IR.

#ifndef GPU_TIDY_FRONTEND_PYTHON_LOWER_LOWERING_H
#define GPU_TIDY_FRONTEND_PYTHON_LOWER_LOWERING_H

#include "frontend/UnitOptions.h"
#include "frontend/python/Vocabulary.h"
#include "frontend/python/lower/Objects.h"
#include "frontend/python/lower/Scopes.h"
#include "llvm/Support/SaveAndRestore.h"
#include <functional>

namespace gpu_tidy::python {

class Lowering {
public:
  Lowering(Program &Sources, const UnitOptions &Options, ir::Module &Unit);
  void run();

private:
  /// Where the code being lowered goes when it leaves.
  struct Exits {
    Code Break = nullptr, Continue = nullptr;
    /// In inlined code, `return` stores to Result and then runs this.
    Code Return = nullptr;
    Held Result = nullptr;
    /// In an inlined generator, `yield` stores to Yielded and then runs this.
    Code Resume = nullptr;
    Held Yielded = nullptr;
    /// What `raise` alone does.
    Code Reraise = nullptr;
    bool HasHandler = false;
  };

  /// A call's arguments, once they have been evaluated.
  struct Arguments {
    struct One {
      Held Value;
      /// Empty for a positional argument.
      llvm::StringRef Keyword = {};
      /// It is `*value`, or with the keyword "*", `**value`.
      bool IsStarred = false;
      Syntax Source = {};
    };
    ir::Nodes Steps;
    llvm::SmallVector<One, 4> Given;
  };

  /// What a made-up function is for, and which of its two variants.
  using Purpose = std::pair<const void *, unsigned>;

  struct Fixture {
    llvm::StringRef Name;
    Scope *Body;
  };
  /// What one test is run with.
  struct Harness {
    /// The nearest first.
    std::vector<Fixture> Available;
    /// Null for a free function.
    Scope *Class = nullptr;
    Held Object = nullptr;
    ir::Nodes Steps;
    /// The cells that hold parameters and unseen fixtures.
    llvm::StringMap<Held> Provided;
    struct SetUp {
      Scope *Body;
      Held Value, Cleanups;
      Arguments Takes;
    };
    std::vector<SetUp> Order;
    llvm::SmallVector<const Scope *> Requesters;
  };

  // LowerExpressions.cpp
  [[nodiscard]] llvm::SaveAndRestore<ir::Location> at(Syntax S);
  Meaning resolve(Syntax S) { return Names.resolve(S, *Here); }
  Code value(Syntax S);
  Code valueOf(const Meaning &M);
  Code constant(Syntax S);
  Code attribute(Syntax S);
  Code key(Held Container, Syntax Index);
  Code subscript(Syntax S);
  Code slice(Held Container, Code First, Code Last, Code Step);
  Code condition(Syntax S);
  Code shortCircuit(llvm::ArrayRef<Syntax> Operands, bool IsAnd);
  Code comparison(Syntax S);
  Code compare(llvm::StringRef Operator, Held Left, Held Right);
  Code arithmetic(llvm::StringRef Operator, Code Left, Code Right);
  Code sequenceOf(llvm::StringRef Class, llvm::ArrayRef<Arguments::One> Items);
  Code dictOf(llvm::ArrayRef<Arguments::One> Items);
  Code dictLiteral(Syntax S);
  Code comprehension(Syntax S);
  Code resultOf(Syntax S);
  Code yield(Syntax S);

  // LowerStatements.cpp
  Code block(llvm::ArrayRef<Syntax> Statements);
  Code statement(Syntax S);
  Code assignment(Syntax S);
  Code assign(Syntax Target, Held Value);
  Code unpack(Syntax Target, Held Value);
  Code forEach(Syntax Iterable, ir::Builder::Continuation Body);
  Code loop(Syntax S);
  Code returnWith(Code Value);
  Code raise(Syntax S);
  Code tryStatement(Syntax S);
  Code handlers(Syntax S);
  Code match(Syntax S);
  Code with(llvm::ArrayRef<Syntax> Items, llvm::ArrayRef<Syntax> Body);
  Code withGenerator(Scope &Generator, Held Receiver, Syntax Item,
                     llvm::function_ref<Code()> Body);

  // LowerDefinitions.cpp
  /// Lowers \p Work in \p In, once the current function is done.
  void later(Scope &In, std::function<void()> Work);
  void finishLowering();
  ir::Function &addFunction(llvm::StringRef Name, bool Opaque);
  const ir::Function &thunk(Purpose Of, std::function<Code()> Body);
  /// The variable of a local name or a captured default.
  ir::VariableId variableFor(const void *Of);
  Code addressOf(const Name &N);
  Code initialiserOf(const Name &N);
  Code keepLocals(const Scope &F);
  Code makeLocals(const Scope &S);
  Code prologue(Scope &F, Held Positional, Held Keywords, Code Receiver);
  ir::Function &functionOf(Scope &F);
  ir::Nodes capturesOf(Scope &F);
  Code closure(Scope &F, Code Receiver = nullptr);
  Code definition(Syntax S);
  Code inlineGenerator(Scope &Generator, Held Receiver, const Arguments &With,
                       Held Yielded, Code Resume);
  const ir::Function &accessor(Name &Member, bool Sets);
  const ir::Class &classOf(Scope &Defined);
  Code construct(Scope &Class, Held Positional, Held Keywords);
  Code construct(Scope &Class, const Arguments &With);

  // LowerCalls.cpp
  Arguments evaluate(llvm::ArrayRef<Syntax> Positional,
                     llvm::ArrayRef<Syntax> Keywords = {});
  Arguments argumentsOf(Syntax Call);
  std::pair<Held, Held> pack(ir::Nodes &Steps, const Arguments &With);
  Code callVisible(Code Callee, const Arguments &With, llvm::StringRef Name);
  Code callUnseen(llvm::StringRef Name, Held Receiver, const Arguments &With);
  Code callValue(Code Callee, llvm::StringRef Name, Held Receiver,
                 const Arguments &With);
  Code invoke(Held Object, llvm::StringRef Method,
              llvm::ArrayRef<Held> Values = {});
  Scope *classOfSelf(Syntax S);
  Code callMethod(Syntax Call);
  Code call(Syntax S);

  // LowerIntrinsics.cpp
  Code callImported(Syntax Call, llvm::StringRef Path);
  Code callIntrinsic(llvm::StringRef Name, const Arguments &With);
  Code callBuiltin(Syntax Call, llvm::StringRef Name, const Arguments &With);
  Code callFramework(llvm::StringRef Path, const Arguments &With);
  Code isInstance(Held Object, Syntax Class);
  Code importedValue(llvm::StringRef Path);
  bool mocksApi(Syntax S);
  Code mockingBy(const Scope &Decorated);

  // LowerBindings.cpp
  Code inert() { return B.global(Inert); }
  Code asHandle(Held Value);
  Code asArray(Held Items, bool OfAddresses);
  Code argumentFor(const Api &Row, const ApiParameter &P, Held Value);
  Code callRow(const Api &Row, bool Raises,
               llvm::ArrayRef<Arguments::One> Inputs);
  Code callBound(llvm::StringRef Name, BoundFunction F, const Arguments &With);
  Code boundValue(BoundFunction F);
  Code makeStructure(Syntax Call, llvm::StringRef Type, const Arguments &With);

  // LowerTests.cpp
  std::vector<Fixture> fixturesFor(Scope *Class);
  void parametrise(Harness &H, const Scope &Marked);
  Held request(Harness &H, llvm::StringRef Name, Held Finalisers);
  Held addCleanups(Harness &H);
  Held setUp(Harness &H, Scope &Body);
  Arguments argumentsFor(Harness &H, const Scope &F, Held Finalisers);
  Code aroundFixture(Harness &H, const Harness::SetUp &F, Code Inside);
  Code aroundHooks(Harness &H, bool OfSuite, Code Inside);
  void addHarness(Scope &Entry, Scope *Class);
  llvm::SmallVector<Scope *> definedIn(Scope &Owner);
  void addTests(Scope &In);
  void addRoots(Scope &In);

  Program &Sources;
  const UnitOptions &Options;
  ir::Module &Unit;
  Objects B;
  Scopes Names;
  Scope &Main;

  Scope *Here;
  Exits Out;
  /// The variable that the value being lowered is meant for.
  llvm::StringRef TargetName;

  /// Nonzero while GPU calls are mocked, or expected to be refused.
  ir::Global &Inert;
  /// Nonzero when the main file's own statements are the entry.
  ir::Global &RunsAsScript;

  std::deque<std::pair<Scope *, std::function<void()>>> Pending;
  llvm::DenseMap<const void *, ir::VariableId> Variables;
  llvm::DenseMap<const Name *, ir::Global *> Globals;
  llvm::DenseMap<Purpose, ir::Function *> Thunks, Accessors;
  llvm::MapVector<Scope *, ir::Function *> Functions;
  llvm::DenseMap<const Scope *, ir::Class *> Classes;
  /// Code that is lowered twice must make its pool properties at one node.
  llvm::DenseMap<const void *, Code> Properties;
  /// The syntax of the functions that a harness runs or that were inlined.
  llvm::DenseSet<const void *> Covered;
  /// Those that something refers to, and so are no tests.
  llvm::DenseSet<const Scope *> Referenced;
  llvm::SmallVector<const void *> Inlining;
};

} // namespace gpu_tidy::python

#endif // GPU_TIDY_FRONTEND_PYTHON_LOWER_LOWERING_H
