/// \file
/// The first half of making an outline: a file's tokens and directives.

#ifndef GPU_TIDY_FRONTEND_CXX_SCAN_TOKENS_H
#define GPU_TIDY_FRONTEND_CXX_SCAN_TOKENS_H

#include "frontend/cxx/scan/Outline.h"
#include "support/Text.h"
#include "clang/Basic/TokenKinds.h"

namespace gpu_tidy::cxx {

struct RawToken {
  llvm::StringRef Text;
  clang::tok::TokenKind Kind = clang::tok::eof;
  bool StartsLine = false;
  /// It lies in an #else or #elif, whose brackets may repeat those of the #if.
  bool InAlternative = false;

  bool is(clang::tok::TokenKind K) const { return Kind == K; }
  template <typename... Kinds> bool isOneOf(Kinds... Ks) const {
    return (is(Ks) || ...);
  }
  bool isWord() const { return is(clang::tok::raw_identifier); }
};

/// Every token of \p Text, which must be followed by a null.
std::vector<RawToken> lex(llvm::StringRef Text);

/// The index after the template arguments that start at \p I, or else \p I.
size_t skipTemplateArguments(llvm::ArrayRef<RawToken> Tokens, size_t I);

/// Notes the directives of \p File in it, and returns its other tokens.
std::vector<RawToken> readTokens(Outline &File);

/// Fills in what \p Tokens mention.
void addMentions(Chunk &Into, llvm::ArrayRef<RawToken> Tokens);

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_SCAN_TOKENS_H
