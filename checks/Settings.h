/// \file
/// Which checks run, and their options. Both front ends fill this from
/// clang-tidy's `Checks` and `CheckOptions`.

#ifndef GPU_TIDY_CHECKS_SETTINGS_H
#define GPU_TIDY_CHECKS_SETTINGS_H

#include "frontend/UnitOptions.h"
#include "llvm/Support/Error.h"

namespace gpu_tidy {

class Check;

struct Settings : UnitOptions {
  /// Enables the checks that a clang-tidy glob list selects. One that is off
  /// by default must be named in full.
  void select(llvm::StringRef Globs);
  /// Applies one check option. Those of other modules are ignored.
  llvm::Error set(llvm::StringRef Key, llvm::StringRef Value);
  void enable(llvm::ArrayRef<const Check *> Checks);

  bool isStrict(const Check &C) const;

  std::vector<const Check *> Enabled;
  std::vector<std::string> ModelFolders;
  /// The names of the strict checks; the empty name stands for all.
  llvm::StringMap<bool> Strict;
};

/// The name and default value of each check option.
llvm::ArrayRef<std::pair<llvm::StringRef, llvm::StringRef>> optionDefaults();

} // namespace gpu_tidy

#endif // GPU_TIDY_CHECKS_SETTINGS_H
