/// \file
/// Which Python files, and which parts of them, can make a check fire.

#ifndef GPU_TIDY_FRONTEND_PYTHON_SCAN_RELEVANCE_H
#define GPU_TIDY_FRONTEND_PYTHON_SCAN_RELEVANCE_H

#include "frontend/python/scan/PythonSources.h"

namespace gpu_tidy::python {

/// The pieces that the first of \p Needed has to be parsed with, if any.
/// \p Needed is that file, then all that it may use.
using PieceList = std::vector<std::pair<Script *, size_t>>;
PieceList piecesThatMatter(llvm::ArrayRef<Script *> Needed,
                           const UnitOptions &Options);

/// Whether markers in these files are audited, which takes all of their code.
bool needsAllCode(llvm::ArrayRef<Script *> Needed, const UnitOptions &Options);

} // namespace gpu_tidy::python

#endif // GPU_TIDY_FRONTEND_PYTHON_SCAN_RELEVANCE_H
