// RMM. Its containers are freed in the order of their stream.
// model: namespaces rmm
// model: headers rmm/*
#pragma once
#pragma clang system_header
#include "../../standins/gpu/model.h"
#include "libcudacxx.h"
#include "thrust.h"

namespace rmm {
namespace model = gpu_tidy_model;

// Since 26.12 there is only libcu++'s stream_ref.
struct cuda_stream_view : cuda::stream_ref {
  cuda_stream_view() { held() = 0; }
  template <class S> cuda_stream_view(const S &stream) { held() = stream; }
  operator cudaStream_t() const { return held(); }
  cudaStream_t value() const { return held(); }
  bool is_default() const { return model::unknown(); }
  bool is_per_thread_default() const { return model::unknown(); }
  void synchronize() const { cudaStreamSynchronize(held()); }
  void synchronize_no_throw() const { cudaStreamSynchronize(held()); }
};
extern const cuda_stream_view cuda_stream_default, cuda_stream_legacy, cuda_stream_per_thread;

struct cuda_stream : cuda_stream_view {
  enum class flags : unsigned { sync_default, non_blocking };
  cuda_stream(flags kind = flags::sync_default) { held() = model::new_stream((unsigned)kind); }
  cuda_stream_view view() const { return held(); }
};

// Its streams come round in turn.
struct cuda_stream_pool {
  cuda_stream_pool(size_t size = 16, cuda_stream::flags kind = cuda_stream::flags::sync_default)
      : streams_(), size_(size), next_(0), kind_((unsigned)kind) {}
  cuda_stream_view get_stream() { return at(next_++); }
  cuda_stream_view get_stream(size_t index) { return at(index); }
  size_t get_pool_size() const { return size_; }
  cudaStream_t at(size_t index) {
    if (!model::is_known(index % size_)) return model::unknown<cudaStream_t>();
    cudaStream_t &stream = streams_[index % size_];
    return stream ? stream : stream = model::new_stream(kind_);
  }
  cudaStream_t streams_[1];
  size_t size_, next_;
  unsigned kind_;
};

struct exec_policy : thrust::policy {
  template <class... A> exec_policy(A &&...arguments) { held() = model::stream_in(arguments...); }
};
struct exec_policy_nosync : exec_policy {
  using exec_policy::exec_policy;
};
template <class T> using device_vector = thrust::device_vector<T>;

struct device_buffer {
  device_buffer() : data_(), size_(), stream_() {}
  template <class... A> device_buffer(size_t size, A &&...rest) { make(size, model::stream_in(rest...), model::spelled("managed", rest...)); }
  template <class... A> device_buffer(const void *from, size_t size, A &&...rest) {
    make(size, model::stream_in(rest...), model::spelled("managed", rest...));
    model::reads(stream_, from);
    model::writes(stream_, data_);
  }
  ~device_buffer() { if (data_) cudaFreeAsync(data_, stream_); }
  void *data() const { return data_; }
  size_t size() const { return size_; }
  cuda_stream_view stream() const { return stream_; }
  template <class S> void set_stream(S stream) { stream_ = stream; }
  template <class S> void resize(size_t size, S stream) { size_ = size; stream_ = stream; }
  void make(size_t size, cudaStream_t stream, bool is_managed) {
    data_ = model::own_memory(is_managed, false);
    size_ = size;
    stream_ = stream;
  }
  void *data_;
  size_t size_;
  cudaStream_t stream_;
};

template <class T> struct device_uvector : device_buffer {
  typedef T value_type;
  using device_buffer::device_buffer;
  T *data() const { return data_; }
  T *begin() const { return data_; }
  T *end() const { return (T *)data_ + size_; }
  T *element_ptr(size_t index) const { return (T *)data_ + index; }
  template <class S> T element(size_t index, S stream) const { model::fetches(stream, (T *)data_ + index); return model::unknown(); }
  template <class S> T front_element(S stream) const { model::fetches(stream, data_); return model::unknown(); }
  template <class S> void set_element_async(size_t index, const T &, S stream) { model::writes(stream, (T *)data_ + index); }
};

template <class T> struct device_scalar : device_buffer {
  template <class... A> device_scalar(A &&...arguments) { make(1, model::stream_in(arguments...), false); }
  T *data() const { return data_; }
  template <class S> T value(S stream) const { model::fetches(stream, data_); return model::unknown(); }
  template <class S> void set_value_async(const T &, S stream) { model::writes(stream, data_); }
  template <class S> void set_value_to_zero_async(S stream) { model::writes(stream, data_); }
};

struct cuda_device_id : model::wrapper<int> {
  explicit cuda_device_id(int device) { held() = device; }
  int value() const { return held(); }
};
struct cuda_set_device_raii : model::device_guard {
  explicit cuda_set_device_raii(cuda_device_id device) : device_guard(device.held()) {}
};

namespace mr {
// A resource is one value with any pointer or reference to it.
struct device_memory_resource : model::wrapper<void *> {
  template <class... A> device_memory_resource(A &&...) { held() = this; }
  template <class... A> void *allocate(A &&...arguments) {
    return model::own_memory(model::spelled("managed", arguments...), model::spelled("pinned", arguments...));
  }
  template <class S> void deallocate(void *memory, size_t, S stream) { cudaFreeAsync(memory, stream); }
  template <class S> void deallocate(S stream, void *memory, size_t, size_t = 0) { cudaFreeAsync(memory, stream); }
};
struct cuda_memory_resource : device_memory_resource {};
struct managed_memory_resource : device_memory_resource {};
struct pinned_host_memory_resource : device_memory_resource {};

template <class... A>
STANDS_FOR("rmm::mr::get_current_device_resource*")
device_memory_resource *current_resource(A &&...) {
  device_memory_resource *current;
  model::get_setting("RMM's current device resource", &current);
  return current;
}
template <class R>
STANDS_FOR("rmm::mr::set_current_device_resource* rmm::mr::reset_current_device_resource*")
device_memory_resource *set_resource(R resource = 0) {
  device_memory_resource *before;
  model::get_setting("RMM's current device resource", &before);
  model::set_setting("RMM's current device resource", resource, 0);
  return before;
}
} // namespace mr
} // namespace rmm
