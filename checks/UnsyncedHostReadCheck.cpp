#include "checks/Check.h"
#include "checks/Wording.h"

using namespace llvm;

namespace gpu_tidy {

namespace {

class HostReadDetector final : public Detector {
public:
  using Detector::Detector;

  void readByHost(Gpu &G, const Buffer &B, std::optional<Atom> Offset,
                  const ir::Node &Load) override {
    for (const Ordering::WriteId Id : reverse(B.Writes)) {
      const PendingWrite &Write = G.Queued.write(Id);
      // A kernel whose code is unknown writes what the test goes on to check.
      const bool IsWritten =
          Write.How != Access::Unspecified || G.Run.Control.InAssertion;
      if (!Write.HostMustWait || !IsWritten ||
          (Offset && !overlaps(B, Write, *Offset, Load.Int)))
        continue;
      const Guard Early =
          (G.P.Current & G.Order.pending(Id)) - Reported.lookup(Id);
      if (!Early)
        continue;
      // One missing sync is one mistake, however many reads follow it.
      Reported[Id] |= G.P.Current;
      const Site &Read = G.Run.Stack.here(Load);
      Finding &F = suspect(
          G, Early, Read, *Write.At, Read.At->Name,
          "the host reads " +
              named("memory",
                    Read.At->Name.empty()
                        ? B.Name.str()
                        : spelled(Read.At->Name, Read.At->Where).str()) +
              " while a write to it may be pending");
      F.note(Write.At->At->Where, "the write is enqueued here")
          .note(inner(F, Read), "the read is here")
          .remedy("first synchronise " + describeWait(Write));
      if (B.Is == Buffer::Pageable)
        F.remedy("today's drivers wait for a copy to pageable memory, but do "
                 "not promise to");
    }
  }

private:
  DenseMap<Ordering::WriteId, Guard> Reported;
};

} // namespace

static bool canFire(Features Has) {
  return (Has & CopiesAsynchronously) != 0 ||
         ((Has & SharesWithHost) != 0 &&
          (Has & (Launches | CopiesToPinned)) != 0);
}

template <> const Check &theCheck<UnsyncedHostRead>() {
  static const DetectingCheck<HostReadDetector> Instance(
      "gpu-unsynced-host-read", {CopiesAsynchronously | CopiesToPinned |
                                     SharesWithHost | Launches | Synchronises,
                                 canFire});
  return Instance;
}

} // namespace gpu_tidy
