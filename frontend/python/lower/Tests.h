/// \file
/// Finds a file's entries, and wraps each test in what pytest and unittest run
/// around it. These wrappers have no location, so nothing is reported in them.

#ifndef GPU_TIDY_FRONTEND_PYTHON_LOWER_TESTS_H
#define GPU_TIDY_FRONTEND_PYTHON_LOWER_TESTS_H

#include "frontend/python/lower/Lowerer.h"
#include "frontend/python/lower/Processes.h"

namespace gpu_tidy::python {

class Tests : Lowerer {
public:
  using Lowerer::Lowerer;

  void addRoots(Scope &In);
  void run();
  /// \p F is run by a harness or inlined, and so is no entry of its own.
  void cover(const Scope &F) { Covered.insert(F.Node.identity()); }
  /// The address of what is nonzero when the main file's own statements are the
  /// entry.
  Code runsAsScript() { return B.global(RunsAsScript); }

private:
  struct Fixture {
    llvm::StringRef Name;
    Scope *Body;
  };
  /// What one test is run with.
  struct Harness {
    /// The nearest first.
    llvm::ArrayRef<Fixture> Available;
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
    /// Code that is not visible runs after the test, and may put settings back.
    bool MayRestore = false;
  };

  llvm::ArrayRef<Fixture> fixturesFor(Scope *Class);
  Code choiceOf(Syntax Sets, bool IsSingle);
  Code decoratorsOf(Harness &H, const Scope &Test);
  Code importOfMain();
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

  ir::Global &RunsAsScript = Unit.addGlobal();
  llvm::DenseSet<const void *> Covered;
  Processes Workers{Names, Main};
  llvm::DenseMap<const Scope *, std::vector<Fixture>> Fixtures;
};

} // namespace gpu_tidy::python

#endif // GPU_TIDY_FRONTEND_PYTHON_LOWER_TESTS_H
