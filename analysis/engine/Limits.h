/// \file
/// The bounds on one entry's analysis. docs/limits.md explains them to users.

#ifndef GPU_TIDY_ANALYSIS_ENGINE_LIMITS_H
#define GPU_TIDY_ANALYSIS_ENGINE_LIMITS_H

#include <cstddef>

namespace gpu_tidy::limits {

// Budgets. Running out is reported as gpu-not-analysed.
constexpr size_t Steps = 3'000'000;
constexpr size_t GuardSteps = 1'500'000;
/// The first attempt, which runs loops more than once, gets this much of that.
constexpr size_t FirstGuardSteps = 250'000;
constexpr unsigned CallDepth = 100;

// Widening. Past these the model assumes the best, and says nothing.
constexpr unsigned CountedIterations = 16;
constexpr unsigned NestedCountedIterations = 64;
constexpr unsigned OtherIterations = 2;
constexpr unsigned ExpandedCalls = 3;
constexpr unsigned Recursion = 2;
constexpr unsigned ObjectDepth = 12;
constexpr size_t CopiedCells = 300'000;
constexpr size_t RefutedAssertions = 8;
constexpr size_t LoadedAlternatives = 16;
constexpr unsigned NumberComplexity = 300;
constexpr unsigned FlagComplexity = 3'000;
constexpr size_t ComputationSteps = 5'000;
constexpr size_t SparedComputations = 3;
constexpr size_t StoredAlternatives = 64;

} // namespace gpu_tidy::limits

#endif // GPU_TIDY_ANALYSIS_ENGINE_LIMITS_H
