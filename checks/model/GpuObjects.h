/// \file
/// The things that GPU handles refer to.

#ifndef GPU_TIDY_MODEL_GPUOBJECTS_H
#define GPU_TIDY_MODEL_GPUOBJECTS_H

#include "model/Memory.h"
#include "model/Ordering.h"
#include <string>

namespace gpu_tidy {

struct Device;

struct Context {
  static constexpr Atom::Kind AtomKind = Atom::Context;
  /// Where its work runs: a place of its own in CUDA, the device in HIP.
  Device *Place;
};

struct Stream {
  static constexpr Atom::Kind AtomKind = Atom::Stream;
  Device *Home = nullptr;
  Ordering::Timeline Line = 0;
  std::string Name;
  /// The graph being captured, or 0.
  Value Capture = Atom::integer(0);
  /// For a queue that is not in order: what its work must follow.
  std::optional<Ordering::Timeline> Barrier;
};

struct Event {
  static constexpr Atom::Kind AtomKind = Atom::Event;
  Ordering::Timeline Line = 0;
  /// Another process records it.
  bool Imported = false;
  /// The graph in whose capture it was recorded, or 0.
  Value Capture = Atom::integer(0);
};

/// Memory that other devices reach only by a grant: a pool or a mapping.
struct Pool {
  static constexpr Atom::Kind AtomKind = Atom::Pool;
  Device *Home = nullptr;
  bool IsDefault = false;
  llvm::SmallVector<std::pair<const Device *, Guard>, 2> Grants;
  /// The memory imported from it, on which a later grant is pending too.
  llvm::SmallVector<Buffer *, 0> Imports;
};

struct Token {
  static constexpr Atom::Kind AtomKind = Atom::Token;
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
  std::string Name;
  /// The device that a context was created on; otherwise itself.
  Device *Physical = this;
  Context Handle{this};
  Stream Legacy, PerThread;
  Pool DefaultPool;
  Value CurrentPool;
};

struct Buffer {
  enum Type : uint8_t {
    OnDevice,
    /// It moves to whichever device last wrote it.
    Migrating,
    Managed,
    Pinned,
    Pageable,
    Unknown,
  };

  Type Is = Unknown;
  Cell *Storage = nullptr;
  /// Null unless it is known to live on one device.
  Device *Home = nullptr;
  Pool *From = nullptr;
  const Site *Made = nullptr;
  std::optional<Atom> Size;
  bool NeedsPeerAccess = false;
  /// Writes start at several offsets, so each covers only its own part.
  bool Partitioned = false;
  std::optional<Atom> FirstOffset;
  llvm::SmallVector<Ordering::WriteId, 2> Writes;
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
};

using Work = llvm::SmallVector<Access, 2>;

/// A node, or one of the parts of a node that holds a child graph.
struct GraphNode {
  /// 0 for captured work, which the code has no name for.
  Atom Handle;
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
  static constexpr Atom::Kind AtomKind = Atom::Graph;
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

#endif // GPU_TIDY_MODEL_GPUOBJECTS_H
