#include "frontend/python/lower/Lowering.h"

using namespace llvm;

namespace gpu_tidy::python {

using ir::Location;

Lowerer::Lowerer(Lowering &Whole)
    : Sources(Whole.Sources), Options(Whole.Options), Unit(Sources.Code),
      B(Whole.B), Names(Whole.Names), Main(Whole.Main), Here(Whole.Now.Here),
      Out(Whole.Now.Out), TargetName(Whole.Now.TargetName), Exprs(Whole.Exprs),
      Stmts(Whole.Stmts), Defs(Whole.Defs), Calls(Whole.Calls),
      Packages(Whole.Packages), ForModels(Whole.ForModels),
      Special(Whole.Special), Mocked(Whole.Mocked), Driver(Whole.Driver),
      Roots(Whole.Roots) {}

SaveAndRestore<Location> Lowerer::at(Syntax S) {
  Location Where = B.Where;
  Where.Offset = S.begin();
  if (Where.In != &Here->File.Text || Where.Offset < Where.StatementBegin ||
      Where.Offset > Where.StatementEnd)
    Where = {&Here->File.Text, S.begin(), S.begin(), S.end()};
  return {B.Where, Where};
}

} // namespace gpu_tidy::python
