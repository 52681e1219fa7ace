// libcu++ and its experimental part, with its copy of the standard library.
// model: namespaces cuda
// model: headers cuda/*
#pragma once
#pragma clang system_header
#include "../../standins/gpu/model.h"

namespace std {}
namespace cuda {
namespace model = gpu_tidy_model;
namespace std {
using namespace ::std;
namespace execution {
template <class... T> struct env : model::wrapper<cudaStream_t> {
  template <class... A> env(A &&...parts) { held() = model::stream_in(parts...); }
};
template <class Query = int, class Value = int> struct prop : env<> {
  template <class Q, class V> prop(const Q &, const V &value) { held() = model::stream_in(value); }
};
} // namespace execution
} // namespace std

namespace mr {
// It is one value with the resource that it stands for.
template <class... Properties> struct any_resource : model::wrapper<void *> {
  template <class R> any_resource(const R &resource) { held() = resource; }
};
} // namespace mr

struct device_list;
struct device_ref : model::wrapper<int> {
  device_ref(int device) { held() = device; }
  int get() const { return held(); }
  device_list peers() const;
};
// Its fields are those by which the lint follows a std::span.
struct device_list {
  const device_ref &front() const { return *$pointer; }
  const device_ref &operator[](size_t index) const { return $pointer[index]; }
  const device_ref *begin() const { return $pointer; }
  const device_ref *end() const { return $pointer + $size; }
  size_t size() const { return $size; }
  const device_ref *$pointer;
  size_t $size;
};
inline device_list device_ref::peers() const { return {new device_ref[1]{held() == 0 ? 1 : 0}, 1}; }
struct __all_devices {
  device_ref operator[](size_t index) const { return index; }
  size_t size() const { int count; cudaGetDeviceCount(&count); return count; }
  const device_ref *begin() const;
  const device_ref *end() const;
};
extern const __all_devices devices;

struct __ensure_current_context : model::device_guard {
  __ensure_current_context(device_ref device) : device_guard(device.held()) {}
  template <class... A> __ensure_current_context(A &&...) : device_guard(model::unknown()) {}
};
typedef __ensure_current_context __ensure_current_device;

struct event_ref : model::wrapper<cudaEvent_t> {
  event_ref(cudaEvent_t event) { held() = event; }
  cudaEvent_t get() const { return held(); }
  template <class S> void record(S stream) const { cudaEventRecord(held(), stream); }
  void sync() const { cudaEventSynchronize(held()); }
};
struct event;

struct stream_ref : model::wrapper<cudaStream_t> {
  stream_ref() { held() = 0; }
  template <class S> stream_ref(const S &stream) { held() = stream; }
  cudaStream_t get() const { return held(); }
  void sync() const { cudaStreamSynchronize(held()); }
  void wait(event_ref other) const { cudaStreamWaitEvent(held(), other.held(), 0); }
  void wait(stream_ref other) const { cudaStreamWaitEvent(held(), model::event_after(other.held()), 0); }
  template <class... A> STANDS_FOR("cuda::stream*::record_timed_event") event record_event(A &&...) const;
};
// It never blocks on the default stream.
struct stream : stream_ref {
  template <class D> explicit stream(D device, int = 0) { held() = model::new_stream_on(device, cudaStreamNonBlocking); }
};

struct event : event_ref {
  template <class... A> event(stream_ref on, A &&...) : event_ref(model::event_after(on.held())) {}
  template <class... A> event(device_ref, A &&...) : event_ref(model::new_event()) {}
};
typedef event timed_event;
template <class... A> event stream_ref::record_event(A &&...) const { return event(*this); }

template <class S, class... A> void launch(const S &stream, A &&...kernel) { model::uses(model::stream_in(stream), kernel...); }
template <class S, class From, class To, class... A> void copy_bytes(const S &stream, From &&from, To &&to, A &&...) {
  model::reads(stream, from);
  model::writes(stream, to);
  model::forget(&to);
}
template <class S, class To, class V> void fill_bytes(const S &stream, To &&to, V) { model::writes(stream, to); }

template <class T = int, class... Shape> struct host_mdspan : model::wrapper<void *> {
  template <class P, class... A> host_mdspan(P data, A &&...) { held() = data; }
  T *data_handle() const { return held(); }
};
template <class T = int, class... Shape> struct device_mdspan : model::wrapper<void *> {
  template <class P, class... A> device_mdspan(P data, A &&...) { held() = data; }
  T *data_handle() const { return held(); }
};
// The experimental part takes the stream last.
template <class T, class To, class S> void copy_bytes(host_mdspan<T> from, To to, const S &stream) { model::copies(stream, to, from, model::unknown()); }
template <class T, class To, class S> STANDS_FOR("cuda::copy") void copy_bytes(device_mdspan<T> from, To to, const S &stream) { model::copies(stream, to, from, model::unknown()); }
template <class T, class V, class S> void fill_bytes(device_mdspan<T> to, V, const S &stream) { model::writes(stream, to); }

// Where the host reads one, its resource must let it.
template <class T = int, class... Properties> struct buffer {
  typedef T value_type;
  buffer() {}
  template <class S, class... A> buffer(const S &stream, A &&...rest) { make(stream, rest...); }
  buffer(const buffer &from) : data_(model::own_memory(false, false)), stream_(from.stream_) {}
  buffer(buffer &&from) : data_(from.data_), stream_(from.stream_) { from.data_ = 0; }
  ~buffer() { if (data_) cudaFreeAsync(data_, stream_); }
  T *data() const { return data_; }
  T *begin() const { return data_; }
  T *end() const { return (T *)data_ + size(); }
  T &operator[](size_t index) const { return ((T *)data_)[index]; }
  STANDS_FOR("cuda::buffer::get_unsynchronized") T &at(size_t index) const { return ((T *)data_)[index]; }
  T &front() const { return *(T *)data_; }
  size_t size() const { return model::unknown(); }
  stream_ref stream() const { return stream_; }
  template <class... A> void make(cudaStream_t stream, A &&...rest) {
    data_ = model::own_memory(model::spelled("managed", rest...), model::spelled("host_accessible host_buffer pinned", rest...));
    stream_ = stream;
    model::reads(stream, rest...);
    if (!model::spelled("no_init", rest...)) model::writes(stream, data_);
  }
  void *data_;
  cudaStream_t stream_;
};
template <class T> using device_buffer = buffer<T>;
template <class T> using host_buffer = buffer<T>;
template <class T = int, class... Properties, class S, class... A>
STANDS_FOR("cuda::make_*_buffer")
buffer<T> make_buffer(const S &stream, A &&...rest) {
  buffer<T> made;
  made.make(stream, rest...);
  return made;
}

struct memory_pool_properties {
  size_t initial_pool_size = 0;
  size_t release_threshold = ~size_t{};
  cudaMemAllocationHandleType allocation_handle_type = cudaMemHandleTypeNone;
  size_t max_pool_size = 0;
};

struct device_memory_pool_ref : model::wrapper<cudaMemPool_t> {
  device_memory_pool_ref() {}
  device_memory_pool_ref(cudaMemPool_t pool) { held() = pool; }
  cudaMemPool_t get() const { return held(); }
  device_memory_pool_ref as_ref() const { return held(); }
  template <class S> void *allocate(S stream, size_t bytes, size_t = 0) {
    void *memory;
    cudaMallocFromPoolAsync(&memory, bytes, held(), stream);
    return memory;
  }
  void *allocate_sync(size_t bytes, size_t = 0) {
    cudaStream_t own = model::new_stream(cudaStreamNonBlocking);
    void *memory;
    cudaMallocFromPoolAsync(&memory, bytes, held(), own);
    cudaStreamSynchronize(own);
    return memory;
  }
  template <class S> void deallocate(S stream, void *memory, size_t, size_t = 0) { cudaFreeAsync(memory, stream); }
  void deallocate_sync(void *memory, size_t, size_t = 0) { cudaFree(memory); }
  void enable_access_from(device_ref peer) { set_access(peer.held(), cudaMemAccessFlagsProtReadWrite); }
  void disable_access_from(device_ref peer) { set_access(peer.held(), cudaMemAccessFlagsProtNone); }
  template <class Peers> void enable_access_from(const Peers &) { set_access(model::unknown(), cudaMemAccessFlagsProtReadWrite); }
  template <class Peers> void disable_access_from(const Peers &) { set_access(model::unknown(), cudaMemAccessFlagsProtNone); }
  template <class D> bool is_accessible_from(D) const { return model::unknown(); }

  void set_access(int device, cudaMemAccessFlags flags) {
    cudaMemAccessDesc access = {{cudaMemLocationTypeDevice, device}, flags};
    cudaMemPoolSetAccess(held(), &access, 1);
  }
  // The object that asks for a pool destroys it.
  void create(memory_pool_properties &properties, cudaMemLocationType type, int device) {
    ((cudaMemPoolProps *)&properties)->location = {type, device};
    cuMemPoolCreate(&held(), (const CUmemPoolProps *)&properties);
    model::owned(held());
  }
};

template <class D> device_memory_pool_ref device_default_memory_pool(D device) {
  cudaMemPool_t pool;
  cudaDeviceGetDefaultMemPool(&pool, device);
  return pool;
}

struct device_memory_pool : device_memory_pool_ref {
  device_memory_pool(memory_pool_properties properties = {}) { create(properties, cudaMemLocationTypeDevice, model::unknown()); }
  device_memory_pool(device_ref on, memory_pool_properties properties = {}) { create(properties, cudaMemLocationTypeDevice, on.held()); }
  device_memory_pool(int on, memory_pool_properties properties = {}) { create(properties, cudaMemLocationTypeDevice, on); }
};
struct pinned_memory_pool : device_memory_pool_ref {
  pinned_memory_pool(memory_pool_properties properties = {}) { create(properties, cudaMemLocationTypeHost, 0); }
  pinned_memory_pool(device_ref, memory_pool_properties properties = {}) { create(properties, cudaMemLocationTypeHost, 0); }
  pinned_memory_pool(int, memory_pool_properties properties = {}) { create(properties, cudaMemLocationTypeHost, 0); }
};
// A managed pool can have no cap.
struct managed_memory_pool {
  managed_memory_pool(memory_pool_properties properties = {}) { model::forget(properties); }
};
struct shared_device_memory_pool : device_memory_pool {
  using device_memory_pool::device_memory_pool;
};
struct shared_pinned_memory_pool : pinned_memory_pool {
  using pinned_memory_pool::pinned_memory_pool;
};
struct shared_managed_memory_pool : managed_memory_pool {
  using managed_memory_pool::managed_memory_pool;
};

// Where older releases have them.
namespace experimental {
using namespace ::cuda;
}
} // namespace cuda
