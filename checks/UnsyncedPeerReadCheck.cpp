#include "checks/Check.h"
#include "checks/Wording.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace gpu_tidy {

/// Two kernels that share a buffer may both only read it.
static bool mayNotWrite(const PendingUse &Write, const Access &Read) {
  return Write.How == Access::Unspecified && Read.ByKernel;
}

/// A place that is less well known than the other may be the same one.
static bool mayBeOnOnePlace(const PendingUse &Write, const Stream &Reader) {
  return Write.On->Home->Is != Reader.Home->Is;
}

namespace {

class PeerReadDetector final : public Detector {
public:
  using Detector::Detector;

  void accessed(Gpu &G, const Access &A, const Stream &On,
                const Site &At) override {
    if (!A.reads() || A.IsPresumed || !A.Memory->Home || A.OrdersItself)
      return;
    const Guard Remote =
        G.P.Current & G.Devices.differ(*On.Home, *A.Memory->Home);
    for (const Ordering::UseId Id : reverse(A.Memory->Writes)) {
      const PendingUse &Write = G.Queued.use(Id);
      // Another process takes far longer to start than these take to finish.
      const bool IsBookkeeping = On.Home->Name.Is == PlaceName::OtherProcess &&
                                 (Write.IsAllocation || Write.IsImport);
      if (!Remote || IsBookkeeping || mayNotWrite(Write, A) ||
          mayBeOnOnePlace(Write, On) || !overlaps(Write, A))
        continue;
      if (const Guard Early = Remote & G.Order.unordered(Id, On.Line))
        word(G, Early, A, On, At, Write);
    }
  }

  void sharedMemory(Gpu &G, const Access &A, const Stream &On,
                    const Site &At) override {
    const size_t First = Suspects.size();
    accessed(G, A, On, At);
    append_range(HandOffs, seq(First, Suspects.size()));
  }
  void sharedEvent(Gpu &G) override { EventShared |= G.P.Current; }

  void exited(Gpu &G, const Ending &Entry) override {
    // With an event, whenever it is sent, the other side can wait for itself.
    for (const size_t I : HandOffs) {
      Suspects[I].When -= G.Children.AnyRan && !G.Children.MayUseMemory
                              ? Guard::always()
                              : EventShared;
      Suspects[I].At = G.P.now();
    }
    Detector::exited(G, Entry);
  }

private:
  void word(Gpu &G, Guard When, const Access &A, const Stream &On,
            const Site &At, const PendingUse &Write) {
    Finding &F =
        suspect(G, When, At, *Write.At, A.Name,
                describe(On.Home->Name) + " reads " + describeMemory(A, At) +
                    " of " + describe(A.Memory->Home->Name) +
                    (Write.IsImport ? " while its import or access grant"
                                    : " while a write to it") +
                    " may be pending");
    F.note(Write.At->At->Where, Write.IsImport
                                    ? "the import or grant is made here"
                                    : "the write is enqueued here")
        .note(inner(F, At), "the read is enqueued here")
        .remedy(Write.IsImport
                    ? "first synchronise " + describe(Write.On->Home->Name) +
                          ", or wait for an IPC event"
                    : "first synchronise " + describeWait(Write) +
                          ", or wait for an event recorded after the write");
  }

  /// The positions in Suspects of the reads that another process makes.
  std::vector<size_t> HandOffs;
  Guard EventShared;
};

} // namespace

template <> const Check &theCheck<UnsyncedPeerRead>() {
  static const DetectingCheck<PeerReadDetector> Instance(
      "gpu-unsynced-peer-read",
      {ChoosesDevice | Copies | Launches | Synchronises, usesSeveralDevices});
  return Instance;
}

} // namespace gpu_tidy
