/// \file
/// The things that GPU handles refer to.

#ifndef GPU_TIDY_ANALYSIS_GPU_OBJECTS_H
#define GPU_TIDY_ANALYSIS_GPU_OBJECTS_H

#include "analysis/engine/Memory.h"
#include "analysis/gpu/Ordering.h"
#include "llvm/ADT/SetVector.h"

namespace gpu_tidy {

struct Buffer;
struct Device;

/// How the user knows a device or a context.
struct PlaceName {
  enum Type : uint8_t {
    Ordinal,  ///< Device Number.
    DeviceIn, ///< The device that Variable holds.
    OtherDevice,
    ContextIn, ///< The context that was created in Variable.
    CreatedContext,
    OtherContext,
    OtherProcess,
  };

  Type Is = OtherDevice;
  llvm::StringRef Variable = {};
  int64_t Number = 0;

  bool operator==(const PlaceName &) const = default;
};

/// How the user knows a stream.
struct StreamName {
  enum Type : uint8_t { Legacy, PerThread, Other };

  Type Is = Other;
  /// For another, the variable that it was created in, if any.
  llvm::StringRef Variable = {};
};

struct Context {
  static constexpr Atom::Kind AtomKind = Atom::handleKind(0);
  /// Where its work runs: a place of its own in CUDA, the device in HIP.
  Device *Place;
};

struct Stream {
  static constexpr Atom::Kind AtomKind = Atom::handleKind(1);
  Device *Home = nullptr;
  Ordering::Timeline Line = 0;
  StreamName Name;
  /// The graph being captured, or 0.
  Value Capture = Atom::integer(0);
  /// For a queue that is not in order: what its work must follow.
  std::optional<Ordering::Timeline> Barrier;
  /// It comes from unseen code, and so may be any other stream.
  bool IsUnseen = false;
  /// The captured nodes that its next one follows.
  llvm::SetVector<Atom> Tail;
};

struct Event {
  static constexpr Atom::Kind AtomKind = Atom::handleKind(2);
  Ordering::Timeline Line = 0;
  /// Another process records it.
  bool Imported = false;
  /// The paths on which a wait for it lasts until a signal that is yet to come.
  Guard Unsignalled;
  /// The graph in whose capture it was recorded, or 0.
  Value Capture = Atom::integer(0);
  /// As that of the streams which have recorded it.
  llvm::SetVector<Atom> Tail;
};

/// Memory that other devices reach only by a grant: a pool or a mapping.
struct Pool {
  static constexpr Atom::Kind AtomKind = Atom::handleKind(3);
  Device *Home = nullptr;
  bool IsDefault = false;
  /// Where the host can use its memory too: whether as managed or as pinned.
  bool IsManaged = false, IsOnHost = false;
  llvm::SmallVector<std::pair<const Device *, Guard>, 2> Grants;
  /// The memory imported from it, on which a later grant is pending too.
  llvm::SmallVector<Buffer *, 0> Imports;
};

/// A handle about which only its home device is known.
struct Token {
  static constexpr Atom::Kind AtomKind = Atom::handleKind(5);
  Device *Home;
};

/// A place where work runs and memory lives: a device or a created context.
struct Device {
  enum Identity : uint8_t {
    Known,
    /// A context from unseen code. It differs from the other such contexts,
    /// but may be any known one.
    Anonymous,
    /// It may be any device at all.
    Unknown,
  };

  Identity Is = Known;
  Atom Ordinal;
  PlaceName Name;
  /// The device that a context was created on; otherwise itself.
  Device *Physical = this;
  Context Handle{this};
  Stream Legacy, PerThread;
  Pool DefaultPool;
  Value CurrentPool;
};

struct Buffer : Annotation {
  /// The one that \p C itself is the storage of, if any.
  static Buffer *in(const Cell &C) { return static_cast<Buffer *>(C.Note); }

  enum Type : uint8_t {
    OnDevice,
    /// It moves to whichever device last wrote it.
    Migrating,
    Managed,
    Pinned,
    Pageable,
    Unknown,
  };

  /// Whether both the host and kernels can use it.
  bool isShared() const { return Is == Managed || Is == Pinned; }

  Type Is = Unknown;
  /// Null unless it is known to live on one device.
  Device *Home = nullptr;
  Pool *From = nullptr;
  const Site *Made = nullptr;
  /// The variable that a library's allocation was first stored in, if any.
  llvm::StringRef Name;
  std::optional<Atom> Size;
  /// It belongs to a library's array. Work that starts at its first element
  /// covers it all, and the library keeps it alive for queued work.
  bool IsArray = false;
  /// Holds the stream that the array's library works on, if it has such a one.
  Cell *CurrentStream = nullptr;
  bool NeedsPeerAccess = false;
  bool IsMappedInParts = false;
  /// Writes start at several offsets, so each covers only its own part.
  bool Partitioned = false;
  std::optional<Atom> FirstOffset;
  /// Some work has started elsewhere than at its first element.
  bool IsUsedInParts = false;
  /// All the work on it that may be unfinished, and the part of that which the
  /// host or another device must wait for.
  llvm::SmallVector<Ordering::UseId, 2> Uses, Writes;
};

/// How many elements from an offset on, and the size of one; 0 if not known.
struct Extent {
  int64_t Count = 0, Width = 0;
  bool operator==(const Extent &) const = default;
};

/// What picks the part of a buffer that some work uses, besides its address.
struct Selection {
  /// A kernel's arguments that are not pointers.
  llvm::SmallVector<Atom, 2> Numbers;
  /// A struct or a position that is not followed does.
  bool IsUntracked = false;
  bool operator==(const Selection &) const = default;
};

/// One use of memory by a copy, a memset or a kernel.
struct Access {
  enum Mode : uint8_t {
    Read,
    Write,
    Update,
    /// An argument of a kernel whose signature is not visible.
    Unspecified,
  };

  Guard When;
  Buffer *Memory;
  Atom Offset;
  Mode How;
  llvm::StringRef Name;
  /// The host must wait before it reads what this writes.
  bool HostMustWait = false;
  bool ByKernel = false;
  /// Its size is that of the allocation.
  bool IsWhole = false;
  /// The driver stages it, so it needs no access to be granted.
  bool IsStaged = false;
  /// It is a kernel's, which orders itself against others.
  bool OrdersItself = false;
  Extent Covers = {};
  Selection Picks = {};
  /// A stream-ordered free.
  bool IsFree = false;
  /// Its kernel changes memory by atomic operations.
  bool IsAtomic = false;
  /// Unseen code or a callback may do it, so it is no evidence for a read.
  bool IsPresumed = false;
  /// The driver stages nothing, so pageable memory is in use as long as any.
  bool IsDirect = false;

  bool reads() const { return How != Write; }
  bool writes() const { return How != Read; }
};

struct PendingUse : Access {
  const Site *At = nullptr;
  const Stream *On = nullptr;
  /// An import or a grant, which belongs to no stream of the program's.
  bool IsImport = false;
  /// A stream-ordered allocation, which writes no data.
  bool IsAllocation = false;
  /// The test has called a library, and not the API.
  bool ByLibrary = false;

  /// How the code names the stream, if it does.
  const ir::Node *StreamArgument = nullptr;
};

/// What a debt for \p A would be filed under, if it is a GPU resource.
std::optional<Atom> resourceOf(Atom A);
bool mayBeSame(const Device &A, const Device &B);
/// Whether access from \p From to \p To may be that from \p User to \p Owner.
bool mayBeSameLink(const Device &From, const Device &To, const Device &User,
                   const Device &Owner);
/// \p Width is the size of the element at \p Offset, or 0.
bool overlaps(const Buffer &B, const PendingUse &W, Atom Offset, int64_t Width);
bool overlaps(const PendingUse &W, const Access &Read);
/// Whether two uses of one buffer are known to have a part in common. It is
/// asked once all the uses have been seen.
bool surelyOverlap(const Access &A, const Access &B);

using Work = llvm::SmallVector<Access, 2>;

/// A node, or one of the parts of a node that holds a child graph.
struct GraphNode {
  /// 0 for captured work, which the code has no name for.
  Atom Handle;
  /// It outlasts cloning and redefinition.
  Atom Id;
  const Site *At = nullptr;
  Guard Present = Guard::always();
  Work Does;
  /// Events.
  Value Awaits, Records;

  explicit GraphNode(Work Does) : Does(std::move(Does)) {}
  /// A node that has \p Event as its \p Part: Awaits or Records.
  GraphNode(Value GraphNode::*Part, Value Event) {
    this->*Part = std::move(Event);
  }
};

struct Graph {
  static constexpr Atom::Kind AtomKind = Atom::handleKind(4);
  std::vector<GraphNode> Nodes;
  /// In a clone, the handle that each of the original's nodes has here.
  llvm::DenseMap<Atom, Atom> Clones;
  /// Where nodes were changed, or order other work, in ways that are not
  /// tracked.
  Guard Untracked;
  /// It shares its nodes' handles with the graph that it was made from.
  bool IsExecutable = false;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_GPU_OBJECTS_H
