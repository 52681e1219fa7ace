#include "frontend/cxx/ForgivenHelpers.h"
#include "frontend/cxx/scan/Planner.h"
#include "support/Files.h"
#include "support/Programs.h"

using namespace llvm;

namespace gpu_tidy::cxx {

bool forgiveHelpers(ClangUnit &Lowered, const UnitOptions &Options,
                    StringRef Fallback) {
  const StringRef Path = Lowered.Main->Path;
  Repository Project(rootAround(Path, Fallback));
  distrustProgramsIn(Project.Root);
  const Cache Kept(/*Enabled=*/true);
  Planner Plans(Project, Kept, [](StringRef) { return false; });
  const std::optional<Plan> P = expectedToOptional(
      Plans.plan(Path, std::nullopt, Options, /*IsAlwaysParsed=*/false));
  if (!P || P->Linked.empty())
    return false;

  DenseSet<Symbol::Key> UseGpu;
  for (const LinkedSource &Link : make_second_range(P->Linked)) {
    for (const Chunk *C :
         make_filter_range(Link.Chosen, [&](const Chunk *Each) {
           return P->LeadToCalls.contains(Each);
         })) {
      if (C->Export)
        UseGpu.insert(C->Export->key());
      if (!C->SurroundsTests)
        continue;
      ir::Function &Around = Lowered.Code.addFunction();
      Around.MayDoAnything = true;
      Lowered.Code.BeforeTests.push_back(&Around);
      if (any_of(C->Mentions,
                 [](StringRef Word) { return Word.contains("Listener"); }))
        Lowered.Code.AfterEachTest.push_back(&Around);
    }
  }
  Lowered.forEachUndefined([&](const Symbol &Declared, ir::Function &F) {
    F.MayDoAnything = UseGpu.contains(Declared.key());
  });
  return true;
}

} // namespace gpu_tidy::cxx
