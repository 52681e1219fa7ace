#include "checks/Check.h"
#include "checks/Wording.h"

using namespace llvm;

namespace gpu_tidy {

namespace {

class UnfinishedWorkDetector final : public Detector {
public:
  using Detector::Detector;

  /// That is reported as a read, and is the same mistake.
  void readByHost(Gpu &G, const Buffer &B, std::optional<Atom>,
                  const ir::Node &) override {
    for (const Ordering::UseId Id : B.Uses)
      if (G.Order.pending(Id) & G.P.Current)
        ReadEarly.insert(G.Queued.use(Id).At->At);
  }

  void outlived(Gpu &G, Ordering::UseId Id) override {
    const PendingUse &Use = G.Queued.use(Id);
    // A kernel cannot be meant to use pageable memory, and is only given its
    // address.
    if (Use.ByKernel && Use.Memory->Is != Buffer::Pinned)
      return;
    // A struct may say that the address is no host address at all.
    if (Use.Picks.IsUntracked && !Use.IsPresumed &&
        Use.Memory->Is == Buffer::Pageable)
      return;
    add(G, Id,
        "host " + describeMemory(Use, *Use.At) +
            " ends its life while this work may still use it");
  }

  void exited(Gpu &G, const Ending &Entry) override {
    if (Entry.Kind == ir::EntryKind::Main ||
        Entry.Kind == ir::EntryKind::Import)
      return;
    if (G.Run.How.Strict && Entry.Kind == ir::EntryKind::Test)
      for (const Ordering::UseId Id : G.Order.unfinished())
        if (const PendingUse &Use = G.Queued.use(Id);
            !Use.IsPresumed && !Use.IsImport && !Use.IsFree &&
            !Use.IsAllocation && !Use.Memory->IsArray)
          if (Finding *F = add(
                  G, Id, "this work may still be queued when the test ends"))
            F->OnlyIfStrict = true;
    Detector::exited(G, Entry);
  }

private:
  Finding *add(Gpu &G, Ordering::UseId Id, const Twine &Text) {
    const PendingUse &Use = G.Queued.use(Id);
    const Guard When = G.P.Current & G.Order.aheadOfHost(Id);
    if (!When || ReadEarly.contains(Use.At->At))
      return nullptr;
    return &suspect(G, When, *Use.At, *Use.At, Use.Name, Text)
                .remedy("synchronise " + describeWait(Use) + " before that");
  }

  DenseSet<const ir::Node *> ReadEarly;
};

} // namespace

template <> const Check &theCheck<UnfinishedWork>() {
  static const DetectingCheck<UnfinishedWorkDetector> Instance(
      "gpu-unfinished-work",
      {QueuesWork | CopiesAsynchronously | SharesWithHost | Launches |
           Synchronises,
       [](Features Has) {
         return (Has & CopiesAsynchronously) != 0 ||
                ((Has & (QueuesWork | Launches)) != 0 &&
                 (Has & ChangesState) != 0);
       },
       [](Features Has) { return (Has & (QueuesWork | Launches)) != 0; }});
  return Instance;
}

} // namespace gpu_tidy
