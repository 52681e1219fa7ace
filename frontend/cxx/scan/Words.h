/// \file
/// What the words of C and C++ source may bring.

#ifndef GPU_TIDY_FRONTEND_CXX_SCAN_WORDS_H
#define GPU_TIDY_FRONTEND_CXX_SCAN_WORDS_H

#include "frontend/Model.h"
#include "frontend/Vocabulary.h"

namespace gpu_tidy::cxx {

struct Outline;

const Vocabulary &vocabulary();
const Outline &outlineOf(const Model &Library);
/// The model that defines \p Word as something that bears on a check, or null.
const Model *modelDefining(llvm::StringRef Word);

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_SCAN_WORDS_H
