/// \file
/// What a front end is told about the file that it reads.

#ifndef GPU_TIDY_FRONTEND_UNITOPTIONS_H
#define GPU_TIDY_FRONTEND_UNITOPTIONS_H

#include "analysis/gpu/Api.h"
#include "llvm/ADT/StringMap.h"

namespace gpu_tidy {

/// The code that one check needs to see.
struct Interest {
  /// The features of the calls that bear on its findings.
  Features Concerns = 0;
  /// Whether code with these features can hold one. By default, any of them do.
  bool (*CanFire)(Features Has) = nullptr;

  /// The same, for what it reports only under Strict.
  bool (*CanFireIfStrict)(Features Has) = nullptr;

  bool canFire(Features Has, bool IsStrict) const {
    if (IsStrict && CanFireIfStrict && CanFireIfStrict(Has))
      return true;
    return CanFire ? CanFire(Has) : (Has & Concerns) != 0;
  }
};

struct UnitOptions {
  /// Notes what follows from the path of the file to analyse. Outside a git
  /// work tree, \p Fallback stands for the repository.
  void setFile(llvm::StringRef AbsolutePath, llvm::StringRef Fallback);
  bool isTestPath(llvm::StringRef AbsolutePath, llvm::StringRef Fallback) const;

  /// Whether code with these features can make an enabled check fire.
  bool matters(Features Has) const;
  /// Whether, in such code, a call with these concerns can change a finding.
  bool caresAbout(Features Concerns, Features Has) const;
  Features concerns() const;

  std::vector<Interest> Interests;
  std::string TestPaths = "test";
  /// The project's functions that are to be taken for API functions.
  llvm::StringMap<const Api *> Wrappers;
  std::vector<std::string> TestMacros, SetUpMethods, TearDownMethods;
  /// The C expression that fixes write; empty if there are no fixes.
  std::string FixValue;

  /// Some check may be strict.
  bool MayBeStrict = false;
  bool IsHeader = false;
  bool IsTestPath = false;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_FRONTEND_UNITOPTIONS_H
