#include "checks/Check.h"
#include "checks/Wording.h"

using namespace llvm;

namespace gpu_tidy {

/// Whether one of two uses of a buffer is known to spoil the other.
static bool conflict(const Access &Earlier, const Access &Later) {
  const Buffer::Type Is = Later.Memory->Is;
  // The driver finishes a copy of pageable memory before it returns.
  if (!Earlier.IsDirect &&
      (Is == Buffer::Pageable ||
       (Is == Buffer::Unknown && !Earlier.ByKernel && !Later.ByKernel)))
    return false;
  if (Earlier.OrdersItself || Later.OrdersItself ||
      (Earlier.IsAtomic && Later.IsAtomic))
    return false;
  // Unknown code writes what the test goes on to fetch.
  if (Earlier.How == Access::Unspecified && Later.How == Access::Read)
    return !Later.ByKernel;
  const auto Writes = [](const Access &A) {
    return A.writes() && A.How != Access::Unspecified;
  };
  return Writes(Earlier) || Writes(Later);
}

static StringRef verbFor(const Access &A) {
  return A.IsFree                       ? "freed"
         : A.How == Access::Read        ? "read"
         : A.How == Access::Unspecified ? "used"
                                        : "written";
}

static std::string describe(const PendingUse &Use) {
  return (Use.IsAllocation                 ? "its allocation"
          : Use.IsFree                     ? "its free"
          : Use.How == Access::Read        ? "a read of it"
          : Use.How == Access::Unspecified ? "work on it"
                                           : "a write to it");
}

namespace {

class RaceDetector final : public Detector {
public:
  using Detector::Detector;

  void accessed(Gpu &G, const Access &A, const Stream &On,
                const Site &At) override {
    // Reading what lies on another device is the business of
    // gpu-unsynced-peer-read.
    const Guard Remote = A.reads() && A.Memory->Home
                             ? G.Devices.differ(*On.Home, *A.Memory->Home)
                             : Guard();
    for (const Ordering::UseId Id : reverse(A.Memory->Uses))
      if (const PendingUse &Use = G.Queued.use(Id);
          Use.On->Home == On.Home && !Use.On->IsUnseen && !On.IsUnseen)
        consider(G, G.Order.racing(Id, On.Line) - Remote, Id, A, At,
                 /*ByHost=*/false);
  }

  void writtenByHost(Gpu &G, const Access &A, const Site &At) override {
    // A kernel whose code is unknown may be waiting for this very write.
    for (const Ordering::UseId Id : reverse(A.Memory->Uses))
      if (G.Queued.use(Id).How != Access::Unspecified)
        consider(G, G.Order.aheadOfHost(Id), Id, A, At, /*ByHost=*/true);
  }

  /// The host reads before it changes, and that is one mistake.
  void readByHost(Gpu &G, const Buffer &B, std::optional<Atom>,
                  const ir::Node &) override {
    for (const Ordering::UseId Id : B.Writes)
      if (G.Queued.use(Id).HostMustWait)
        Harmless[Id] |= G.P.Current;
    for (const Ordering::UseId Id : B.Writes)
      if (const PendingUse &Write = G.Queued.use(Id);
          Write.IsDirect && Write.HostMustWait &&
          (Write.How != Access::Unspecified || G.Run.Control.InAssertion))
        ReadEarly |= G.P.Current & G.Order.pending(Id);
  }

  void called(Gpu &G, const ApiCall &C) override {
    if (C.Row.Does != Effect::Release || C.Row.Kind != Resource::Memory ||
        C.find(Role::Stream) || C.Row.has(Drains))
      return;
    G.P.split(C[Role::Handle], [&](Atom Pointer) {
      if (C.Row.has(HasCommandLists) ? Pointer.Is != Atom::Address
                                     : !G.Buffers.isPooled(Pointer))
        return;
      Buffer *Freed = &G.Buffers.bufferOf(G.Run.M.pointee(Pointer));
      Access Free{G.P.Current, Freed, Atom::integer(0), Access::Write,
                  C.nameOf(Role::Handle)};
      Free.IsFree = Free.IsWhole = true;
      for (const Ordering::UseId Id : reverse(Freed->Uses))
        if (!G.Queued.use(Id).IsAllocation && !G.Queued.use(Id).IsFree)
          consider(G, G.Order.aheadOfHost(Id) - ReadEarly, Id, Free, C.At,
                   /*ByHost=*/true);
    });
  }

  void unorderedNodes(Gpu &G, const GraphNode &Earlier,
                      const GraphNode &Later) override {
    for (const Access &A : Earlier.Does) {
      for (const Access &B : Later.Does) {
        if (A.Memory != B.Memory || !conflict(A, B))
          continue;
        Pairs.emplace_back(A, B);
        suspect(G, G.P.Current & A.When & B.When, *Later.At, *Earlier.At,
                B.Name,
                describeMemory(B, *Later.At) + " is " + verbFor(B) +
                    " by a graph's node, and no edge orders that with another "
                    "node by which it is " +
                    verbFor(A))
            .note(Earlier.At->At->Where, "the other node is added here")
            .remedy("make one of the two nodes depend on the other");
      }
    }
  }

  void exited(Gpu &G, const Ending &Entry) override {
    for (auto [Each, Uses] : zip(Suspects, Pairs))
      if (!surelyOverlap(Uses.first, Uses.second))
        Each.When = Guard::never();
    Detector::exited(G, Entry);
  }

private:
  void consider(Gpu &G, Guard Unordered, Ordering::UseId Id, const Access &A,
                const Site &At, bool ByHost) {
    const PendingUse &Use = G.Queued.use(Id);
    const Guard When = (G.P.Current & Unordered) - Harmless.lookup(Id);
    // Only a free is known to go wrong by overtaking the default stream's
    // allocation.
    const bool IsBookkeeping =
        Use.IsImport ||
        (Use.IsAllocation && !A.IsFree && Use.On == &Use.On->Home->Legacy);
    if (!When || IsBookkeeping || !conflict(Use, A))
      return;
    Pairs.emplace_back(Use, A);
    const std::string Stream = nameOfStream(Use);
    Finding &F = suspect(G, When, At, *Use.At, A.Name,
                         describeMemory(A, At) + " is " + verbFor(A) +
                             (ByHost ? " by the host" : " on another stream") +
                             " while " + describe(Use) +
                             (Stream.empty() ? "" : " on " + Stream) +
                             " may be pending");
    Suspects.back().Unawaited = identify(*Use.At);
    F.note(Use.At->At->Where, "the earlier work is enqueued here")
        .note(inner(F, At), "the later use is here")
        .remedy(
            "first synchronise " +
            (Stream.empty() ? "the earlier work's stream" : Stream) +
            (ByHost ? "" : ", or wait for an event recorded after that work"));
  }

  /// The two uses of each suspect.
  std::vector<std::pair<Access, Access>> Pairs;
  DenseMap<Ordering::UseId, Guard> Harmless;
  /// Where a missing wait has shown in a read, before it shows in the frees.
  Guard ReadEarly;
};

} // namespace

static bool canFire(Features Has) {
  const bool Works = (Has & (Copies | Launches | QueuesWork)) != 0;
  return Works &&
         ((Has & Forks) != 0 || ((Has & SharesWithHost) != 0 &&
                                 (Has & (QueuesWork | Launches)) != 0));
}

template <> const Check &theCheck<StreamRace>() {
  static const DetectingCheck<RaceDetector> Instance(
      "gpu-stream-race",
      {Forks | Copies | Launches | QueuesWork | SharesWithHost | Synchronises,
       canFire});
  return Instance;
}

} // namespace gpu_tidy
