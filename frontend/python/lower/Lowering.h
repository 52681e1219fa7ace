/// \file
/// Lowers one Python file, and what it uses of others, to the IR.

#ifndef GPU_TIDY_FRONTEND_PYTHON_LOWER_LOWERING_H
#define GPU_TIDY_FRONTEND_PYTHON_LOWER_LOWERING_H

#include "frontend/python/lower/Bindings.h"
#include "frontend/python/lower/CallSites.h"
#include "frontend/python/lower/Definitions.h"
#include "frontend/python/lower/Expressions.h"
#include "frontend/python/lower/Intrinsics.h"
#include "frontend/python/lower/Mocks.h"
#include "frontend/python/lower/ModelIntrinsics.h"
#include "frontend/python/lower/Protocols.h"
#include "frontend/python/lower/Statements.h"
#include "frontend/python/lower/Tests.h"

namespace gpu_tidy::python {

struct Lowering {
  Program &Sources;
  const UnitOptions &Options;

  Objects B{Sources.Code};
  Scopes Names{Sources};
  Scope &Main = Names.moduleOf(Sources.main());
  Position Now{&Main};

  Expressions Exprs{*this};
  Statements Stmts{*this};
  Definitions Defs{*this};
  CallSites Calls{*this};
  Intrinsics Packages{*this};
  ModelIntrinsics ForModels{*this};
  Protocols Special{*this};
  Mocks Mocked{*this};
  Bindings Driver{*this};
  Tests Roots{*this};
};

} // namespace gpu_tidy::python

#endif // GPU_TIDY_FRONTEND_PYTHON_LOWER_LOWERING_H
