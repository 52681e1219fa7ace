// CUB, hipCUB and rocPRIM. A device algorithm is work on the stream or the environment that ends
// its arguments.
// model: namespaces cub hipcub rocprim
// model: headers cub/* hipcub/* rocprim/*
#pragma once
#pragma clang system_header
#include "../../standins/gpu/model.h"

namespace cub {
namespace model = gpu_tidy_model;

template <class T = int> struct DoubleBuffer {
  DoubleBuffer(T *current = 0, T *alternate = 0) : d_buffers{current, alternate}, selector(model::unknown()) {}
  T *Current() const { return d_buffers[0]; }
  T *Alternate() const { return d_buffers[1]; }
  T *d_buffers[2];
  int selector;
};

// With no storage, it only says how much it needs.
template <class... A> long with_storage(void *storage, size_t &bytes, A &&...rest) {
  if (storage)
    model::uses(model::stream_in(model::last(rest...)), rest...);
  else
    bytes = model::unknown();
  return model::unknown();
}

template <class... A>
STANDS_FOR("cub::Device*::* hipcub::Device*::*")
long device_algorithm(void *storage, size_t &bytes, A &&...rest) { return with_storage(storage, bytes, rest...); }

template <class... A> long device_algorithm(A &&...arguments) {
  model::uses(model::stream_in(model::last(arguments...)), arguments...);
  return model::unknown();
}

template <class Storage, class... A>
STANDS_FOR("rocprim::*reduce rocprim::reduce_by_key rocprim::*clusive_scan* rocprim::*_sort rocprim::*_sort_keys* "
           "rocprim::*_sort_pairs* rocprim::select rocprim::unique* rocprim::partition* rocprim::merge "
           "rocprim::*histogram_* rocprim::run_length_encode* rocprim::adjacent_difference*")
long rocprim_algorithm(Storage storage, size_t &bytes, A &&...rest) { return with_storage(storage, bytes, rest...); }
} // namespace cub
