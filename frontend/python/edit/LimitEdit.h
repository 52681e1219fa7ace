/// \file
/// Writes a pool's cap into Python.

#ifndef GPU_TIDY_FRONTEND_PYTHON_EDIT_LIMITEDIT_H
#define GPU_TIDY_FRONTEND_PYTHON_EDIT_LIMITEDIT_H

#include "frontend/python/Syntax.h"

namespace gpu_tidy::python {

/// As Unit::render().
llvm::Expected<Edit> limitEdit(const ParsedFile &File, const SetLimit &Remedy);

} // namespace gpu_tidy::python

#endif // GPU_TIDY_FRONTEND_PYTHON_EDIT_LIMITEDIT_H
