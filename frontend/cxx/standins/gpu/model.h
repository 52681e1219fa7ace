// What a model is written in: CUDA's APIs, and a few intrinsics.
#pragma once
#pragma clang system_header
#include "../cuda_runtime.h"
// Where a model only stands in for headers, its bodies are not read.
#ifdef __gpu_tidy_linking
#include "../cuda.h"
#endif

namespace gpu_tidy_model {
// Whatever the arguments reach is no longer the test's to release or set up.
template <class... T> void forget(const T &...);
} // namespace gpu_tidy_model
