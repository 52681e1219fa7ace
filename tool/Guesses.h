/// \file
/// Guesses at what a build would have supplied: headers and macros.

#ifndef GPU_TIDY_TOOL_GUESSES_H
#define GPU_TIDY_TOOL_GUESSES_H

#include "Plan.h"

namespace gpu_tidy {

/// The text of a header to read before the file, which stands in for the
/// includes and macros that it uses but that were not found.
std::string guessMissingContext(const Plan &P, bool HasBareCuda);

/// Finds the #if branches that hide a GPU call behind an undefined macro, and
/// the macros that would reveal them.
class HiddenBranches {
public:
  explicit HiddenBranches(const Plan &P);

  using Hidden = std::pair<const Outline *, const Branch *>;
  using ActivityTest =
      llvm::function_ref<bool(const Outline &, const Branch &)>;

  /// Takes in one parse, and says whether another could show more.
  bool update(ActivityTest IsActive,
              llvm::function_ref<bool(llvm::StringRef)> IsDefined);
  /// The definitions for the next parse.
  std::string definitions() const;
  /// Those that the last update() has chosen to reveal, or left for later.
  llvm::ArrayRef<Hidden> remaining() const { return Remaining; }

private:
  bool choose(const Outline &File, const Branch &B);

  /// The branches with a call that have been neither seen nor tried.
  std::vector<Hidden> Candidates;
  std::vector<Hidden> Remaining;
  /// The macros that the project's code or the stand-ins define.
  llvm::StringSet<> Fixed;
  bool IsFirstParse = true;
  std::map<llvm::StringRef, int64_t> Defined;
  /// The macros that the next parse relies on, to be defined or not to be.
  llvm::StringMap<bool> Promised;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_TOOL_GUESSES_H
