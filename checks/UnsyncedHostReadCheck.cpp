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
    for (const Ordering::UseId Id : reverse(B.Writes)) {
      const PendingUse &Write = G.Queued.use(Id);
      // A kernel whose code is unknown writes what the test goes on to check.
      const bool IsWritten =
          Write.How != Access::Unspecified || G.Run.Control.InAssertion;
      if (!Write.HostMustWait || !IsWritten ||
          (Offset && !overlaps(B, Write, *Offset, Load.Int)))
        continue;
      const Guard Pending = G.P.Current & G.Order.pending(Id);
      if (!Pending)
        excuseEarlyLooks(Id);
      const Guard Early = Pending - Reported.lookup(Id);
      if (!Early)
        continue;
      Reported[Id] |= G.P.Current;
      Reads.push_back({Write.On, Id, G.Run.Control.InInequality});
      const Site &Read = G.Run.Stack.here(Load);
      const StringRef Name = Read.At->Name.empty()
                                 ? subscriptAt(Read.At->Where)
                                 : spelled(Read.At->Name, Read.At->Where);
      Finding &F = suspect(G, Early, Read, *Write.At, Read.At->Name,
                           "the host reads " +
                               named("memory", Name.empty() ? B.Name : Name) +
                               " while a write to it may be pending");
      Suspects.back().Unawaited = identify(*Write.At);
      F.note(Write.At->At->Where, "the write is enqueued here")
          .note(inner(F, Read), "the read is here")
          .remedy("first synchronise " + describeWait(Write));
      if (B.Is == Buffer::Pageable && !Write.ByLibrary && !Write.IsDirect)
        F.remedy("today's drivers wait for a copy to pageable memory, but do "
                 "not promise to");
    }
  }

  /// A test that signals to a running kernel has held its stream back, so as to
  /// look at memory before the work behind that kernel.
  void storing(Gpu &G, const Cell &To, const Value &) override {
    const Buffer *Flag =
        Suspects.empty() || !To.isElement() ? nullptr : Buffer::in(*To.Parent);
    for (const Ordering::UseId Gate :
         Flag ? Flag->Writes : ArrayRef<Ordering::UseId>())
      for (auto [Early, Read] : zip(Suspects, Reads))
        if (Read.On == G.Queued.use(Gate).On && Gate < Read.Of &&
            G.Queued.use(Gate).How == Access::Unspecified &&
            G.Order.pending(Gate))
          Early.When = Guard::never();
  }

private:
  struct EarlyRead {
    const Stream *On;
    Ordering::UseId Of;
    bool ExpectsDifference;
  };

  /// A test that checks that a write has not landed, and looks again once it
  /// has, is about that very delay.
  void excuseEarlyLooks(Ordering::UseId Landed) {
    for (auto [Early, Read] : zip(Suspects, Reads))
      if (Read.Of == Landed && Read.ExpectsDifference)
        Early.When = Guard::never();
  }

  /// One for each suspect.
  std::vector<EarlyRead> Reads;
  DenseMap<Ordering::UseId, Guard> Reported;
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
