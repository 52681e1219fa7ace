/// \file
/// A test of a large header library reaches nearly all of it, and parsing that
/// takes seconds. So of such a library only the macros and the small,
/// self-contained declarations are read. The rest is unseen code.

#ifndef GPU_TIDY_FRONTEND_CXX_SCAN_LIBRARY_H
#define GPU_TIDY_FRONTEND_CXX_SCAN_LIBRARY_H

#include "frontend/cxx/scan/Index.h"
#include "frontend/cxx/scan/Plan.h"

namespace gpu_tidy::cxx {

/// Bounds on the weight of all that something reaches.
namespace weights {
constexpr size_t LargeReach = 25'000, CheapReach = 6'000, SmallHelper = 2'000,
                 SmallDeclaration = 500;
} // namespace weights

class Library {
public:
  /// Decides whether the plan's library is too large to read whole.
  Library(Plan &P, const Sight &Seen);

  /// Whether \p D may be read for the sake of a mention of \p Name.
  bool admits(llvm::StringRef Name, const Definition &D);
  /// Whether a model stands in for \p D.
  bool isModelled(const Definition &D) const {
    return !D.Text->IsMacro && Modelled.contains(D.File);
  }
  /// Whether little comes with \p D from its own side: the tests' headers, or
  /// the library's.
  bool isSmallHelper(const Definition &D);
  /// Takes the headers that supply nothing out of a plan whose chunks are
  /// chosen.
  void dropSpareHeaders();

private:
  bool isLibrarys(const Outline *File) const { return Headers.contains(File); }
  bool renamesModelled(llvm::StringRef Name, const Definition &D) const;
  size_t weigh(std::vector<Definition> Work, size_t Limit, bool StaysInside);
  void
  findWays(const Outline &From, bool MustBeSure,
           llvm::DenseMap<const Outline *, const Outline *> &Parents) const;

  Plan &P;
  const Sight &Seen;
  llvm::DenseSet<const Outline *> Headers, Modelled;
  llvm::DenseMap<llvm::StringRef, bool> IsCheap;
  llvm::DenseMap<const Chunk *, bool> IsSmall;
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_SCAN_LIBRARY_H
