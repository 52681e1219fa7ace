/// \file
/// Runs random guarded programs through Ordering, and each of their paths
/// through a search of an explicit happens-before graph.

#include "analysis/gpu/Ordering.h"
#include "Assignments.h"
#include <gtest/gtest.h>
#include <map>
#include <random>

using namespace gpu_tidy;

namespace {

enum class Action : uint8_t {
  Write,
  Read,
  Record,
  WaitForEvent,
  WaitForDevice,
  SyncStream,
  SyncEvent,
  SyncDevice,
};

// Each device has a legacy stream, then two blocking streams and one that is
// not.
constexpr unsigned PerDevice = 4, StreamCount = 2 * PerDevice, EventCount = 2;
constexpr unsigned legacyOf(unsigned Stream) {
  return Stream - (Stream % PerDevice);
}
constexpr bool isBlocking(unsigned Stream) {
  return Stream % PerDevice != PerDevice - 1;
}

struct Step {
  Action Does;
  unsigned Stream, Event, OtherDevice;
};

/// One path. A node is a piece of work, with edges to the work before it.
class Graph {
public:
  void run(const Step &S, Ordering::UseId Id);
  bool isPending(Ordering::UseId Id) const {
    return Writes.contains(Id) && !reaches(Awaited, Writes.at(Id));
  }
  bool canOvertake(Ordering::UseId Id, unsigned Stream) const {
    return isPending(Id) && !reaches(Work[Stream], Writes.at(Id));
  }

private:
  using Nodes = std::vector<size_t>;
  bool reaches(Nodes From, size_t Target) const;
  size_t add(unsigned Stream, Nodes After);
  size_t enqueue(unsigned Stream);
  Nodes workOn(unsigned Legacy) const;

  std::vector<Nodes> Edges;
  std::array<Nodes, StreamCount> Work;
  std::array<Nodes, EventCount> Recorded;
  Nodes Awaited;
  std::map<Ordering::UseId, size_t> Writes;
};

/// All the paths at once.
struct Model {
  Model() {
    for (unsigned I = 0; I != StreamCount; ++I)
      Streams[I] = I == legacyOf(I)
                       ? Order.addDevice()
                       : Order.addStream(Streams[legacyOf(I)], isBlocking(I));
    for (Ordering::Timeline &Event : Events)
      Event = Order.addEvent();
  }
  void run(const Step &S);

  Paths P;
  Ordering Order{P};
  std::array<Ordering::Timeline, StreamCount> Streams{};
  std::array<Ordering::Timeline, EventCount> Events{};
};

} // namespace

bool Graph::reaches(Nodes From, size_t Target) const {
  std::vector<bool> Seen(Edges.size());
  while (!From.empty()) {
    const size_t Node = From.back();
    From.pop_back();
    if (!Seen[Node])
      llvm::append_range(From, Edges[Node]);
    Seen[Node] = true;
  }
  return Seen[Target];
}

size_t Graph::add(unsigned Stream, Nodes After) {
  llvm::append_range(After, Work[Stream]);
  Work[Stream] = {Edges.size()};
  Edges.push_back(std::move(After));
  return Edges.size() - 1;
}

size_t Graph::enqueue(unsigned Stream) {
  Nodes After;
  for (unsigned Other = 0; Other != StreamCount; ++Other)
    if ((Stream == legacyOf(Other) && isBlocking(Other)) ||
        (Other == legacyOf(Stream) && isBlocking(Stream)))
      llvm::append_range(After, Work[Other]);
  return add(Stream, After);
}

Graph::Nodes Graph::workOn(unsigned Legacy) const {
  Nodes All;
  for (unsigned I = 0; I != PerDevice; ++I)
    llvm::append_range(All, Work[Legacy + I]);
  return All;
}

void Graph::run(const Step &S, Ordering::UseId Id) {
  switch (S.Does) {
  case Action::Write:
    Writes[Id] = enqueue(S.Stream);
    break;
  case Action::Read:
    enqueue(S.Stream);
    break;
  case Action::Record:
    Recorded[S.Event] = {enqueue(S.Stream)};
    break;
  case Action::WaitForEvent:
    add(S.Stream, Recorded[S.Event]);
    break;
  case Action::WaitForDevice:
    add(S.Stream, workOn(S.OtherDevice));
    break;
  case Action::SyncStream:
    if (S.Stream == legacyOf(S.Stream))
      enqueue(S.Stream);
    return llvm::append_range(Awaited, Work[S.Stream]);
  case Action::SyncEvent:
    return llvm::append_range(Awaited, Recorded[S.Event]);
  case Action::SyncDevice:
    return llvm::append_range(Awaited, workOn(S.OtherDevice));
  }
}

void Model::run(const Step &S) {
  const Ordering::Timeline Stream = Streams[S.Stream], Event = Events[S.Event];
  switch (S.Does) {
  case Action::Write:
    Order.use(Stream, Guard::always());
    break;
  case Action::Read:
    return Order.enqueue(Stream);
  case Action::Record:
    return Order.record(Event, Stream);
  case Action::WaitForEvent:
    return Order.wait(Stream, Event);
  case Action::WaitForDevice:
    return Order.waitForDevice(Stream, Streams[S.OtherDevice]);
  case Action::SyncStream:
    return Order.synchronise(Stream);
  case Action::SyncEvent:
    return Order.synchronise(Event);
  case Action::SyncDevice:
    return Order.synchroniseDevice(Streams[S.OtherDevice]);
  }
}

static Step randomStep(std::mt19937 &Random) {
  using enum Action;
  // Waits by the host are rare, so that writes stay pending for a while.
  static constexpr std::array Actions = {
      Write,      Write,     Write,        Read,         Read,
      Record,     Record,    WaitForEvent, WaitForEvent, WaitForDevice,
      SyncStream, SyncEvent, SyncDevice};
  const auto Below = [&](size_t Bound) -> unsigned { return Random() % Bound; };
  return {Actions[Below(Actions.size())], Below(StreamCount), Below(EventCount),
          legacyOf(Below(StreamCount))};
}

TEST(Ordering, AgreesWithASearchOnEveryPath) {
  unsigned Races = 0, OrderedButPending = 0;
  for (unsigned Seed = 0; Seed != 300; ++Seed) {
    std::mt19937 Random(Seed);
    Model M;
    const std::vector<Guard> Each =
        assignments({M.P.Pool.fresh(), M.P.Pool.fresh(), M.P.Pool.fresh()});
    std::vector<Graph> Graphs(Each.size());
    for (int Index = 0; Index != 30; ++Index) {
      SCOPED_TRACE(testing::Message() << "seed " << Seed << ", step " << Index);
      const Step S = randomStep(Random);
      const bool InBranch = Random() % 2 == 0;
      Guard Taken;
      for (const auto [Path, Oracle] : llvm::zip(Each, Graphs)) {
        if (InBranch && Random() % 2 == 0)
          continue;
        Taken |= Path;
        Oracle.run(S, M.Order.useCount());
      }
      M.P.on(Taken, [&] { M.run(S); });

      for (Ordering::UseId Id = 0; Id != M.Order.useCount(); ++Id) {
        const Guard Unordered = M.Order.unordered(Id, M.Streams[S.Stream]);
        for (const auto [Path, Oracle] : llvm::zip(Each, Graphs)) {
          const bool Pending = Oracle.isPending(Id);
          const bool Race = Oracle.canOvertake(Id, S.Stream);
          ASSERT_EQ(static_cast<bool>(M.Order.pending(Id) & Path), Pending);
          ASSERT_EQ(static_cast<bool>(Unordered & Path), Race);
          Races += Race;
          OrderedButPending += Pending && !Race;
        }
      }
    }
  }
  EXPECT_GT(Races, 10'000U);
  EXPECT_GT(OrderedButPending, 10'000U);
}

TEST(Ordering, AWriteIsPendingOnlyWhereItIsValidAndUnfinished) {
  Model M;
  const Guard Valid = M.P.Pool.fresh(), Finished = M.P.Pool.fresh();
  const Ordering::UseId First = M.Order.use(M.Streams[0], Valid);
  const Ordering::UseId Second = M.Order.use(M.Streams[0], Valid);
  M.P.on(Finished, [&] { M.Order.finishFirst(1); });
  EXPECT_EQ(M.Order.pending(First), Valid - Finished);
  EXPECT_EQ(M.Order.pending(Second), Valid);
  M.Order.finishAll();
  EXPECT_TRUE(M.Order.unfinished().empty());
}
