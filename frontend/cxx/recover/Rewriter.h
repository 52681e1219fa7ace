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
/// not even the preprocessor spends time on them. So too the bodies of the
/// tests that are \p Done.
void blankSpareText(const Outline &File, const Plan &P, bool TakesShortcuts,
                    llvm::ArrayRef<const Chunk *> Done, std::string &Text);

class Rewriter {
public:
  explicit Rewriter(llvm::StringSet<> UnknownNames)
      : UnknownNames(std::move(UnknownNames)) {}

  /// Clang did not know the word at this offset, or if \p IsStart the qualified
  /// name that starts there. Returns whether that is news.
  bool noteUnknownName(llvm::StringRef Text, unsigned Offset, bool IsStart);
  /// A class is declared, and its definition is missing. Returns whether that
  /// is news.
  bool noteUndefinedClass(llvm::StringRef QualifiedName) {
    return UnknownNames.insert(QualifiedName).second;
  }
  /// \p WasDropped says whether the `for` at an offset is missing from the AST.
  bool noteRangeLoops(const Outline &File,
                      llvm::function_ref<bool(unsigned)> WasDropped);

  /// Notes the arguments of the call at \p Offset that hold one of \p Errors,
  /// or that name something \p Invalid, which spoils them with no further
  /// error.
  bool noteBrokenArguments(const Outline &File, unsigned Offset,
                           llvm::ArrayRef<unsigned> Errors,
                           const llvm::StringSet<> &Invalid);
  /// Respells \p Text, which is a copy of the file's.
  void rewrite(const Outline &File, std::string &Result) const;

private:
  /// Each up to its first unknown part, such as "a" or "known::b".
  llvm::StringSet<> UnknownNames;
  /// The offsets between which broken arguments and ranges lie.
  std::map<const Outline *, llvm::DenseSet<std::pair<unsigned, unsigned>>>
      Ranges;
};

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_RECOVER_REWRITER_H
