// Thrust. An algorithm runs on its policy's stream, and waits for it unless that is par_nosync.
// model: namespaces thrust
// model: headers thrust/*
#pragma once
#pragma clang system_header
#include "../../standins/gpu/model.h"

namespace thrust {
namespace model = gpu_tidy_model;

struct policy : model::wrapper<cudaStream_t> {
  template <class S> STANDS_FOR("thrust::*::on") policy on(S stream) const { return stream; }
  template <class A> policy operator()(A &&) const;
};
extern const policy host, device, seq;
namespace cuda {
extern const policy par, par_nosync;
}
namespace hip = cuda;

template <class T> struct device_ptr : model::wrapper<void *> {
  device_ptr() {}
  template <class P> device_ptr(P pointer) { held() = pointer; }
  T *get() const { return held(); }
  device_ptr operator+(long count) const { return (T *)held() + count; }
  T &operator[](long) const { model::fetches(0, held()); return model::unknown(); }
  T &operator*() const { model::fetches(0, held()); return model::unknown(); }
};
template <class T> T *raw_pointer_cast(device_ptr<T> pointer) { return pointer; }
template <class T> T *raw_pointer_cast(T *pointer) { return pointer; }
template <class T> device_ptr<T> device_pointer_cast(T *pointer) { return pointer; }

// The vectors differ only in where their elements are.
struct elements {
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  void make(void *memory, size_t count) {
    data_ = memory;
    size_ = count;
    model::owned(memory);
  }
  void *data_;
  size_t size_;
};

template <class T, class Allocator = void> struct device_vector : elements {
  typedef T value_type;
  typedef device_ptr<T> iterator, const_iterator, pointer;
  template <class... A> device_vector(size_t count, A &&...) { fill(count); }
  template <class... A> device_vector(A &&...from) { model::fetches(0, from...); fill(model::unknown()); }
  device_vector(const device_vector &from) { model::fetches(0, from); fill(from.size_); }
  ~device_vector() { cudaFree(data_); }
  iterator data() const { return data_; }
  iterator begin() const { return data_; }
  iterator cbegin() const { return data_; }
  iterator end() const { return (T *)data_ + size_; }
  iterator cend() const { return (T *)data_ + size_; }
  T &operator[](size_t index) const { model::fetches(0, (T *)data_ + index); return model::unknown(); }
  T &front() const { model::fetches(0, data_); return model::unknown(); }
  T &back() const { model::fetches(0, data_); return model::unknown(); }
  void fill(size_t count) {
    make(model::allocate(), count);
    cudaStreamSynchronize(0);
  }
};

namespace detail {
// Its allocator may be the host's, for which nothing is ever pending.
template <class T, class Allocator> struct vector_base : device_vector<T> {
  using device_vector<T>::device_vector;
};
} // namespace detail

template <class T, class Allocator = void> struct host_vector : elements {
  typedef T value_type, *iterator;
  template <class... A> host_vector(size_t count, A &&...rest) { fill(count, model::spelled("pinned", rest...)); }
  template <class... A> host_vector(A &&...from) {
    if (model::spelled("device", from...)) model::fetches(0, from...);
    fill(model::unknown(), false);
  }
  host_vector(const host_vector &from) { fill(from.size_, false); }
  T *data() const { return data_; }
  T *begin() const { return data_; }
  T *end() const { return (T *)data_ + size_; }
  T &operator[](size_t index) const { return ((T *)data_)[index]; }
  T &front() const { return *(T *)data_; }
  T &back() const { return ((T *)data_)[size_ - 1]; }
  void fill(size_t count, bool is_pinned) { make(is_pinned ? model::own_memory(false, true) : model::allocate(), count); }
};

template <class T, class Allocator = void> struct universal_vector : host_vector<T> {
  template <class... A> universal_vector(A &&...) { this->data_ = model::own_memory(true, false); this->size_ = model::unknown(); }
  universal_vector(const universal_vector &) { this->data_ = model::own_memory(true, false); this->size_ = model::unknown(); }
};

inline bool operator==(const elements &a, const elements &b) { model::fetches(0, a, b); return model::unknown(); }
inline bool operator!=(const elements &a, const elements &b) { model::fetches(0, a, b); return model::unknown(); }
template <class... A> STANDS_FOR("thrust::*operator[=!]=") bool compare(A &&...sides) {
  if (model::spelled("device_allocator device_vector vector_base", sides...)) model::fetches(0, sides...);
  return model::unknown();
}

// These return what they find, so they wait even under par_nosync.
template <class First, class... A>
STANDS_FOR("thrust::reduce thrust::transform_reduce thrust::equal thrust::count thrust::count_if thrust::all_of "
           "thrust::any_of thrust::none_of thrust::is_sorted thrust::inner_product thrust::find thrust::find_if "
           "thrust::m??_element thrust::mismatch")
long query(First first, A &&...rest) {
  model::fetches(model::stream_in(first), first, rest...);
  return model::unknown();
}

template <class First, class... A>
STANDS_FOR("thrust::copy thrust::copy_n thrust::fill thrust::fill_n thrust::uninitialized_* thrust::sequence "
           "thrust::tabulate thrust::generate* thrust::for_each* thrust::transform thrust::transform_if "
           "thrust::*clusive_scan* thrust::sort* thrust::stable_sort* thrust::gather* thrust::scatter* "
           "thrust::replace* thrust::reverse thrust::reverse_copy thrust::adjacent_difference")
long algorithm(First first, A &&...rest) {
  cudaStream_t stream = model::stream_in(first);
  model::uses(stream, first, rest...);
  // On the host's iterators it writes at once.
  if (!stream) model::forget(first, rest...);
  if (!model::spelled("nosync", rest...)) cudaStreamSynchronize(stream);
  return model::unknown();
}
} // namespace thrust
