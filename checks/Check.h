/// \file
/// A check watches the events of each run, and words the faults that they show.

#ifndef GPU_TIDY_CHECKS_CHECK_H
#define GPU_TIDY_CHECKS_CHECK_H

#include "analysis/gpu/Gpu.h"
#include "checks/Finding.h"
#include "checks/Settings.h"

namespace gpu_tidy {

class Markers;

/// Watches one run for one check.
class Detector : public Observer {
public:
  explicit Detector(const Check &By) : By(By) {}

  /// Keeps the suspects that are on a path on which the test passes.
  void exited(Gpu &G, const Ending &Entry) override;

  const Check &By;
  std::vector<Finding> Found;

protected:
  struct Suspect {
    Guard When;
    Paths::Moment At;
    Finding What;
    /// Stands for the work that is not waited for, if that is the fault. One
    /// missing wait is one mistake, however many uses follow it.
    std::optional<llvm::hash_code> Unawaited = {};
  };

  /// Notes a fault at \p At, on the paths of \p When. It is placed at the call
  /// to the outermost helper that holds \p At but not \p Cause.
  Finding &suspect(Gpu &G, Guard When, const Site &At, const Site &Cause,
                   llvm::StringRef Variable, const llvm::Twine &Text);
  /// The same for all work that is queued by way of the same calls.
  static llvm::hash_code identify(const Site &Work);
  /// \p At, or the test's own call if that leads into another source file.
  static const Site &ownCall(const Site &At);
  /// Where \p At is, if \p F is placed at a call on the way there.
  static ir::Location inner(const Finding &F, const Site &At) {
    return F.Where.point() == At.At->Where.point() ? ir::Location()
                                                   : At.At->Where;
  }

  std::vector<Suspect> Suspects;
};

/// All that is known of one unit.
struct Evidence {
  const Settings &Options;
  Unit &Source;
  Markers &Comments;
  llvm::ArrayRef<EntryRun> Runs;
};

class Check {
public:
  Check(llvm::StringRef Name, Interest Needs, bool OnByDefault = true)
      : Name(Name), Needs(Needs), OnByDefault(OnByDefault) {}
  virtual ~Check() = default;

  /// Null if it needs no events.
  virtual std::unique_ptr<Detector> makeDetector() const { return nullptr; }
  /// By default, what its detectors found.
  virtual void report(const Evidence &Known, std::vector<Finding> &Into) const;

  /// The comment that silences it, such as "uncapped-pool-ok".
  std::string marker() const { return (Name.substr(4) + "-ok").str(); }

  const llvm::StringRef Name;
  const Interest Needs;
  const bool OnByDefault;

protected:
  const Detector &detectorIn(const EntryRun &Run) const;
  Finding &warn(std::vector<Finding> &Into, ir::Location Where,
                llvm::StringRef Variable, const llvm::Twine &Text) const {
    return Into.emplace_back(Finding{this, Where, Text.str(), {Variable}});
  }
};

/// A check that is no more than its detector.
template <typename Watcher> class DetectingCheck final : public Check {
public:
  using Check::Check;
  std::unique_ptr<Detector> makeDetector() const override {
    return std::make_unique<Watcher>(*this);
  }
};

/// Whether code with these features can use one device's memory from another.
inline bool usesSeveralDevices(Features Has) {
  return (Has & ChoosesDevice) != 0 && (Has & (Copies | Launches)) != 0;
}

llvm::ArrayRef<const Check *> allChecks();
const Check *findCheck(llvm::StringRef Name);

/// Each check's file defines its one specialisation.
template <typename Tag> const Check &theCheck();
#define CHECK(Name)                                                            \
  struct Name;                                                                 \
  template <> const Check &theCheck<Name>();
#include "checks/Checks.def"

} // namespace gpu_tidy

#endif // GPU_TIDY_CHECKS_CHECK_H
