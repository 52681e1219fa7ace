/// \file
/// Which checks run, and their options. Both front ends fill this from
/// clang-tidy's `Checks` and `CheckOptions`.

#ifndef GPU_TIDY_SETTINGS_H
#define GPU_TIDY_SETTINGS_H

#include "model/Api.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace gpu_tidy {

class Check;

struct Settings {
  /// Enables the checks that a clang-tidy glob list selects. One that is off
  /// by default must be named in full.
  void select(llvm::StringRef Globs);
  /// Applies one check option. Those of other modules are ignored.
  llvm::Error set(llvm::StringRef Key, llvm::StringRef Value);
  /// Notes what follows from the path of the file to analyse. Outside a git
  /// work tree, \p Fallback stands for the repository.
  void setFile(llvm::StringRef AbsolutePath, llvm::StringRef Fallback);

  bool isEnabled(const Check &C) const;
  bool isStrict(const Check &C) const;
  /// Whether code with these features can make an enabled check fire.
  bool matters(Features Has) const;
  /// Whether, in such code, a call with these concerns can change a finding.
  bool caresAbout(Features Concerns, Features Has) const;
  Features concerns() const;

  std::vector<const Check *> Enabled;
  /// The names of the strict checks; the empty name stands for all.
  llvm::StringMap<bool> Strict;
  std::string TestPaths = "test";
  /// The project's functions that are to be taken for API functions.
  llvm::StringMap<const Api *> Wrappers;
  std::vector<std::string> TestMacros, SetUpMethods, TearDownMethods;
  /// The C expression that fixes cap a pool with; empty if there are no fixes.
  std::string PoolCap;

  bool IsHeader = false;
  bool IsTestPath = false;
};

/// The name and default value of each check option.
llvm::ArrayRef<std::pair<llvm::StringRef, llvm::StringRef>> optionDefaults();

bool isHeader(llvm::StringRef Path);
/// The git work tree around \p AbsolutePath, or an empty string.
llvm::StringRef workTreeOf(llvm::StringRef AbsolutePath);
/// \p Path less the folder \p Base, if it lies in there.
std::optional<llvm::StringRef> relativeTo(llvm::StringRef Base,
                                          llvm::StringRef Path);

} // namespace gpu_tidy

#endif // GPU_TIDY_SETTINGS_H
