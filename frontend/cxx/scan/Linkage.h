/// \file
/// Tells from a declaration's tokens what it shares with other source files.

#ifndef GPU_TIDY_FRONTEND_CXX_SCAN_LINKAGE_H
#define GPU_TIDY_FRONTEND_CXX_SCAN_LINKAGE_H

#include "frontend/cxx/scan/Tokens.h"

namespace gpu_tidy::cxx {

/// The namespaces around a declaration.
struct Namespace {
  /// That of the innermost one that has a name.
  llvm::StringRef Name;
  bool IsUnnamed = false;
};

void addLinkage(Chunk &Into, llvm::ArrayRef<RawToken> Tokens, Namespace Around);

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_SCAN_LINKAGE_H
