/// \file
/// The events of a run, from which checks work out their faults.

#ifndef GPU_TIDY_ANALYSIS_GPU_OBSERVER_H
#define GPU_TIDY_ANALYSIS_GPU_OBSERVER_H

#include "analysis/gpu/ApiCall.h"

namespace gpu_tidy {

/// How an entry was run, and what excuses it.
struct Ending {
  const ir::Function &Entry;
  ir::EntryKind Kind;
  /// The kinds that other methods of the entry's class release.
  Resources ReleasedByClass;
  /// No code that it ran has lost statements, so what is absent counts.
  bool IsComplete;
  /// The kinds that the calls in those statements release.
  Resources ReleasedByLostCalls = 0;
};

/// Each event holds on the current paths. An observer may ask the state
/// anything, but changes nothing that it means.
class Observer {
public:
  virtual ~Observer() = default;

  /// Comes before an API call takes effect: an acquire, a release, a sync, a
  /// setting or work.
  virtual void called(Gpu &, const ApiCall &) {}
  /// The same for a call that the test expects to fail, and that has no effect.
  virtual void refused(Gpu &, const ApiCall &) {}
  /// The program compares a call's status with a number.
  virtual void statusTested(Gpu &, Atom, int64_t, const ir::Node &) {}
  /// Work on a stream uses memory. It comes before the work's own writes.
  virtual void accessed(Gpu &, const Access &, const Stream &, const Site &) {}
  /// The host reads a buffer: at an offset, or else the whole.
  virtual void readByHost(Gpu &, const Buffer &, std::optional<Atom>,
                          const ir::Node &) {}
  /// The host writes memory that work may still be using.
  virtual void writtenByHost(Gpu &, const Access &, const Site &) {}
  /// The host memory of this use ends its life.
  virtual void outlived(Gpu &, Ordering::UseId) {}
  /// A graph is launched in which nothing orders these nodes.
  virtual void unorderedNodes(Gpu &, const GraphNode &, const GraphNode &) {}
  /// Memory is handed to another process, which has this stream.
  virtual void sharedMemory(Gpu &, const Access &, const Stream &,
                            const Site &) {}
  virtual void sharedEvent(Gpu &) {}

  /// Storage that holds nothing yet is made: for a mutable global, or not.
  virtual void blanked(Gpu &, const ir::Node &, const Site &, bool) {}
  /// Comes before a value is stored.
  virtual void storing(Gpu &, const Cell &, const Value &) {}
  /// Comes before a cell is zeroed with this blank.
  virtual void clearing(Gpu &, const Cell &, Atom) {}
  /// What holds this atom may be used or changed where no event will show it.
  virtual void exposed(Gpu &, Atom) {}
  /// Unseen code that cannot change this object of a Descriptor's is given it.
  virtual void shown(Gpu &, const Descriptor &, const Value &, const Site &) {}

  /// The entry has ended, within its budget, on all its paths.
  virtual void exited(Gpu &, const Ending &) {}
};

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_GPU_OBSERVER_H
