#pragma once

#include <cuda.h>

namespace gputest::sim {

/// Thrown inside the simulator, and returned as a status at its entry points.
struct refusal {
  CUresult status;
};

inline void require(bool condition, CUresult otherwise = CUDA_ERROR_INVALID_VALUE)
{
  if (!condition) { throw refusal{otherwise}; }
}

/// What a pointer argument points to.
template <typename T>
T& deref(T* argument)
{
  require(argument != nullptr);
  return *argument;
}

}  // namespace gputest::sim
