/// \file
/// A check selects faults from the one shared analysis, and words them.

#ifndef GPU_TIDY_CHECK_H
#define GPU_TIDY_CHECK_H

#include "Settings.h"
#include "model/Faults.h"
#include "llvm/ADT/Twine.h"

namespace gpu_tidy {

struct Note {
  ir::Location Where;
  std::string Text;
};

class SourceMap;

/// Replaces some bytes of one line.
struct Edit {
  ir::Location Where;
  unsigned Length = 0;
  std::string Text;
};

struct Finding {
  const Check *By = nullptr;
  ir::Location Where;
  std::string Text;
  /// The variable that it is about, if it has a name.
  std::string Subject;
  /// The other end of the fault, then any more places, then the remedy.
  std::vector<Note> Notes;
  /// The test, function or class around it, as a reader would name it.
  std::string Function;
  /// Edits, all in the finding's own file, that put the fault right.
  std::vector<Edit> Fix;
  /// The runs that found it.
  std::vector<Trace> Through;

  Finding &note(ir::Location At, const llvm::Twine &Message) {
    if (At)
      Notes.push_back({At, Message.str()});
    return *this;
  }
  Finding &through(const Trace &Run) {
    if (Run)
      Through.push_back(Run);
    return *this;
  }
  Finding &remedy(const llvm::Twine &Message) { return note(Where, Message); }
};

/// A call that a front end could not hand to the model.
struct Gap {
  ir::Location Where;
  std::string Text;
  /// What stood in the way, and how to remove it.
  Note Cause;
  std::string Cure;
  /// The features of the call, and of the code around it.
  Features Concerns = ~Features{};
  Features Around = ~Features{};
  /// If set, Around is that of the entries which run this function.
  const ir::Function *Within = nullptr;
};

struct UnusedMarker {
  ir::Location Where;
  llvm::StringRef CheckName;
};

/// All that is known of one unit.
struct Evidence {
  const Settings &Options;
  SourceMap &Source;
  Faults Found;
  llvm::ArrayRef<Gap> Gaps;
  std::vector<UnusedMarker> UnusedMarkers;
};

class Check {
public:
  Check(llvm::StringRef Name, Features Concerns, bool OnByDefault = true)
      : Name(Name), Concerns(Concerns), OnByDefault(OnByDefault) {}
  virtual ~Check() = default;

  /// Whether code with these features can hold a finding.
  virtual bool canFire(Features Has) const { return (Has & Concerns) != 0; }
  virtual void report(const Evidence &Known,
                      std::vector<Finding> &Into) const = 0;

  /// The comment that silences it, such as "uncapped-pool-ok".
  std::string marker() const { return (Name.substr(4) + "-ok").str(); }

  const llvm::StringRef Name;
  /// The features of the calls that it needs to see.
  const Features Concerns;
  const bool OnByDefault;

protected:
  Finding &warn(std::vector<Finding> &Into, ir::Location Where,
                llvm::StringRef Subject, const llvm::Twine &Text) const {
    return Into.emplace_back(
        Finding{this, Where, Text.str(), Subject.str(), {}, {}, {}, {}});
  }
};

/// "noun 'name'", or just the noun where there is no name.
std::string named(llvm::StringRef Noun, llvm::StringRef Name);

llvm::ArrayRef<const Check *> allChecks();
const Check *findCheck(llvm::StringRef Name);

// Each check's file defines the function that returns it.
#define CHECK(Accessor) const Check &Accessor();
#include "Checks.def"

} // namespace gpu_tidy

#endif // GPU_TIDY_CHECK_H
