/// \file
/// The headers inside the binary: Clang's own, and compact stand-ins for the
/// GPU APIs and the test frameworks.

#ifndef GPU_TIDY_FRONTEND_CXX_STANDINS_H
#define GPU_TIDY_FRONTEND_CXX_STANDINS_H

#include "analysis/gpu/Api.h"
#include "frontend/Model.h"
#include "support/Embedded.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <map>

namespace gpu_tidy::cxx {

constexpr llvm::StringLiteral VirtualRoot = "/gpu-tidy";
constexpr llvm::StringLiteral ResourceFolder = "/gpu-tidy/clang";
constexpr llvm::StringLiteral StandInFolder = "/gpu-tidy/standins";

/// The real file system with the embedded files laid over it.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> fileSystem();

struct StandIn {
  /// Relative to StandInFolder.
  std::string Name;
  /// It is used even where the tree has the real header.
  bool Wins = true;

  std::string path() const { return (StandInFolder + "/" + Name).str(); }
};

/// The stand-in for `#include <Name>`, if there is one.
std::optional<StandIn> standInFor(llvm::StringRef Name);
/// The header that declares a family of APIs, and the type of its statuses.
llvm::StringRef headerOf(Family F);
llvm::StringRef statusTypeOf(Family F);

using RowFilter = llvm::function_ref<bool(const Api &)>;
/// The headers that declare functions of the API table, by their paths.
/// One whose type is taken has no overloads, and takes any arguments instead.
std::map<std::string, std::string> apiHeaders(RowFilter IsWanted,
                                              RowFilter IsTyped);

/// A model's path from StandInFolder.
std::string standInOf(const Model &Library);
/// What has to be there for a model of the user's.
std::string standInText(const Model &Users);

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_STANDINS_H
