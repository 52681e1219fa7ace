/// \file
/// Parses each C++ model by itself, once a run. It so means the same beside a
/// library's real headers as with none.

#ifndef GPU_TIDY_FRONTEND_CXX_PARSEDMODELS_H
#define GPU_TIDY_FRONTEND_CXX_PARSEDMODELS_H

#include "frontend/Model.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace gpu_tidy::cxx {

/// Reports the first error in the user's models, or else notes what each of
/// them declares. No other use of them may come first.
llvm::Error readUsersModels();
clang::ASTContext &parsedModel(const Model &Library);

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_PARSEDMODELS_H
