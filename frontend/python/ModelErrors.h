/// \file
/// The mistakes that a user's model can hold, though it parses.

#ifndef GPU_TIDY_FRONTEND_PYTHON_MODELERRORS_H
#define GPU_TIDY_FRONTEND_PYTHON_MODELERRORS_H

#include "frontend/python/Syntax.h"

namespace gpu_tidy::python {

/// How many arguments a name of `_model` needs, if there is such a name.
std::optional<size_t> arityOfIntrinsic(llvm::StringRef Name);

/// The offset of the first wrong use of `_model`, and what is wrong.
std::optional<std::pair<uint32_t, std::string>> firstErrorIn(Syntax Model);

} // namespace gpu_tidy::python

#endif // GPU_TIDY_FRONTEND_PYTHON_MODELERRORS_H
