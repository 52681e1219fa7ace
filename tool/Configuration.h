/// \file
/// Reads our part of `.clang-tidy` files.

#ifndef GPU_TIDY_TOOL_CONFIGURATION_H
#define GPU_TIDY_TOOL_CONFIGURATION_H

#include "checks/Settings.h"

namespace gpu_tidy {

using CheckOptions = std::vector<std::pair<std::string, std::string>>;

class Configuration {
public:
  /// The command line's checks and options go after those of the files.
  Configuration(std::string Checks, CheckOptions Options)
      : Overrides{std::move(Checks), std::move(Options)} {}

  /// The settings for the files in \p Folder.
  llvm::Expected<Settings> settingsIn(llvm::StringRef Folder);

private:
  struct Entries {
    std::string Checks;
    CheckOptions Options;
  };

  llvm::Expected<Entries> entriesIn(llvm::StringRef Folder);

  Entries Overrides;
  llvm::StringMap<Settings> ByFolder;
};

/// Fails if a glob that is meant for us matches no check.
llvm::Error validateChecks(llvm::StringRef Globs);

} // namespace gpu_tidy

#endif // GPU_TIDY_TOOL_CONFIGURATION_H
