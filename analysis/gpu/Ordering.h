/// \file
/// The happens-before order between uses of memory and later work.

#ifndef GPU_TIDY_ANALYSIS_GPU_ORDERING_H
#define GPU_TIDY_ANALYSIS_GPU_ORDERING_H

#include "analysis/engine/Paths.h"

namespace gpu_tidy {

/// For each use that may be unfinished, knows the streams and events that
/// are already behind it. Every operation acts on the current paths.
class Ordering {
public:
  /// A stream or an event.
  using Timeline = unsigned;
  using UseId = unsigned;

  explicit Ordering(Paths &P) : P(P) {}

  /// Adds a device or context, which is known by its legacy stream.
  Timeline addDevice();
  /// A blocking stream and the legacy stream wait for each other.
  Timeline addStream(Timeline Device, bool Blocking);
  Timeline addEvent();

  /// Any work on \p Stream, with the waits that implies.
  void enqueue(Timeline Stream);
  /// Work on \p Stream that uses memory, on those current paths in \p Valid.
  UseId use(Timeline Stream, Guard Valid);
  void record(Timeline Event, Timeline Stream);
  /// Later work on \p Stream follows all that is now on \p Other.
  void wait(Timeline Stream, Timeline Other);
  void waitForDevice(Timeline Stream, Timeline Device);

  /// The host waits.
  void synchronise(Timeline StreamOrEvent);
  void synchroniseDevice(Timeline Device);

  /// Takes a use as finished, and says whether that is news on some path.
  bool finish(UseId Use);
  /// The same for the first \p Count uses.
  bool finishFirst(UseId Count);
  bool finishAll() { return finishFirst(useCount()); }

  /// The paths on which the host does not know that \p Use has finished.
  Guard pending(UseId Use) const {
    return Uses[Use].Pending - Uses[Use].Excused;
  }
  /// The paths on which the last work on \p Stream can overtake \p Use.
  Guard unordered(UseId Use, Timeline Stream) const;

  bool isOver(UseId Use) const { return !Uses[Use].Pending; }
  /// Drivers have finished a use by now, though they do not promise to.
  void land(UseId Use) { Uses[Use].Landed |= P.Current; }
  void landAll() {
    for (const UseId Use : Unfinished)
      land(Use);
  }
  /// As pending(), less what has landed.
  Guard aheadOfHost(UseId Use) const { return pending(Use) - Uses[Use].Landed; }
  /// As unordered(), less what has landed, and with no excuse.
  Guard racing(UseId Use, Timeline Stream) const;

  /// While it is set, a wait only excuses the uses that it applies to.
  bool OnlyExcuses = false;

  UseId useCount() const { return static_cast<UseId>(Uses.size()); }
  bool hasUnfinished() const { return !Unfinished.empty(); }
  std::vector<UseId> unfinished() const { return Unfinished; }
  /// Each use that a wait or a sync has applied to, in order.
  llvm::ArrayRef<UseId> awaited() const { return Awaited; }

private:
  struct Line {
    Timeline Device;
    bool Blocking;
  };
  struct Progress {
    Guard Pending, Excused, Landed;
    llvm::SmallDenseMap<Timeline, Guard, 4> Behind;
  };

  template <typename Predicate>
  Guard behindAny(const Progress &U, Predicate Is);
  template <typename Predicate> void join(Timeline Stream, Predicate Is);
  template <typename Predicate> void drain(Predicate Is);

  Paths &P;
  std::vector<Line> Lines;
  std::vector<Progress> Uses;
  std::vector<UseId> Unfinished;
  std::vector<UseId> Awaited;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_GPU_ORDERING_H
