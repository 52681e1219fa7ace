/// \file
/// Prints findings and the summary, for people and for GitHub's logs.

#ifndef GPU_TIDY_TOOL_OUTPUT_H
#define GPU_TIDY_TOOL_OUTPUT_H

#include "tool/Run.h"

namespace gpu_tidy {

enum class Format : uint8_t { Text, Concise, Json, Sarif, GitHub };
std::optional<Format> formatNamed(llvm::StringRef Name);

/// A run, and what became of its findings afterwards.
struct Verdict : Outcome {
  unsigned Baselined = 0, Fixed = 0;
};

void printFindings(const Verdict &Done, Format As, llvm::raw_ostream &OS);
void printSummary(const Verdict &Done, llvm::raw_ostream &OS);

/// Where \p M points, in characters from 1, after \p Bytes more bytes.
int64_t characterColumn(const Message &M, int64_t Bytes = 0);

/// The check's page of the documentation, in Markdown.
llvm::StringRef pageOf(const Check &C);

} // namespace gpu_tidy

#endif // GPU_TIDY_TOOL_OUTPUT_H
