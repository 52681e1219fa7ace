/// \file
/// The text that has Clang read a plan's linked sources after its main file.

#ifndef GPU_TIDY_FRONTEND_CXX_PARSE_LINKEDTEXT_H
#define GPU_TIDY_FRONTEND_CXX_PARSE_LINKEDTEXT_H

#include "frontend/cxx/scan/Plan.h"

namespace gpu_tidy::cxx {

/// Includes each of them, with its macros and its local names kept to itself.
std::string includeLinkedSources(const Plan &P);

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_PARSE_LINKEDTEXT_H
