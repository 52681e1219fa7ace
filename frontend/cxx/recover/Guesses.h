/// \file
/// Guesses at what a build would have supplied: headers and macros.

#ifndef GPU_TIDY_FRONTEND_CXX_RECOVER_GUESSES_H
#define GPU_TIDY_FRONTEND_CXX_RECOVER_GUESSES_H

#include "frontend/cxx/scan/Plan.h"

namespace gpu_tidy::cxx {

/// The text of a header to read before the file, which stands in for the
/// includes and macros that it uses but that were not found.
std::string guessMissingContext(const Plan &P, bool HasBareCuda);

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_RECOVER_GUESSES_H
