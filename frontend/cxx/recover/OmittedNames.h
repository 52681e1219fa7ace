/// \file
/// Tells from the tokens which names Clang will not know once a large library
/// is left out. Each one that is foreseen may save a parse.

#ifndef GPU_TIDY_FRONTEND_CXX_RECOVER_OMITTEDNAMES_H
#define GPU_TIDY_FRONTEND_CXX_RECOVER_OMITTEDNAMES_H

#include "frontend/cxx/scan/Plan.h"
#include "llvm/ADT/StringSet.h"

namespace gpu_tidy::cxx {

/// Each up to its first unknown part, such as "a" or "known::b".
llvm::StringSet<> findOmittedNames(const Plan &P);

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_RECOVER_OMITTEDNAMES_H
