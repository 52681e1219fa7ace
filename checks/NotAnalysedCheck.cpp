#include "Check.h"

using namespace llvm;

namespace gpu_tidy {
namespace {

class NotAnalysedCheck final : public Check {
public:
  NotAnalysedCheck() : Check("gpu-not-analysed", 0) {}

  void report(const Evidence &Known,
              std::vector<Finding> &Into) const override {
    for (const Gap &G : Known.Gaps) {
      const Features Around =
          G.Within ? Known.Found.IncompleteFunctions.lookup(G.Within)
                   : G.Around;
      if (Known.Options.caresAbout(G.Concerns, Around))
        warn(Into, G.Where, "", G.Text)
            .note(G.Cause.Where, G.Cause.Text)
            .remedy(G.Cure);
    }
    for (const Unfinished &U : Known.Found.UnfinishedEntries)
      if (Known.Options.caresAbout(U.Needs, U.Needs))
        warn(Into, U.Where, "",
             "this test or function was not analysed, because " + U.Reason)
            .through(U.Through)
            .remedy("split it into smaller ones, or accept that with '// " +
                    marker() + "'");
  }
};

} // namespace

const Check &notAnalysedCheck() {
  static const NotAnalysedCheck Instance;
  return Instance;
}

} // namespace gpu_tidy
