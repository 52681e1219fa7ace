/// \file
/// What a check reports.

#ifndef GPU_TIDY_CHECKS_FINDING_H
#define GPU_TIDY_CHECKS_FINDING_H

#include "analysis/gpu/Analysis.h"
#include "frontend/Unit.h"

namespace gpu_tidy {

class Check;

/// What a finding is about: a variable, a device, or access between two.
struct Subject {
  llvm::StringRef Variable = {};
  std::optional<PlaceName> From = {}, To = {};

  /// As baselines and SARIF's keys spell it. Users have stored these, so this
  /// shares no words with the messages, and must not change.
  std::string key() const;
};

struct Finding {
  const Check *By = nullptr;
  ir::Location Where;
  std::string Text;
  Subject About;
  /// The other end of the fault, then any more places, then the remedy.
  std::vector<Note> Notes = {};
  /// Edits, all in the finding's own file, that put the fault right.
  std::vector<Edit> Fix = {};
  /// What the user must supply before there can be any.
  std::string FixNeeds = {};
  bool OnlyIfStrict = false;
  /// The run that showed it, while the unit is being linted.
  const EntryRun *In = nullptr;

  /// The test, function or class around it, as a reader would name it.
  std::string Function = {};
  /// By a marker.
  bool IsSuppressed = false;
  /// Its path runs through a file that the user named.
  bool DependsOnNamed = false;

  Finding &note(ir::Location At, const llvm::Twine &Message) {
    if (At && !Message.str().empty())
      Notes.push_back({At, Message.str()});
    return *this;
  }
  Finding &remedy(const llvm::Twine &Message) { return note(Where, Message); }
};

} // namespace gpu_tidy

#endif // GPU_TIDY_CHECKS_FINDING_H
