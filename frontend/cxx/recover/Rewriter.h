/// \file
/// Respells code that Clang would otherwise drop for want of a declaration.
///
/// Clang recovers from an unknown word, but not from an unknown `a::b<c>`, nor
/// from a range-for over something unknown. So after a parse that had those,
/// each is overwritten with one word of the same length, and the file is parsed
/// again. No offset changes.

#ifndef GPU_TIDY_FRONTEND_CXX_RECOVER_REWRITER_H
#define GPU_TIDY_FRONTEND_CXX_RECOVER_REWRITER_H

#include "frontend/cxx/scan/Plan.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringSet.h"
#include <map>

namespace gpu_tidy::cxx {

/// Blanks the declarations and the bodies that the plan has no use for, so that
/// not even the preprocessor spends time on them.
void blankSpareText(const Outline &File, const Plan &P, std::string &Text);

class Rewriter {
public:
  /// Clang did not know the name at this offset.
  void noteUnknownName(const Outline &File, unsigned Offset);
  /// \p WasDropped says whether the `for` at an offset is missing from the AST.
  void noteRangeLoops(const Outline &File,
                      llvm::function_ref<bool(unsigned)> WasDropped);

  /// Whether anything was noted since the last call.
  bool takeNews() { return std::exchange(HasNews, false); }
  /// Respells \p Text, which is a copy of the file's.
  void rewrite(const Outline &File, std::string &Result) const;

private:
  /// Each up to its first unknown part, such as "a" or "known::b".
  llvm::StringSet<> UnknownNames;
  /// The offsets between which the ranges of dropped loops lie.
  std::map<const Outline *, llvm::DenseSet<std::pair<unsigned, unsigned>>>
      Ranges;
  bool HasNews = false;
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_RECOVER_REWRITER_H
