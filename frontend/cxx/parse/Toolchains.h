/// \file
/// Clang's set-up for one set of flags, made once and shared between files.

#ifndef GPU_TIDY_FRONTEND_CXX_PARSE_TOOLCHAINS_H
#define GPU_TIDY_FRONTEND_CXX_PARSE_TOOLCHAINS_H

#include "frontend/cxx/scan/Plan.h"
#include "support/Cache.h"
#include "support/Workers.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace clang {
class CompilerInvocation;
} // namespace clang

namespace gpu_tidy::cxx {

struct Toolchain {
  /// It has no input file.
  std::shared_ptr<const clang::CompilerInvocation> Invocation;
  /// The text of a header that is read before each file.
  std::string Prelude;
  /// The prelude, precompiled.
  std::optional<CacheEntry> Precompiled;
  /// The file system, with those two in it.
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files;
  /// Chevrons parse, but Clang's CUDA and HIP headers are not included.
  bool HasBareCuda = false;
};

class Toolchains {
public:
  Toolchains(Workers &Pool, const Cache &Kept, bool Precompiles)
      : Pool(Pool), Kept(Kept), Precompiles(Precompiles) {}

  /// The result is valid until the next call.
  llvm::Expected<const Toolchain &> toolchainFor(const Plan &P);
  /// Whether Clang, with no flags, finds `#include <Name>`.
  bool isSystemHeader(llvm::StringRef Name);
  bool hasStandardHeaders() { return isSystemHeader("vector"); }

private:
  void precompile(Toolchain &T, llvm::StringRef Flags);

  Workers &Pool;
  const Cache &Kept;
  bool Precompiles;
  /// The most recently used come last.
  std::vector<std::pair<std::string, std::unique_ptr<Toolchain>>> Made;
  std::shared_ptr<const clang::CompilerInvocation> Plain;
  llvm::StringMap<bool> Installed;
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_PARSE_TOOLCHAINS_H
