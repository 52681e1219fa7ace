#include "Check.h"

using namespace llvm;

namespace gpu_tidy {
namespace {

class UnsyncedHostReadCheck final : public Check {
public:
  UnsyncedHostReadCheck()
      : Check("gpu-unsynced-host-read", CopiesAsynchronously |
                                            AllocatesManaged | Launches |
                                            Synchronises) {}

  bool canFire(Features Has) const override {
    return (Has & CopiesAsynchronously) != 0 ||
           ((Has & AllocatesManaged) != 0 && (Has & Launches) != 0);
  }

  void report(const Evidence &Known,
              std::vector<Finding> &Into) const override {
    for (const Hazard &H : Known.Found.Hazards)
      if (H.Kind == Hazard::HostRead)
        warn(Into, H.Access->Where, H.Memory,
             "the host reads " + named("memory", H.Memory) +
                 " while a write to it may be pending")
            .through(H.Through)
            .note(H.Cause->Where, "the write is enqueued here")
            .note(H.innerAccess(), "the read is here")
            .remedy("first synchronise " + H.Stream + " or " + H.Writer);
  }
};

} // namespace

const Check &unsyncedHostReadCheck() {
  static const UnsyncedHostReadCheck Instance;
  return Instance;
}

} // namespace gpu_tidy
