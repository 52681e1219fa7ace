/// \file
/// Works out the edit that gives pool properties a cap.

#ifndef GPU_TIDY_CXX_CAPFIX_H
#define GPU_TIDY_CXX_CAPFIX_H

#include "cxx/UnitLinter.h"

namespace gpu_tidy::cxx {

/// Sets the cap where \p Pool was last blanked. An error's text says why that
/// cannot be done, and follows the word "because".
llvm::Expected<Edit> capEdit(const UncappedPool &Pool, llvm::StringRef Cap,
                             const clang::ASTContext &Context,
                             clang::Preprocessor &PP);

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_CXX_CAPFIX_H
