/// \file
/// Lowers functions, classes and globals, each when it is first needed.

#ifndef GPU_TIDY_FRONTEND_PYTHON_LOWER_DEFINITIONS_H
#define GPU_TIDY_FRONTEND_PYTHON_LOWER_DEFINITIONS_H

#include "frontend/python/lower/Lowerer.h"

namespace gpu_tidy::python {

class Definitions : Lowerer {
public:
  using Lowerer::Lowerer;

  /// Lowers \p Work in \p In, once the current function is done.
  void later(Scope &In, std::function<void()> Work);
  void finishLowering();
  const ir::Function &thunk(Purpose Of, std::function<Code()> Body);
  Code addressOf(const Name &N);
  Code makeLocals(const Scope &S);
  ir::Function &functionOf(Scope &F);
  Code closure(Scope &F, Code Receiver = nullptr);
  Code decoratedClosure(Scope &F);
  Code definition(Syntax S);
  Code inlineGenerator(Scope &Generator, Held Receiver, const Arguments &With,
                       Held Yielded, Code Resume);
  const ir::Class &classOf(Scope &Defined);
  Code construct(Scope &Class, Held Positional, Held Keywords);
  Code construct(Scope &Class, const Arguments &With);

  void noteMethodCall(llvm::StringRef Name) { CalledMethods.insert(Name); }

  /// The functions so far, in order.
  const auto &functions() const { return Functions; }
  /// Whether something refers to \p F, which is then no test.
  bool isReferenced(const Scope &F) const { return Referenced.contains(&F); }
  /// Whether anything but its one definition may give a global its value.
  bool isChanged(const Name &N) {
    return N.ChangesLater || shapersOf(N).size() > 1;
  }
  bool isBeingInlined(const Scope &F) const {
    return llvm::is_contained(Inlining, F.Node.identity());
  }

private:
  ir::Function &addFunction(llvm::StringRef Name, bool Opaque);
  /// The variable of a local name or a captured default.
  ir::VariableId variableFor(const void *Of);
  SyntaxList shapersOf(const Name &N);
  Code initialiserOf(const Name &N);
  Code keepLocals(const Scope &F);
  Code prologue(Scope &F, Held Positional, Held Keywords, Code Receiver);
  ir::Nodes capturesOf(Scope &F);
  void addNamedMethods(Scope &Defined, ir::Class &Made);
  bool isAttributeAnywhere(llvm::StringRef Name);
  const ir::Function &accessor(Name &Member, bool Sets);

  std::deque<std::pair<Scope *, std::function<void()>>> Pending;
  llvm::DenseMap<const void *, ir::VariableId> Variables;
  llvm::DenseMap<const Name *, ir::Global *> Globals;
  llvm::DenseMap<Purpose, ir::Function *> Thunks, Accessors;
  llvm::MapVector<Scope *, ir::Function *> Functions;
  llvm::DenseMap<Scope *, ir::Class *> Classes;
  llvm::DenseSet<llvm::StringRef> CalledMethods;
  llvm::DenseSet<const Scope *> Referenced;
  /// For each name of a module or class, the statements that it depends on.
  llvm::DenseMap<const Scope *, llvm::StringMap<SyntaxList>> Shapers;
  llvm::DenseSet<llvm::StringRef> Attributes;
  size_t FilesSearched = 0;
  llvm::SmallVector<const void *> Inlining;
};

} // namespace gpu_tidy::python

#endif // GPU_TIDY_FRONTEND_PYTHON_LOWER_DEFINITIONS_H
