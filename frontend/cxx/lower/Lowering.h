/// \file
/// Lowers Clang's AST to the IR.
///
/// Templates that were never instantiated and code with errors are lowered
/// too, by name, and whatever cannot be understood becomes unseen code.

#ifndef GPU_TIDY_FRONTEND_CXX_LOWER_LOWERING_H
#define GPU_TIDY_FRONTEND_CXX_LOWER_LOWERING_H

#include "frontend/cxx/lower/Assertions.h"
#include "frontend/cxx/lower/CallSites.h"
#include "frontend/cxx/lower/Construction.h"
#include "frontend/cxx/lower/Declarations.h"
#include "frontend/cxx/lower/Destruction.h"
#include "frontend/cxx/lower/Entries.h"
#include "frontend/cxx/lower/Expressions.h"
#include "frontend/cxx/lower/Linking.h"
#include "frontend/cxx/lower/StandardClasses.h"
#include "frontend/cxx/lower/StandardFunctions.h"
#include "frontend/cxx/lower/Statements.h"

namespace gpu_tidy::cxx {

struct Lowering {
  clang::ASTContext &Context;
  const UnitOptions &Options;
  Locator &Places;
  ir::Module &Unit;
  /// The model that is being lowered, if it is one.
  const Model *Library = nullptr;

  ir::Builder B{Unit};
  Frameworks Macros{Context};
  Body Current = {};

  Linking Links{*this, Library};
  Entries Roots{*this};
  Declarations Decls{*this};
  Statements Stmts{*this};
  Assertions Asserts{*this};
  Expressions Exprs{*this};
  CallSites Calls{*this};
  Construction Ctors{*this};
  Destruction Dtors{*this};
  StandardClasses StdClasses{*this};
  StandardFunctions StdFunctions{*this};
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_LOWER_LOWERING_H
