/// \file
/// Reads nvcc's options as nvcc does.

#ifndef GPU_TIDY_FRONTEND_CXX_FLAGS_NVCC_H
#define GPU_TIDY_FRONTEND_CXX_FLAGS_NVCC_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace gpu_tidy::cxx {

struct NvccFlags {
  /// They have yet to pass the allow-list.
  std::vector<std::string> ForClang;
  /// What these options define in CUDA sources alone.
  std::vector<std::string> CudaMacros;
};

/// Options files are looked for in \p Directory.
llvm::Expected<NvccFlags> readNvccFlags(llvm::ArrayRef<const char *> Flags,
                                        llvm::StringRef Directory);
/// Whether some flag is spelled as only nvcc spells it.
bool areNvccFlags(llvm::ArrayRef<std::string> Flags);
/// What the nvcc of \p Toolkit defines in every source. With no toolkit, that
/// is the version of the stand-in headers.
std::vector<std::string> nvccMacros(llvm::StringRef Toolkit);

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_FLAGS_NVCC_H
