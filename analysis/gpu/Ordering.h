/// \file
/// The happens-before order between GPU writes and later work.

#ifndef GPU_TIDY_ANALYSIS_GPU_ORDERING_H
#define GPU_TIDY_ANALYSIS_GPU_ORDERING_H

#include "analysis/engine/Paths.h"

namespace gpu_tidy {

/// For each write that may be unfinished, knows the streams and events that
/// are already behind it. Every operation acts on the current paths.
class Ordering {
public:
  /// A stream or an event.
  using Timeline = unsigned;
  using WriteId = unsigned;

  explicit Ordering(Paths &P) : P(P) {}

  /// Adds a device or context, which is known by its legacy stream.
  Timeline addDevice();
  /// A blocking stream and the legacy stream wait for each other.
  Timeline addStream(Timeline Device, bool Blocking);
  Timeline addEvent();

  /// Any work on \p Stream, with the waits that implies.
  void enqueue(Timeline Stream);
  /// Work on \p Stream that writes memory, on those current paths in \p Valid.
  WriteId write(Timeline Stream, Guard Valid);
  void record(Timeline Event, Timeline Stream);
  /// Later work on \p Stream follows all that is now on \p Other.
  void wait(Timeline Stream, Timeline Other);
  void waitForDevice(Timeline Stream, Timeline Device);

  /// The host waits.
  void synchronise(Timeline StreamOrEvent);
  void synchroniseDevice(Timeline Device);

  /// Takes a write as finished, and says whether that is news on some path.
  bool finish(WriteId Write);
  /// The same for the first \p Count writes.
  bool finishFirst(WriteId Count);
  bool finishAll() { return finishFirst(writeCount()); }

  /// The paths on which the host does not know that \p Write has finished.
  Guard pending(WriteId Write) const { return Writes[Write].Pending; }
  /// The paths on which the last work on \p Stream can overtake \p Write.
  Guard unordered(WriteId Write, Timeline Stream) const;

  WriteId writeCount() const { return static_cast<WriteId>(Writes.size()); }
  bool hasUnfinished() const { return !Unfinished.empty(); }
  std::vector<WriteId> unfinished() const { return Unfinished; }
  /// Each write that a wait or a sync has applied to, in order.
  llvm::ArrayRef<WriteId> awaited() const { return Awaited; }

private:
  struct Line {
    Timeline Device;
    bool Blocking;
  };
  struct Write {
    Guard Pending;
    llvm::SmallDenseMap<Timeline, Guard, 4> Behind;
  };

  template <typename Predicate> Guard behindAny(const Write &W, Predicate Is);
  template <typename Predicate> void join(Timeline Stream, Predicate Is);
  template <typename Predicate> void drain(Predicate Is);

  Paths &P;
  std::vector<Line> Lines;
  std::vector<Write> Writes;
  std::vector<WriteId> Unfinished;
  std::vector<WriteId> Awaited;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_GPU_ORDERING_H
