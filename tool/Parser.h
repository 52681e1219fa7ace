/// \file
/// Runs Clang, in a worker process.

#ifndef GPU_TIDY_TOOL_PARSER_H
#define GPU_TIDY_TOOL_PARSER_H

#include "Report.h"
#include "Toolchains.h"

namespace gpu_tidy {

struct ParseOptions {
  bool SkipsBodies = true;
  /// Print Clang's errors and the IR to standard error.
  bool Debug = false;
};

/// Parses and lints one file.
FileResult lintFile(const Plan &P, const Toolchain &T,
                    const ParseOptions &Options);

/// Writes the toolchain's prelude, precompiled, as a cache entry.
void precompilePrelude(const Toolchain &T, llvm::raw_ostream &OS);

} // namespace gpu_tidy

#endif // GPU_TIDY_TOOL_PARSER_H
