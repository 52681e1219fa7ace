/// \file
/// What the parts of the lowering have in common.

#ifndef GPU_TIDY_FRONTEND_PYTHON_LOWER_LOWERER_H
#define GPU_TIDY_FRONTEND_PYTHON_LOWER_LOWERER_H

#include "frontend/UnitOptions.h"
#include "frontend/python/Names.h"
#include "frontend/python/lower/Objects.h"
#include "frontend/python/lower/Scopes.h"
#include "llvm/Support/SaveAndRestore.h"
#include <functional>

namespace gpu_tidy::python {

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

/// Where the lowering has got to.
struct Position {
  Scope *Here;
  Exits Out = {};
  /// The variable that the value being lowered is meant for.
  llvm::StringRef TargetName = {};
};

struct Lowering;
class Bindings;
class CallSites;
class Definitions;
class Expressions;
class Intrinsics;
class Mocks;
class ModelIntrinsics;
class Protocols;
class Statements;
class Tests;

/// One part of the lowering. It owns the state of its own job, and calls on the
/// others by name.
class Lowerer {
public:
  explicit Lowerer(Lowering &Whole);

protected:
  [[nodiscard]] llvm::SaveAndRestore<ir::Location> at(Syntax S);
  Meaning resolve(Syntax S) { return Names.resolve(S, *Here); }

  Program &Sources;
  const UnitOptions &Options;
  ir::Module &Unit;
  Objects &B;
  Scopes &Names;
  Scope &Main;
  Scope *&Here;
  Exits &Out;
  llvm::StringRef &TargetName;

  Expressions &Exprs;
  Statements &Stmts;
  Definitions &Defs;
  CallSites &Calls;
  Intrinsics &Packages;
  ModelIntrinsics &ForModels;
  Protocols &Special;
  Mocks &Mocked;
  Bindings &Driver;
  Tests &Roots;
};

} // namespace gpu_tidy::python

#endif // GPU_TIDY_FRONTEND_PYTHON_LOWER_LOWERER_H
