/// \file
/// The state of the GPUs during one entry, and what API calls do to it.

#ifndef GPU_TIDY_MODEL_GPU_H
#define GPU_TIDY_MODEL_GPU_H

#include "model/GpuObjects.h"
#include "model/Ledger.h"
#include "model/PoolCaps.h"

namespace gpu_tidy {

struct Argument {
  Value Passed;
  /// The ir::Op::Argument, which has its name and flags.
  const ir::Node *Source;
};

/// A call to a modelled function, with its arguments loaded.
struct ApiCall {
  const Api &Row;
  const Site &At;
  llvm::ArrayRef<Argument> Arguments;
  Atom Status;
  bool PerThreadStream;

  const Argument *find(Role Part) const;
  /// The argument that plays \p Part, or 0 if there is none.
  Value operator[](Role Part) const;
  llvm::StringRef nameOf(Role Part) const;
};

/// Every operation acts on the current paths.
///
/// What could cause a finding, such as an acquire or a write, happens only
/// where the call succeeds. What could prevent one happens regardless.
class Gpu {
public:
  Gpu(Paths &P, Symbols &S, Memory &M, PoolCaps &Caps);
  Gpu(const Gpu &) = delete;
  Gpu &operator=(const Gpu &) = delete;

  void call(const ApiCall &C);
  /// A launch with chevrons.
  void launch(const Site &At, const Value &Kernel, const Value &StreamHandle,
              llvm::ArrayRef<Argument> Arguments, bool PerThreadStream);
  /// Hands the memory and events that \p Shared reaches to another process.
  void share(const Site &At, const Value &Shared);
  /// A call to a GPU API function that has no row.
  void callUnmodelled(llvm::StringRef Name);
  /// If \p Handle is a stream, it is given work that is not tracked. That still
  /// takes its place in the order of the blocking streams.
  void enqueueUnmodelled(Atom Handle);
  /// A call to project code that is not visible.
  void callUnseen(llvm::StringRef Name);

  /// The host reads \p From. A loop condition is \p Polling for the write.
  void hostRead(Cell &From, llvm::function_ref<const Site &()> At,
                bool Polling);

  /// The API function that a string names. One that has no row is represented
  /// by the string itself.
  static std::optional<Atom> functionNamed(Atom Name);

  /// What a debt for \p A would be filed under, if it is a GPU resource.
  static std::optional<Atom> resourceOf(Atom A);
  void handOn(Atom A);

  /// Runs \p Body as a new thread, which has its own current device.
  void onThread(llvm::function_ref<void()> Body);

  /// The extent of the state before a loop or a branch.
  struct Mark {
    size_t Debts, Settled, Writes, Awaited, Syncs, Selections, Grants;
  };
  Mark mark() const;
  /// Makes up for code since \p Before that may have run further than it was
  /// followed. On \p Guessed it is not known how far, so whatever it tidied up
  /// anywhere counts. On \p Cut it is a loop that would have gone on.
  void assumeTheBest(const Mark &Before, Guard Guessed, Guard Cut);

  /// Access may have been enabled before the entry or by unseen code.
  void assumeAccess() { AccessUnknown |= P.Current; }

  Ledger &ledger() { return Debts; }
  /// The hazards on paths that count.
  std::vector<Hazard> faults() const;

private:
#define EFFECT(Name, Method) void Method(const ApiCall &C);
#include "model/Effects.def"

  struct StackEntry {
    Value Context;
    Guard Present;
    std::optional<Ledger::Id> Push;
    /// Where the call that added it failed; the stack is kept as if it had not.
    Guard Failed;
    const Site *At;
  };
  struct PendingWrite {
    const Site *At;
    const Stream *On;
    Atom Offset;
    Access::Mode How;
    bool HostMustWait;
    bool IsWhole = false;
  };
  struct PeerLink {
    const Device *User, *Owner;
    Guard Enabled;
  };
  struct Suspect {
    Guard When;
    Paths::Moment At;
    Hazard What;
  };

  // Gpu.cpp
  Atom newToken(Device *Home = nullptr);
  Guard succeeds(const ApiCall &C);
  void output(const ApiCall &C, const Value &V, Role Part = Role::Out);
  Ledger::Id owe(const ApiCall &C, Resource Kind, Atom Key, const Device *Home,
                 const llvm::Twine &Name);
  /// Outputs a new handle and opens the debt for it.
  void deliver(const ApiCall &C, Atom Handle, const Device *Home);
  void discard(const Device &Place, Resources Kinds);

  // GpuDevices.cpp
  Device &addDevice(Device::Identity Is, std::string Name);
  Device &deviceAt(Atom Ordinal, llvm::StringRef Name);
  Device &placeOf(Atom Handle);
  Value currentContext();
  /// Visits the place that the call names, or else the current one.
  void forEachPlace(const ApiCall &C, llvm::function_ref<void(Device &)> Visit);
  void forEachPeer(const ApiCall &C,
                   llvm::function_ref<void(Device &, Device &)> Visit);
  void oweAccess(const ApiCall &C, const Device &User, const Device &Owner);
  void settleAccess(const ApiCall &C, const Device &User, const Device &Owner);
  void forEachTop(llvm::function_ref<void(StackEntry &)> Visit);
  void push(const Value &Context, const ApiCall *By = nullptr,
            std::optional<Ledger::Id> Debt = std::nullopt);
  void remove(StackEntry &Entry);
  void select(const Value &Context);
  void loseCurrentDevice();
  void destroyContext(Context &Destroyed);
  Guard differ(const Device &A, const Device &B);
  static bool mayBeSame(const Device &A, const Device &B);

  static bool mayBeSameLink(const Device &From, const Device &To,
                            const Device &User, const Device &Owner);

  // GpuMemory.cpp
  Buffer &addBuffer(Buffer::Type Is, Device *Home, const Site &At);
  Buffer &addBuffer(const ApiCall &C, Device &Home, Pool *From);
  Buffer &bufferOf(Cell &Pointee);
  Device &locatedAt(const Value &Described, llvm::StringRef Name);
  void grant(const ApiCall &C, Pool &Granted, const Value &Description);
  void pendImport(Buffer &Imported, const Site &At);
  void checkAccess(const Access &A, const Stream &On, const Site &At);

  // GpuStreams.cpp
  Stream &streamAt(Device &Home, Ordering::Timeline Line, std::string Name);
  void forEachStream(const Value &Handle, bool PerThread,
                     llvm::function_ref<void(Stream &)> Visit);
  void forEachStream(const ApiCall &C,
                     llvm::function_ref<void(Stream &)> Visit);
  void awaitEvent(Atom Handle, llvm::function_ref<void(Event &)> Visit);
  void recordOn(Stream &On, const Value &Handle);
  void waitOn(Stream &On, const Event &Awaited);
  void forEachEvent(const ApiCall &C, llvm::function_ref<void(Event &)> Visit);
  void finishWrites(llvm::function_ref<bool(const PendingWrite &)> Matches);
  void synchronise(Stream &On);
  void synchronise(Device &Place);
  void noteSync(const Device *Place);
  Guard finishes(const ApiCall &C);

  // GpuWork.cpp
  void addAccess(Work &Into, const Value &Pointer, Access::Mode How,
                 llvm::StringRef Name);
  void addEnd(Work &Into, const ApiCall &C, Role Part);
  void addKernelArgument(Work &Into, const Value &Kernel, size_t Position,
                         const Value &Pointer, llvm::StringRef Name);
  void overwrite(const Buffer &B);
  void submit(const ApiCall &C, const Work &W);
  void run(const ApiCall &C, Stream &Queue, const Work &W);
  void perform(const Site &At, const Stream &On, const Work &W, Guard Valid);
  void pend(Buffer &Target, const PendingWrite &Write, Guard Valid);
  static Guard hostWaits(const ApiCall &C, const Work &W);
  void checkRead(const Access &A, const Stream &On, const Site &At);
  static bool overlaps(const Buffer &B, const PendingWrite &W, Atom Offset);
  static bool overlaps(const PendingWrite &W, const Access &Read);
  void suspect(Guard When, const Site &At, const Site &Cause, Hazard What);

  // GpuGraphs.cpp
  void addNode(const Value &To, const GraphNode &Added);
  void replaceNode(const ApiCall &C, llvm::ArrayRef<GraphNode> Parts);
  /// Adds a node to the call's graph, or redefines the node that it names.
  void defineNode(const ApiCall &C, llvm::ArrayRef<GraphNode> Parts);
  /// Has \p Add put the nodes of the call's handle into the call's graph.
  void nest(const ApiCall &C,
            llvm::function_ref<void(llvm::ArrayRef<GraphNode>)> Add);
  void loseGraphs();
  void copyGraph(const ApiCall &C, llvm::function_ref<void(Graph &)> Adjust);
  void capture(Stream &On, const GraphNode &Node,
               llvm::function_ref<void()> Otherwise);
  void runGraph(const ApiCall &C, llvm::ArrayRef<GraphNode> Nodes, Stream &On);

  Paths &P;
  Symbols &S;
  Memory &M;
  PoolCaps &Caps;
  Ordering Order{P};
  Ledger Debts{P};

  std::deque<Device> Devices;
  std::deque<Context> Contexts;
  std::deque<Stream> Streams;
  std::deque<Event> Events;
  std::deque<Pool> Pools;
  std::deque<Token> Tokens;
  std::deque<Buffer> Buffers;
  std::deque<Graph> Graphs;

  Device &Anywhere;
  Atom DeviceCount;
  llvm::MapVector<Atom, Device *> ByOrdinal;
  llvm::DenseMap<Atom, Device *> UnseenContexts;
  llvm::DenseMap<Atom, Stream *> UnseenStreams;
  llvm::DenseMap<Atom, Cell *> KernelArguments;

  std::vector<StackEntry> Stack;
  bool OnMainThread = true;
  size_t Selections = 0;

  std::vector<PeerLink> PeerLinks;
  Guard AccessUnknown;
  size_t GrantCount = 0;

  /// Indexed by Ordering::WriteId.
  std::vector<PendingWrite> Writes;
  /// For each host wait, the device if it was for a whole one.
  std::vector<const Device *> Syncs;
  std::vector<Suspect> Suspects;

  /// Where shared memory is read; made at the first hand-off.
  Device *OtherProcess = nullptr;
  /// The positions in Suspects of the reads that are made there.
  std::vector<size_t> HandOffs;
  Guard EventShared;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_MODEL_GPU_H
