/// \file
/// The files that are built into the binary.

#ifndef GPU_TIDY_SUPPORT_EMBEDDED_H
#define GPU_TIDY_SUPPORT_EMBEDDED_H

#include "llvm/ADT/StringMap.h"

namespace gpu_tidy {

/// The contents of each, by a relative path.
const llvm::StringMap<llvm::StringRef> &embeddedFiles();

} // namespace gpu_tidy

#endif // GPU_TIDY_SUPPORT_EMBEDDED_H
