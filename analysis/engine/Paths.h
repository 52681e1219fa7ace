/// \file
/// Which paths are being run, and which of them count.

#ifndef GPU_TIDY_ANALYSIS_ENGINE_PATHS_H
#define GPU_TIDY_ANALYSIS_ENGINE_PATHS_H

#include "analysis/engine/Limits.h"
#include "analysis/engine/Value.h"
#include "llvm/Support/SaveAndRestore.h"
#include <vector>

namespace gpu_tidy {

/// A path that fails an assertion or ends the process is not removed from the
/// current set, only noted. That keeps guards as small as the branches around
/// them, and the notes are consulted only when there is something to report.
class Paths {
public:
  explicit Paths(size_t GuardSteps = limits::GuardSteps) : Pool(GuardSteps) {}

  GuardPool Pool;
  /// The paths that reach the operation being run.
  Guard Current = Guard::always();

  /// The test has failed on \p When.
  void fail(Guard When);
  /// It has failed, and is not followed further.
  void abort(Guard When);
  /// The process has ended on \p When.
  void exit(Guard When);
  /// Real tests pass. So if no path of \p Wanted does, the model has gone
  /// wrong, and this takes back the failures that leave none.
  void keepPassable(Guard Wanted);
  /// No real run takes \p When, not even up to this point.
  void ruleOut(Guard When);

  /// A point in the run, for asking later what had happened by then.
  using Moment = size_t;
  Moment now() const { return Endings.size(); }

  /// Whether a real path in \p When had neither failed nor exited by then.
  bool passes(Guard When, Moment At) const;
  /// Whether a real path in \p When has not exited.
  bool survives(Guard When) const;

  /// Runs \p Visit on each atom of \p V, narrowed to the paths that hold it.
  template <typename Visitor> void split(const Value &V, Visitor Visit) {
    const Guard Outer = Current;
    // A copy, since the visitor may change the value.
    for (const Alternative &A : Value(V))
      on(Outer & A.When, [&] { Visit(A.What); });
  }

  /// As split(), and joins the values that \p Visit returns.
  template <typename Visitor> Value map(const Value &V, Visitor Visit) {
    if (const std::optional<Atom> Only = V.single())
      return Visit(*Only);
    Value Result;
    const Guard Outer = Current;
    for (const Alternative &A : V) {
      const GuardPool::Neighbourhood Beside(Pool, A.When);
      on(Outer & A.When, [&] { Result.add(A.When, Value(Visit(A.What))); });
    }
    return Result.on(Outer);
  }

  /// Runs \p Action on the paths of \p When, if there are any.
  template <typename Callable> void on(Guard When, Callable Action) {
    if (!When)
      return;
    const llvm::SaveAndRestore Narrowed(Current, When);
    Action();
  }

private:
  enum Extent : uint8_t { Failed, Aborted, Exited };
  struct Ending {
    Guard When;
    Extent Is;
  };

  void end(Guard When, Extent Is);
  /// Counts the first \p Count endings, from those that go as far as \p Least.
  bool avoids(Guard When, size_t Count, Extent Least) const;

  std::vector<Ending> Endings;
  std::vector<Guard> Impossible;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_ENGINE_PATHS_H
