/// \file
/// Finds the #if branches that hide a GPU call behind an undefined macro, and
/// the macros that would reveal them.

#ifndef GPU_TIDY_FRONTEND_CXX_RECOVER_HIDDENBRANCHES_H
#define GPU_TIDY_FRONTEND_CXX_RECOVER_HIDDENBRANCHES_H

#include "frontend/cxx/scan/Plan.h"

namespace gpu_tidy::cxx {

class HiddenBranches {
public:
  explicit HiddenBranches(const Plan &P);

  using Hidden = std::pair<const Outline *, const Branch *>;
  using ActivityTest =
      llvm::function_ref<bool(const Outline &, const Branch &)>;
  using DefinitionTest = llvm::function_ref<bool(llvm::StringRef)>;

  /// Takes in one parse, and says whether another could show more.
  bool update(ActivityTest IsActive, DefinitionTest IsDefined);
  /// The definitions for the next parse.
  std::string definitions() const;
  /// Those that the last update() has chosen to reveal, or left for later.
  llvm::ArrayRef<Hidden> remaining() const { return Remaining; }

  /// The tests that the next parse can show nothing new of.
  std::vector<const Chunk *> unaffectedTests() const;

private:
  /// What it takes to enter a branch.
  struct Demands {
    /// The macros that must be on, or off.
    std::map<llvm::StringRef, bool> Switches;
    /// Those of them that a build would define.
    std::map<llvm::StringRef, int64_t> Values;
    /// It changes a macro that the project derives from others.
    bool IsIndirect = false;
  };
  struct Candidate {
    Hidden Where;
    Demands Needs;
    /// It hides calls by being taken, as it skips the test.
    bool Skips = false;
  };

  void studyFirstParse(ActivityTest IsActive, DefinitionTest IsDefined);
  void demand(Hidden Target, DefinitionTest IsDefined, Demands &Into) const;
  bool choose(const Demands &Needs, std::map<llvm::StringRef, bool> &Promised);

  const Plan &P;
  /// The branches with a call that have been neither seen nor tried.
  std::vector<Candidate> Candidates;
  std::vector<Hidden> Remaining;
  /// The branch, not taken at first, in which a macro is defined on or off.
  std::map<std::pair<llvm::StringRef, bool>, Hidden> Alternatives;
  bool IsFirstParse = true;
  std::map<llvm::StringRef, int64_t> Defined;
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_RECOVER_HIDDENBRANCHES_H
