#pragma once

// All that a generated program uses besides the driver API. The lint reads this header too, so
// what matters to it is spelled out here, and the rest is data.

#include <cuda.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <cstdlib>

/// Conditions that the lint cannot know. The simulator runs each program under all combinations.
extern bool flag0;
extern bool flag1;
extern bool flag2;

/// The word that programs write. It changes with each run, so memory need not be cleared.
extern std::uint32_t tag;

/// A buffer of another process.
extern CUipcMemHandle foreign_buffer;
/// One word of device memory, which outlives the programs.
extern CUdeviceptr suite_buffer;

extern CUfunction increment_kernel;
extern CUfunction delay_kernel;
extern void** long_delay;
extern void** short_delay;

extern bool saw_in_flight;
extern bool saw_stale;

/// Takes a word that would be `tag`, had everything run in program order.
inline void observe(std::uint32_t word)
{
  constexpr std::uint32_t in_flight = 0xF1F1'F1F1;
  saw_in_flight = saw_in_flight || word == in_flight;
  saw_stale = saw_stale || word != tag;
}

template <typename Action>
class at_scope_exit {
 public:
  explicit at_scope_exit(Action action) : action_{action} {}
  at_scope_exit(at_scope_exit const&) = delete;
  at_scope_exit& operator=(at_scope_exit const&) = delete;
  ~at_scope_exit() { action_(); }

 private:
  Action action_;
};

#define OK(call) \
  if ((call) != CUDA_SUCCESS) std::abort()

#define DELAY(stream, duration) \
  OK(cuLaunchKernel(delay_kernel, 1, 1, 1, 1, 1, 1, 0, stream, duration, nullptr))

#if CUDA_VERSION >= 13000
#define CREATE_CONTEXT(result, device) cuCtxCreate(result, nullptr, 0, device)
#else
#define CREATE_CONTEXT(result, device) cuCtxCreate(result, 0, device)
#endif
