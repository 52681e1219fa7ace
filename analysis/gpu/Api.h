/// \file
/// What the model knows about each GPU API function.

#ifndef GPU_TIDY_ANALYSIS_GPU_API_H
#define GPU_TIDY_ANALYSIS_GPU_API_H

#include "analysis/ir/IR.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>
#include <string>

namespace gpu_tidy {

enum class Family : uint8_t { Driver, Runtime, Hip, UnifiedRuntime, LevelZero };

/// Something that a test must give back.
enum class Resource : uint8_t {
  None,
  Context,
  PrimaryContext,
  ContextPush,
  Pool,
  IpcMemory,
  IpcEvent,
  IpcExport,
  ImportedPointer,
  PeerAccess,
  PoolGrant,
  Stream,
  Event,
  Memory,
  CurrentDevice,
  Capture,
  Registration,
  Setting,
  /// A communicator, or a handle of cuBLAS or its kin.
  LibraryHandle,
};

/// A set of resources, one bit each.
using Resources = uint32_t;
constexpr Resources bitOf(Resource R) { return 1U << static_cast<unsigned>(R); }

/// The kinds that code can use without answering for them.
constexpr Resources PlainHandles =
    bitOf(Resource::Stream) | bitOf(Resource::Event) | bitOf(Resource::Memory) |
    bitOf(Resource::LibraryHandle);

enum class Effect : uint8_t {
#define EFFECT(Name, Part, Method) Name,
#include "analysis/gpu/Effects.def"
};

/// The part that an argument plays. The tables in apis/ spell them "@name".
enum class Role : uint8_t {
  None,
  Out,         ///< Receives the result.
  Handle,      ///< What the call acts on.
  Device,      ///< An ordinal or device handle; by default, the current one.
  Context,     ///< Stands in for Device.
  Peer,        ///< The other device.
  PeerContext, ///< Stands in for Peer.
  Stream,      ///< By default, stream 0.
  Event,
  Flags,   ///< Bit 0 makes a stream non-blocking.
  To,      ///< Memory that is written.
  From,    ///< Memory that is read.
  Size,    ///< Nothing is moved if this is 0.
  Details, ///< Points to a struct, or an array of Count, with the rest.
  Pool,
  Blocking, ///< Whether the host waits.
  Count,    ///< The length of Waits or Details.
  Waits,    ///< Events to wait for first.
  Signal,   ///< Receives an event that follows this work.
  Kernel,
  Arguments, ///< Points to the kernel's arguments.
  Graph,     ///< The work is added to this graph, and not run.
  Node,      ///< The work replaces that of this node.
  After,     ///< Points to the Count nodes that a new one follows.
  Name,      ///< Of a function to look up, or of a setting.
  Location,  ///< Points to a location, which stands in for Device.
  Property,  ///< What a query asks for. It acts only if that is the number in
             ///< Member.
  Lists,     ///< Points to Size lists of commands.
  ToRegion,  ///< The part of an image that is written; null for all of it.
  FromRegion,
};

enum Trait : uint32_t {
  /// A copy that is not named Async: the host waits as its family says.
  Synchronous = 1 << 0,
  /// The host always waits for it.
  Blocks = 1 << 1,
  /// A copy that waits for all of the source device.
  AwaitsSource = 1 << 2,
  /// A sync that may instead return "not ready".
  Polls = 1 << 3,
  /// A release that synchronises first.
  Drains = 1 << 4,
  // Kinds of memory; without one of these, it lives on a device.
  Pinned = 1 << 5,
  Managed = 1 << 6,
  Migrates = 1 << 7,
  StreamOrdered = 1 << 8,
  /// The result is a struct whose "ptr" holds the address.
  Pitched = 1 << 9,
  /// A context that is not made current.
  Detached = 1 << 10,
  /// A C++ convenience or an old arity, beside the row before it.
  Overload = 1 << 11,
  /// It stays on the legacy stream where stream 0 is the per-thread one.
  AlwaysLegacy = 1 << 12,
  /// A Transfer that copies nothing: it sets memory, or only orders work.
  Fills = 1 << 13,
  Barrier = 1 << 14,
  /// A copy that is told the device or context of both its ends.
  NamesEnds = 1 << 15,
  /// Of two pairs that acquire and release one kind, this is in the rarer.
  RarerPair = 1 << 16,
  /// No real function: front ends call it for what a language itself does.
  Intrinsic = 1 << 17,

  /// To and From are arrays of Count pointers.
  Batched = 1 << 23,
  /// It returns the status of an earlier call.
  ReportsLastError = 1 << 24,

  // A row has these from its family.
  /// A context that is made current has memory and streams of its own.
  ContextIsPlace = 1 << 18,
  /// A copy on the legacy stream serialises with those of both its ends.
  SerialisesEnds = 1 << 19,
  /// The host waits for every Synchronous copy that leaves its device.
  SynchronousBlocks = 1 << 20,
  /// Queues stand alone: they block on no default stream, and use no pool.
  HasQueues = 1 << 21,
  /// A kernel's arguments are set on the kernel, or described by structs.
  BindsArguments = 1 << 22,
  /// The host waits for work on pageable memory, and for a memset of managed.
  BlocksOnPageable = 1 << 25,
  /// A reset destroys pools too.
  ResetsPools = 1 << 26,
  /// The last error outlasts the calls that succeed.
  KeepsLastError = 1 << 27,
  /// It reports the last error, and leaves it set.
  Peeks = 1 << 28,
  /// Work is appended to lists, with a Signal that the caller has made. Nothing
  /// is staged, no free waits, and Blocking is a timeout.
  HasCommandLists = 1 << 29,

  /// An end of this copy that is no pointer is an image.
  TakesImages = 1 << 30,
};

/// What a front end knows about a call, as an ir::Node's or ir::Module's hints.
enum Hint : uint8_t {
  /// Stream 0 is the per-thread stream.
  PerThreadStream = 1 << 0,
  /// The unseen callee may change the current device.
  MaySelectDevice = 1 << 1,
  /// It is a constructor.
  Constructs = 1 << 2,
  /// The library function may wait for another thread.
  MayBlock = 1 << 3,
  /// It writes the memory that its first argument points to.
  FillsFirst = 1 << 4,
  /// A model makes the call and drops its status, as its library would throw.
  CannotFail = 1 << 5,
  /// The unseen callee is a mock or is expected to raise, so it queues no work.
  IsInert = 1 << 6,
};

/// What code can do, as far as can be told from the names that it mentions.
/// Code whose features cannot make a check fire is not analysed for it.
enum Feature : uint32_t {
  HasPoolProperties = 1 << 0,
  AcquiresContext = 1 << 1,
  AcquiresPool = 1 << 2,
  OpensIpc = 1 << 3,
  GrantsAccess = 1 << 4,
  AcquiresHandle = 1 << 5,
  SetsDevice = 1 << 6,
  /// Places memory or work on a chosen device or context.
  ChoosesDevice = 1 << 7,
  Copies = 1 << 8,
  CopiesAsynchronously = 1 << 9,
  Launches = 1 << 10,
  /// Makes memory that both the host and kernels can use: managed or pinned.
  SharesWithHost = 1 << 11,
  Synchronises = 1 << 12,
  HasMarker = 1 << 13,
  /// Copies asynchronously, unless the target is pageable.
  CopiesToPinned = 1 << 14,
  /// Makes a stream or a graph, whose work can overtake other work.
  Forks = 1 << 15,
  ChangesState = 1 << 16,
  /// Its failure stays behind as the thread's last error.
  SetsLastError = 1 << 17,
  /// The host's own writes and frees can race with it.
  QueuesWork = 1 << 18,
};
using Features = unsigned;

struct ApiParameter {
  std::string Type;
  Role Part = Role::None;
  /// If set, this member of the struct that it points to plays the part. For
  /// Out, it is what messages call the result.
  std::string Member;
  /// The default argument in C++, if any.
  std::string Default;
};

struct Api : ir::Primitive {
  static const Api &of(const ir::Primitive &Known) {
    return static_cast<const Api &>(Known);
  }

  Family From = Family::Driver;
  Effect Does = Effect::Inspect;
  /// What it acquires or releases.
  Resource Kind = Resource::None;
  unsigned Traits = 0;
  llvm::SmallVector<ApiParameter, 0> Parameters;

  bool has(Trait T) const { return (Traits & T) != 0; }
  std::optional<unsigned> position(Role Part) const;
  /// This row or the overload of it that takes \p Count arguments, if any.
  const Api *withArity(size_t Count) const;
  Features features() const;
  Features featuresOfEffect() const;
  Resources releases() const;
  /// What a row that Polls returns while the work is unfinished.
  int64_t notReadyStatus() const;
  /// The function that undoes this one's acquiring \p Acquired.
  const Api &releaser(Resource Acquired) const;
  /// The features of the checks whose findings a call to it can change.
  Features concerns() const;
};

llvm::ArrayRef<Api> allApis();

/// Takes a kernel, a stream and the kernel's arguments, as chevrons do.
const Api &launchIntrinsic();
/// Makes the variable that its argument points to managed memory.
const Api &manageIntrinsic();
/// The host memory that its argument points to ends its life.
const Api &discardIntrinsic();
/// These take the name of a setting. One stores its value through the pointer
/// that follows, and the other is given a value and the default.
const Api &getSettingIntrinsic();
const Api &setSettingIntrinsic();
/// These take a stream and then any values. Work on that stream reads, writes,
/// or somehow uses the memory that the values point to or hold.
const Api &readsIntrinsic();
const Api &writesIntrinsic();
const Api &usesIntrinsic();
/// A garbage collector will release its argument.
const Api &collectIntrinsic();
/// What its argument reaches outlives the test, and so is not collected.
const Api &keepAliveIntrinsic();
/// Another process may now read the memory that its argument reaches.
const Api &shareIntrinsic();

/// Finds one by the name that a C++ model calls it by.
const Api *findIntrinsic(llvm::StringRef Name);

/// Finds a function by name, less any "_v2", "_ptsz" or similar suffix.
const Api *findApi(llvm::StringRef Name);
/// Finds the function that a name such as "pfn_cuCtxCreate" is modelled on.
const Api *findApiWithin(llvm::StringRef Name);
/// Whether the name's suffix makes stream 0 the per-thread stream.
bool usesPerThreadStream(llvm::StringRef Name);
/// The family whose naming convention \p Name follows, modelled or not.
std::optional<Family> familyOf(llvm::StringRef Name);

/// What a call returns if the driver is too old to have it, where the family
/// has such a status. Tests are taken to run on a driver that is new enough.
std::optional<int64_t> outdatedDriverStatus(llvm::StringRef Name);

/// A struct that API calls take, and that is followed from where it is made.
struct Descriptor : ir::TrackedType {
  static const Descriptor *of(const ir::Node &BlankOrArgument) {
    return static_cast<const Descriptor *>(BlankOrArgument.Tracked);
  }

  llvm::ArrayRef<llvm::StringRef> TypeNames = {};
  /// The names that its limit goes by. A limit of 0 is not set.
  llvm::ArrayRef<llvm::StringRef> LimitFields = {};
  /// In a field of this name, it only describes and creates nothing.
  llvm::StringRef MereCopyField = {};
  Features Brings = 0;
  /// The same type in headers that are too old to have the limit.
  const Descriptor *Outdated = nullptr;
};

const Descriptor &poolProperties();
llvm::ArrayRef<const Descriptor *> allDescriptors();
const Descriptor *findDescriptor(llvm::StringRef TypeName);

/// The feature that stands for acquiring, and so for releasing, any of these.
Features featuresOf(Resources Kinds);

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_GPU_API_H
