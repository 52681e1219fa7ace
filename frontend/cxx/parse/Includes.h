/// \file
/// Has Clang resolve each #include as the plan did.

#ifndef GPU_TIDY_FRONTEND_CXX_PARSE_INCLUDES_H
#define GPU_TIDY_FRONTEND_CXX_PARSE_INCLUDES_H

#include "frontend/cxx/parse/Toolchains.h"
#include "frontend/cxx/scan/Plan.h"
#include "clang/Lex/HeaderSearchOptions.h"

namespace gpu_tidy::cxx {

/// Makes the plan's includes findable, as one-line headers that name them.
std::map<std::string, std::string>
mapIncludes(const Plan &P, clang::HeaderSearchOptions &Search);

/// Blanks in \p Text those that the prelude has. Clang would search the disk
/// for each, only to find that it has it already.
void dropPrecompiledIncludes(const Outline &File, const Plan &P,
                             const Toolchain &T, std::string &Text);

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_PARSE_INCLUDES_H
