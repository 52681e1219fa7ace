#include "Check.h"

using namespace llvm;

namespace gpu_tidy {
namespace {

class UnsyncedPeerReadCheck final : public Check {
public:
  UnsyncedPeerReadCheck()
      : Check("gpu-unsynced-peer-read",
              ChoosesDevice | Copies | Launches | Synchronises) {}

  bool canFire(Features Has) const override {
    return (Has & ChoosesDevice) != 0 && (Has & (Copies | Launches)) != 0;
  }

  void report(const Evidence &Known,
              std::vector<Finding> &Into) const override {
    for (const Hazard &H : Known.Found.Hazards) {
      if (H.Kind != Hazard::PeerRead)
        continue;
      const bool IsImport = H.Stream.empty();
      warn(Into, H.Access->Where, H.Memory,
           H.User + " reads " + named("memory", H.Memory) + " of " + H.Owner +
               (IsImport ? " while its import or access grant"
                         : " while a write to it") +
               " may be pending")
          .through(H.Through)
          .note(H.Cause->Where, IsImport ? "the import or grant is made here"
                                         : "the write is enqueued here")
          .note(H.innerAccess(), "the read is enqueued here")
          .remedy("first synchronise " + H.Writer +
                  (IsImport ? ", or wait for an IPC event"
                            : " or " + H.Stream +
                                  " on it, or wait for an event recorded after "
                                  "the write"));
    }
  }
};

} // namespace

const Check &unsyncedPeerReadCheck() {
  static const UnsyncedPeerReadCheck Instance;
  return Instance;
}

} // namespace gpu_tidy
