/// \file
/// Runs Clang, in a worker process.

#ifndef GPU_TIDY_FRONTEND_CXX_PARSE_PARSER_H
#define GPU_TIDY_FRONTEND_CXX_PARSE_PARSER_H

#include "frontend/FrontEnd.h"
#include "frontend/cxx/parse/Toolchains.h"

namespace gpu_tidy::cxx {

/// Parses and lowers a file, in each configuration that hides a call. Returns
/// the includes that were not found.
std::vector<std::string> lowerFile(const Plan &P, const Toolchain &T,
                                   const ReadRequest &Request, UnitSink Take);

} // namespace gpu_tidy::cxx

#endif // GPU_TIDY_FRONTEND_CXX_PARSE_PARSER_H
