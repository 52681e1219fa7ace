/// \file
/// How messages name the user's own things.

#ifndef GPU_TIDY_CHECKS_WORDING_H
#define GPU_TIDY_CHECKS_WORDING_H

#include "analysis/gpu/Objects.h"

namespace gpu_tidy {

/// "noun 'name'", or just the noun where there is no name.
std::string named(llvm::StringRef Noun, llvm::StringRef Name);
/// \p Name with the indices that follow it in the statement at \p From.
llvm::StringRef spelled(llvm::StringRef Name, ir::Location From);

/// What a subscript at \p Where is applied to, with its indices, or nothing.
llvm::StringRef subscriptAt(ir::Location Where);

std::string describe(const PlaceName &Place);
std::string describeMemory(const Access &Used, const Site &At);
/// Empty if the user has no name for it.
std::string nameOfStream(const PendingUse &Write);
std::string describeStream(const PendingUse &Write);
/// What to synchronise so that \p Write has finished.
std::string describeWait(const PendingUse &Write);

} // namespace gpu_tidy

#endif // GPU_TIDY_CHECKS_WORDING_H
