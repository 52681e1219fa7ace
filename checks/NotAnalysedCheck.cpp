#include "checks/Check.h"

using namespace llvm;

namespace gpu_tidy {
namespace {

class NotAnalysedCheck final : public Check {
public:
  NotAnalysedCheck() : Check("gpu-not-analysed", {}) {}

  void report(const Evidence &Known,
              std::vector<Finding> &Into) const override {
    for (const Gap &G : Known.Source.Gaps) {
      Features Around = G.Within ? 0 : G.Around;
      for (const EntryRun &Run : Known.Runs)
        if (G.Within && Run.Entered.contains(G.Within))
          Around |= Run.Has;
      if (G.Concerns == 0 || Known.Options.caresAbout(G.Concerns, Around))
        warn(Into, G.Where, "", G.Text)
            .note(G.Cause.Where, G.Cause.Text)
            .remedy(G.Cure);
    }
    for (const EntryRun &Run : Known.Runs)
      if (Run.GaveUp && Known.Source.Matters &&
          Known.Options.caresAbout(Run.Has, Run.Has))
        warn(Into, Run.GaveUp->Where, "",
             "this test or function was not analysed, because " +
                 Run.GaveUp->Reason)
            .remedy("split it into smaller ones, or accept that with '// " +
                    marker() + "'")
            .In = &Run;
  }
};

} // namespace

template <> const Check &theCheck<NotAnalysed>() {
  static const NotAnalysedCheck Instance;
  return Instance;
}

} // namespace gpu_tidy
