/// \file
/// Which chunks define each name, in all the files that a run has outlined.

#ifndef GPU_TIDY_FRONTEND_CXX_SCAN_INDEX_H
#define GPU_TIDY_FRONTEND_CXX_SCAN_INDEX_H

#include "frontend/cxx/scan/Outline.h"
#include "llvm/ADT/DenseSet.h"

namespace gpu_tidy::cxx {

struct Definition {
  const Outline *File;
  const Chunk *Text;
};

class Index {
public:
  Index();

  void add(const Outline &File);
  void remove(const Outline &File);

  llvm::ArrayRef<Definition> find(llvm::StringRef Name) const;
  /// Visits each defined or known name that can be put together from two or
  /// more of \p Pieces.
  void forEachPasted(const llvm::DenseSet<llvm::StringRef> &Pieces,
                     llvm::function_ref<void(llvm::StringRef)> Visit);

private:
  llvm::StringMap<llvm::SmallVector<Definition, 1>> Definitions;
  /// The keys of Definitions: in order, and yet to be put in order.
  std::vector<llvm::StringRef> Names, Added;
};

/// The part of an index that one source can see.
class Sight {
public:
  explicit Sight(Index &Of) : All(Of) {}

  template <typename Visitor>
  void forEachDefinition(llvm::StringRef Name, Visitor Visit) const {
    for (const Definition &D : All.find(Name))
      if (Files.contains(D.File))
        Visit(D);
  }
  /// Visits the definitions of what \p User mentions, with the name of each.
  template <typename Visitor>
  void forEachUsed(const Chunk &User, Visitor Visit,
                   size_t Count = SIZE_MAX) const {
    for (size_t I = 0; I != std::min(Count, User.Mentions.size()); ++I)
      forEachDefinition(User.Mentions[I], [&](const Definition &D) {
        // A member comes with its class, which something else names.
        if (I < User.Unbound || D.Text->IsMacro)
          Visit(User.Mentions[I], D);
      });
  }

  Index &All;
  llvm::DenseSet<const Outline *> Files;
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_SCAN_INDEX_H
