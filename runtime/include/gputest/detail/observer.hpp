#pragma once

#include <cuda.h>

#include <cstddef>

// How a driver, real or simulated, tells the audit what a program does.
namespace gputest::detail {

/// A driver call that has returned.
struct observed_call {
  char const* function;   ///< With its suffixes, as in `cuMemAlloc_v2`.
  void const* arguments;  ///< Laid out as the members of a struct, which is how CUPTI gives them.
  CUresult status;
  CUcontext context;             ///< The one that is current.
  char const* runtime_function;  ///< The call of the CUDA runtime that made this one, if any.
};

struct observer {
  void (*returned)(observed_call const& call) noexcept;
  /// The context is being destroyed or reset, and takes along what lives in it.
  void (*context_ends)(CUcontext context) noexcept;
};

/// Finds the places of a call's arguments, one after another.
class argument_layout {
 public:
  template <typename T>
  std::size_t next() noexcept
  {
    std::size_t const offset = (end_ + alignof(T) - 1) / alignof(T) * alignof(T);
    end_ = offset + sizeof(T);
    return offset;
  }

 private:
  std::size_t end_{};
};

}  // namespace gputest::detail
