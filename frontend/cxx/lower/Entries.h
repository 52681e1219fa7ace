/// \file
/// Finds the main file's functions, and builds the runs of its fixtures.

#ifndef GPU_TIDY_FRONTEND_CXX_LOWER_ENTRIES_H
#define GPU_TIDY_FRONTEND_CXX_LOWER_ENTRIES_H

#include "frontend/cxx/lower/Lowerer.h"

namespace gpu_tidy::cxx {

class Entries : Lowerer {
public:
  using Lowerer::Lowerer;

  /// Finds the main file's functions, and builds the runs of its fixtures.
  void run();
  void addLambda(const ir::Function &Code) { Lambdas.push_back(&Code); }
  bool isInherited(const clang::CXXRecordDecl &Record) const {
    return Inherited.contains(&Record);
  }

private:
  bool isMadeByTestMacro(const clang::Decl &D) const;
  void collectSurroundings(const clang::CXXRecordDecl &Record);
  void collect(const clang::DeclContext &Scope);
  void collect(const clang::Decl &D);
  void collect(const clang::FunctionDecl &F);
  void collect(const clang::CXXRecordDecl &Record);
  void collect(const clang::VarDecl &Variable);
  bool isTestBody(const clang::FunctionDecl &F);
  void addRoot(const clang::FunctionDecl &F);
  void addFixtureRun(const clang::CXXRecordDecl &Fixture,
                     const clang::CXXMethodDecl *Test);
  Node callHook(const clang::CXXRecordDecl &Fixture, Node Object,
                llvm::ArrayRef<llvm::StringRef> Names,
                llvm::ArrayRef<std::string> Configured);
  void addEntry(llvm::StringRef Name, ir::EntryKind Kind, Node Code,
                clang::SourceLocation End);

  std::vector<const clang::FunctionDecl *> Defined;
  std::vector<const clang::CXXRecordDecl *> Fixtures;
  llvm::DenseSet<const clang::CXXRecordDecl *> Inherited;
  std::vector<const ir::Function *> Lambdas;
  /// What runs before main: initialisers at namespace scope.
  ir::Nodes Startup;
  bool HoldsTests = false;
  llvm::DenseSet<const clang::FunctionDecl *> HaveSparedInstances;
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_LOWER_ENTRIES_H
