/// \file
/// Prints findings and the summary.

#ifndef GPU_TIDY_TOOL_OUTPUT_H
#define GPU_TIDY_TOOL_OUTPUT_H

#include "Run.h"

namespace gpu_tidy {

void printText(const Outcome &Done, llvm::raw_ostream &OS);
void printSummary(const Outcome &Done, llvm::raw_ostream &OS);

} // namespace gpu_tidy

#endif // GPU_TIDY_TOOL_OUTPUT_H
