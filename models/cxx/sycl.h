// SYCL. A queue that is in order is a stream. In any other, each command has a stream of its own.
// model: namespaces sycl
// model: headers sycl/* CL/sycl.hpp
#pragma once
#pragma clang system_header
#include "../../standins/gpu/model.h"

namespace sycl {
namespace model = gpu_tidy_model;

struct device : model::wrapper<int> {
  template <class D> void ext_oneapi_enable_peer_access(const D &peer) {
    model::device_guard here(held());
    cudaDeviceEnablePeerAccess(peer, 0);
  }
  template <class D> void ext_oneapi_disable_peer_access(const D &peer) {
    model::device_guard here(held());
    cudaDeviceDisablePeerAccess(peer);
  }
  template <class... A> device(A &&...) { held() = model::unknown(); }
};

template <int Dimensions = 1> struct range : model::wrapper<int> {
  template <class... A> range(A &&...) { held() = 0; }
};
template <int Dimensions = 1> struct nd_range : range<> {
  nd_range(range<Dimensions>, range<Dimensions>) { held() = 0; }
};

struct event : model::wrapper<cudaEvent_t> {
  event(cudaEvent_t recorded = 0) { held() = recorded; }
  void wait() { cudaEventSynchronize(held()); }
  void wait_and_throw() { cudaEventSynchronize(held()); }
};

struct handler {
  template <class... A> void depends_on(A &&...events) { model::after(stream_, events...); }
  template <class To, class From> void memcpy(To to, From from, size_t bytes) { model::copies(stream_, to, from, bytes); }
  template <class T = void, class From, class To> void copy(From from, To to, size_t) { model::copies(stream_, to, from, model::unknown()); }
  template <class To> void memset(To to, int, size_t bytes) { model::copies(stream_, to, 0, bytes); }
  template <class T = void, class To, class V> void fill(To to, const V &, size_t) { model::copies(stream_, to, 0, model::unknown()); }
  template <class Name = void, class... A> void parallel_for(A &&...kernel) { model::uses(stream_, kernel...); }
  template <class Name = void, class... A> void single_task(A &&...kernel) { model::uses(stream_, kernel...); }
  cudaStream_t stream_;
};

struct queue {
  // Properties that are not in sight may put it in order.
  template <class... A> queue(A &&...arguments)
      : all_(model::new_stream(cudaStreamNonBlocking)),
        is_in_order_(model::spelled("in_order rop __gpu_tidy_missing dependent type-parameter", arguments...)) {}
  void wait() { cudaStreamSynchronize(all_); }
  void wait_and_throw() { cudaStreamSynchronize(all_); }
  device get_device() const { return model::unknown(); }
  long get_context() const { return model::unknown(); }

  template <class F> event submit(F commands) {
    handler group{begin()};
    commands(group);
    return end(group.stream_);
  }
  template <class To, class From, class... A> event memcpy(To to, From from, size_t bytes, A &&...events) {
    cudaStream_t on = begin();
    model::after(on, events...);
    model::copies(on, to, from, bytes);
    return end(on);
  }
  template <class T = void, class From, class To, class... A> event copy(From from, To to, size_t, A &&...events) {
    cudaStream_t on = begin();
    model::after(on, events...);
    model::copies(on, to, from, model::unknown());
    return end(on);
  }
  template <class T = void, class To, class V, class... A> event fill(To to, const V &, size_t, A &&...events) {
    cudaStream_t on = begin();
    model::after(on, events...);
    model::copies(on, to, 0, model::unknown());
    return end(on);
  }
  template <class Name = void, class... A> event parallel_for(A &&...events_and_kernel) {
    cudaStream_t on = begin();
    model::after(on, events_and_kernel...);
    model::uses(on, events_and_kernel...);
    return end(on);
  }
  template <class To, class... A> event memset(To to, int, size_t bytes, A &&...events) {
    cudaStream_t on = begin();
    model::after(on, events...);
    model::copies(on, to, 0, bytes);
    return end(on);
  }
  template <class Name = void, class... A> event single_task(A &&...events_and_kernel) {
    cudaStream_t on = begin();
    model::after(on, events_and_kernel...);
    model::uses(on, events_and_kernel...);
    return end(on);
  }
  template <class... A> event prefetch(A &&...);
  template <class... A> event mem_advise(A &&...);

  cudaStream_t begin() { return model::is_known(is_in_order_) && !is_in_order_ ? model::new_stream(cudaStreamNonBlocking) : all_; }
  cudaEvent_t end(cudaStream_t on) {
    cudaEvent_t done = model::event_after(on);
    if (model::is_known(all_)) cudaStreamWaitEvent(all_, done, 0);
    return done;
  }
  cudaStream_t all_;
  bool is_in_order_;
};

template <class T = void, class... A> STANDS_FOR("sycl::aligned_alloc_device") T *malloc_device(A &&...) { return model::allocate(); }
template <class T = void, class... A> STANDS_FOR("sycl::aligned_alloc_shared") T *malloc_shared(A &&...) {
  void *memory;
  cudaMallocManaged(&memory, model::unknown());
  return memory;
}
template <class T = void, class... A> STANDS_FOR("sycl::aligned_alloc_host") T *malloc_host(A &&...) {
  void *memory;
  cudaMallocHost(&memory, model::unknown());
  return memory;
}
template <class P, class Q> void free(P memory, const Q &) { cudaFree(memory); }

// The runtime orders the commands that share a buffer, and writes it back at its end.
struct shared_buffer {
  void *host;
  cudaStream_t latest;
};
struct any_accessor : model::wrapper<long> {
  void require(shared_buffer *of, cudaStream_t on, bool only_reads) {
    cudaStreamWaitEvent(on, model::event_after(of->latest), 0);
    of->latest = on;
    if (!only_reads) model::copies(on, of->host, 0, model::unknown());
    held() = 0;
  }
};
template <class T = int, int Dimensions = 1> struct buffer {
  template <class First, class... A> buffer(First &&container, A &&...) : shared_(new shared_buffer()) { model::forget(&container); }
  template <class H, class... A> buffer(H *host, A &&...) : shared_(new shared_buffer()) { shared_->host = host; }
  ~buffer() { if (!model::is_known(shared_) || shared_) cudaStreamSynchronize(shared_->latest); }
  shared_buffer *shared_;
};
template <class T = int, int Dimensions = 1, auto... Modes> struct accessor : any_accessor {
  template <class I> T &operator[](I) const;
  template <class B, class... A> accessor(B &of, handler &group, A &&...mode) {
    require(of.shared_, group.stream_, model::spelled("read_only ::read> ::read,", mode...));
  }
};
template <class T = int, int Dimensions = 1, auto... Modes> struct host_accessor : any_accessor {
  template <class I> T &operator[](I) const;
  template <class B, class... A> host_accessor(B &of, A &&...) {
    cudaStreamSynchronize(of.shared_->latest);
    held() = model::unknown();
  }
};
} // namespace sycl

namespace cl {
namespace sycl = ::sycl;
}
