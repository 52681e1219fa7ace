#include "Markers.h"

using namespace llvm;

namespace gpu_tidy {
namespace {

class UncappedPoolCheck final : public Check {
public:
  UncappedPoolCheck() : Check("gpu-uncapped-pool", HasPoolProperties) {}

  void report(const Evidence &Known,
              std::vector<Finding> &Into) const override {
    for (const UncappedPool &Pool : Known.Found.UncappedPools) {
      const StringRef Name = Pool.Made->Name;
      const StringRef Problem = !Pool.Use ? " are never given a size cap"
                                : Pool.UseIsUnseen
                                    ? " are passed on with no size cap"
                                    : " create a pool with no size cap";
      Finding &F = warn(Into, Pool.Made->Where, Name,
                        named("pool properties", Name) + Problem);
      F.through(Pool.Through);
      if (Pool.Use)
        F.note(Pool.Use->Where,
               Pool.UseIsUnseen
                   ? "they are passed here, to code that cannot change them"
                   : "the pool is created here");
      F.remedy("set 'maxSize' ('max_pool_size' in CCCL, 'max_size' in "
               "cuda.core) to what the test needs; without a cap, each pool "
               "reserves address space for all of the device's memory");
      if (Known.Options.PoolCap.empty())
        continue;
      if (Expected<Edit> Cap =
              Known.Source.capEdit(Pool, Known.Options.PoolCap))
        F.Fix.push_back(std::move(*Cap));
      else
        F.remedy("there is no automatic fix, because " +
                 toString(Cap.takeError()));
    }
  }
};

} // namespace

const Check &uncappedPoolCheck() {
  static const UncappedPoolCheck Instance;
  return Instance;
}

} // namespace gpu_tidy
