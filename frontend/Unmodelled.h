/// \file
/// The GPU libraries that are known by name, and of which nothing is modelled.

#ifndef GPU_TIDY_FRONTEND_UNMODELLED_H
#define GPU_TIDY_FRONTEND_UNMODELLED_H

#include "llvm/ADT/StringRef.h"

namespace gpu_tidy {

/// The library's name, or an empty string.
llvm::StringRef unmodelledLibraryOfHeader(llvm::StringRef Included);
llvm::StringRef unmodelledLibraryOfModule(llvm::StringRef Imported);

} // namespace gpu_tidy

#endif // GPU_TIDY_FRONTEND_UNMODELLED_H
