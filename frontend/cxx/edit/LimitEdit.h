/// \file
/// Works out the edit that gives a descriptor, such as pool properties, a
/// limit.

#ifndef GPU_TIDY_FRONTEND_CXX_EDIT_LIMITEDIT_H
#define GPU_TIDY_FRONTEND_CXX_EDIT_LIMITEDIT_H

#include "frontend/Unit.h"
#include "frontend/cxx/edit/Enclosing.h"
#include "frontend/cxx/lower/Locator.h"
#include "clang/AST/ASTContext.h"
#include "clang/Lex/Preprocessor.h"

namespace gpu_tidy::cxx {

/// As Unit::render().
llvm::Expected<Edit> limitEdit(const SetLimit &Remedy,
                               const clang::ASTContext &Context,
                               Enclosing &Scopes, clang::Preprocessor &PP,
                               Locator &Places);

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_EDIT_LIMITEDIT_H
