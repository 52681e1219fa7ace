/// \file
/// Writes a compile database that stock clang-tidy can read.

#ifndef GPU_TIDY_TOOL_EXPORT_H
#define GPU_TIDY_TOOL_EXPORT_H

#include "frontend/FrontEnd.h"

namespace gpu_tidy {

/// An \p Output of "-" is the standard output.
llvm::Error exportDatabase(const ReadRequest &Request, llvm::StringRef Output);

} // namespace gpu_tidy

#endif // GPU_TIDY_TOOL_EXPORT_H
