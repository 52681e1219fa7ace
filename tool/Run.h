/// \file
/// One run of the command: from paths to findings.

#ifndef GPU_TIDY_TOOL_RUN_H
#define GPU_TIDY_TOOL_RUN_H

#include "frontend/FrontEnd.h"
#include "tool/Configuration.h"
#include "tool/Coverage.h"
#include "tool/Report.h"

namespace gpu_tidy {

struct RunRequest : ReadRequest {
  std::vector<std::string> Paths;
  std::string Checks;
  CheckOptions Options;
  unsigned Jobs = 1;
  /// This run takes part number Shard, from 1, of ShardCount.
  unsigned Shard = 1, ShardCount = 1;
  bool Verbose = false;
  /// If set, says which absolute paths to leave out.
  std::function<bool(llvm::StringRef)> IsExcluded;
  /// If set, is told how many of the files are done.
  std::function<void(unsigned Done, unsigned All)> OnProgress;
};

struct Outcome {
  /// Sorted, each once.
  std::vector<Report> Findings;
  /// What kept the tool from doing its job.
  std::vector<std::string> Errors;
  /// What it did without, or left out, and why.
  std::vector<std::string> Notices;
  /// The files to lint, with the checks that were on for each.
  llvm::StringMap<std::vector<const Check *>> ChecksByFile;
  /// The folders that were walked for them.
  std::vector<std::string> Folders;
  Coverage Seen;
  unsigned Files = 0, Parsed = 0, LeftOut = 0, Suppressed = 0;
};

/// Fails only if it cannot start. A failure on one file is in the outcome.
llvm::Expected<Outcome> run(const RunRequest &Request);

} // namespace gpu_tidy

#endif // GPU_TIDY_TOOL_RUN_H
