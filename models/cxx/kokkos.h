// Kokkos. An execution space instance is a stream, and the default one is stream 0.
// model: namespaces Kokkos
// model: headers Kokkos_*
#pragma once
#pragma clang system_header
#include "../../standins/gpu/model.h"

#define KOKKOS_LAMBDA [=]
#define KOKKOS_CLASS_LAMBDA [=, *this]
#define KOKKOS_FUNCTION
#define KOKKOS_INLINE_FUNCTION inline
#define KOKKOS_FORCEINLINE_FUNCTION inline

namespace Kokkos {
namespace model = gpu_tidy_model;

struct Cuda : model::wrapper<cudaStream_t> {
  template <class... A> Cuda(A &&...stream) { held() = model::stream_in(stream...); }
  template <class... A> void fence(A &&...) const { cudaStreamSynchronize(held()); }
  cudaStream_t cuda_stream() const { return held(); }
  cudaStream_t hip_stream() const { return held(); }
};
typedef Cuda HIP, DefaultExecutionSpace;

template <class... A> void fence(A &&...) { cudaDeviceSynchronize(); }

template <class... Traits> struct RangePolicy : model::wrapper<cudaStream_t> {
  template <class First, class... A> RangePolicy(First first, A &&...) { held() = model::stream_in(first); }
  template <class... A> RangePolicy(long, A &&...) { held() = 0; }
};
template <class... Traits> using TeamPolicy = RangePolicy<Traits...>;

template <class T> struct element_of { typedef T type; };
template <class T> struct element_of<T *> : element_of<T> {};
template <class T, size_t N> struct element_of<T[N]> : element_of<T> {};

template <class Data, class... Traits> struct View : model::wrapper<void *> {
  typedef typename element_of<Data>::type value_type;
  typedef View HostMirror, host_mirror_type;
  // With a label it allocates. Otherwise it looks at memory that exists.
  template <class... A> View(A &&...arguments) {
    if (!model::spelled("char[ string ViewCtorProp view_alloc ViewAllocate", arguments...)) {
      held() = model::last(arguments...);
      return;
    }
    held() = model::own_memory(model::spelled("SharedSpace UVM Managed", arguments...), model::spelled("Pinned", arguments...));
    if (!model::spelled("ViewCtorProp view_alloc ViewAllocate", arguments...)) cudaStreamSynchronize(0);
  }
  value_type &operator()() const { return *(value_type *)held(); }
  template <class I> value_type &operator()(I index) const { return ((value_type *)held())[index]; }
  template <class I, class J, class... K> value_type &operator()(I, J, K...) const { return ((value_type *)held())[model::unknown()]; }
  template <class I> value_type &operator[](I index) const { return ((value_type *)held())[index]; }
  value_type *data() const { return held(); }
  size_t size() const { return model::unknown(); }
  size_t extent(int) const { return model::unknown(); }
  int extent_int(int) const { return model::unknown(); }
};

template <class V> STANDS_FOR("Kokkos::create_mirror") V create_mirror_view(const V &) { return model::own_memory(false, false); }
template <class Space, class V> V create_mirror_view(Space, const V &) { return model::own_memory(false, false); }
// Given an instance in its first argument, it does not wait; that form is taken to.
template <class Space, class V, class... A> V create_mirror_view_and_copy(Space, const V &, A &&...) {
  cudaDeviceSynchronize();
  return model::own_memory(false, false);
}

template <class To, class From> void deep_copy(To &&to, const From &) {
  cudaDeviceSynchronize();
  model::writes(0, to);
  cudaDeviceSynchronize();
}
template <class From> void deep_copy(double &to, const From &) {
  cudaDeviceSynchronize();
  to = model::unknown();
}
template <class Space, class To, class From> void deep_copy(Space on, To &&to, const From &from) { model::copies(on, to, from, model::unknown()); }
template <class Space, class From> void deep_copy(Space on, double &to, const From &from) { model::copies(on, &to, from, sizeof to); }

template <class Policy, class F> void parallel_for(Policy policy, const F &kernel) { model::uses(model::stream_in(policy), kernel); }
template <class L, class Policy, class F> void parallel_for(const L &, Policy policy, const F &kernel) { model::uses(model::stream_in(policy), kernel); }

// A reduction waits for a scalar, and never for a view.
template <class R> void reduce_into(cudaStream_t on, R &result) {
  if (model::is_pointer(result)) return model::copies(on, result, 0, model::unknown());
  cudaStreamSynchronize(on);
  model::forget(&result);
}
template <class Policy, class F, class R, class... A>
void parallel_reduce(Policy policy, const F &kernel, R &&result, A &&...) {
  model::uses(model::stream_in(policy), kernel);
  reduce_into(model::stream_in(policy), result);
}
template <class Policy, class F, class R, class... A> void parallel_reduce(const char *, Policy policy, const F &kernel, R &&result, A &&...) {
  model::uses(model::stream_in(policy), kernel);
  reduce_into(model::stream_in(policy), result);
}
} // namespace Kokkos
