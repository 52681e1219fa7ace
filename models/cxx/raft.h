// RAFT's copies, through which the tests of the RAPIDS libraries fetch their results.
// model: namespaces raft
#pragma once
#pragma clang system_header
#include "../../standins/gpu/model.h"

namespace raft {
template <class To, class From, class Count, class S> void copy(To to, From from, Count, const S &stream) {
  cudaMemcpyAsync(to, from, gpu_tidy_model::unknown(), cudaMemcpyDefault, stream);
}
template <class To, class From, class Count, class S> void update_host(To to, From from, Count count, const S &stream) { copy(to, from, count, stream); }
template <class To, class From, class Count, class S> void update_device(To to, From from, Count count, const S &stream) { copy(to, from, count, stream); }
} // namespace raft
