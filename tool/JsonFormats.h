/// \file
/// Prints findings for other programs: as our own JSON, and as SARIF 2.1.0.

#ifndef GPU_TIDY_TOOL_JSONFORMATS_H
#define GPU_TIDY_TOOL_JSONFORMATS_H

#include "tool/Output.h"

namespace gpu_tidy {

void printJson(const Verdict &Done, llvm::raw_ostream &OS);
void printSarif(const Verdict &Done, llvm::raw_ostream &OS);

} // namespace gpu_tidy

#endif // GPU_TIDY_TOOL_JSONFORMATS_H
