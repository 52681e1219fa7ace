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

namespace ext::oneapi::experimental {
template <class T = int, class... Properties> struct device_global : model::wrapper<long> {
  T &get() const;
  operator T &() const;
  template <class I> long &operator[](I) const;
};
} // namespace ext::oneapi::experimental

// What a queue and a command group both take. A group is in order.
struct commands {
  template <class To, class From, class... A> event memcpy(To to, From from, size_t bytes, A &&...events) { return transfer(to, from, bytes, events...); }
  template <class T = void, class From, class To, class... A> event copy(From from, To to, size_t, A &&...events) { return transfer(to, from, model::unknown(), events...); }
  // These copy the whole of a device_global.
  template <class To, class From> event memcpy(To to, From from) { return transfer(to, from, model::unknown()); }
  template <class T = void, class From, class To> event copy(From from, To to) { return transfer(to, from, model::unknown()); }
  template <class To, class... A> event memset(To to, int, size_t bytes, A &&...events) { return transfer(to, 0, bytes, events...); }
  template <class T = void, class To, class V, class... A> event fill(To to, const V &, size_t, A &&...events) { return transfer(to, 0, model::unknown(), events...); }
  template <class To, class From, class... A> event ext_oneapi_memcpy2d(To to, size_t, From from, size_t, size_t, size_t, A &&...events) { return transfer(to, from, model::unknown(), events...); }
  template <class T = void, class From, class To, class... A> event ext_oneapi_copy2d(From from, size_t, To to, size_t, size_t, size_t, A &&...events) { return transfer(to, from, model::unknown(), events...); }
  template <class To, class... A> event ext_oneapi_memset2d(To to, size_t, int, size_t, size_t, A &&...events) { return transfer(to, 0, model::unknown(), events...); }
  template <class T = void, class To, class V, class... A> event ext_oneapi_fill2d(To to, size_t, const V &, size_t, size_t, A &&...events) { return transfer(to, 0, model::unknown(), events...); }
  template <class... A> event prefetch(A &&...);
  template <class... A> event mem_advise(A &&...);

  template <class... A> event transfer(void *to, void *from, size_t bytes, A &&...events) {
    cudaStream_t on = begin();
    model::after(on, events...);
    model::copies(on, to, from, bytes);
    return end(on);
  }
  template <class... A> event run(cudaStream_t on, A &&...kernel) {
    model::uses(on, kernel...);
    return end(on);
  }
  cudaStream_t begin() {
    if (!model::is_known(is_in_order_) || is_in_order_) return all_;
    cudaStream_t own = model::new_stream(cudaStreamNonBlocking);
    if (barrier_) cudaStreamWaitEvent(own, barrier_, 0);
    return own;
  }
  cudaEvent_t end(cudaStream_t on) {
    cudaEvent_t done = model::event_after(on);
    if (model::is_known(all_)) cudaStreamWaitEvent(all_, done, 0);
    return done;
  }
  cudaStream_t all_;
  bool is_in_order_;
  // What all later commands wait for.
  cudaEvent_t barrier_;
};

struct handler : commands {
  explicit handler(cudaStream_t on) : commands{on, true, 0}, count_(0), is_barrier_(false) {}
  template <class... A> void depends_on(A &&...events) { model::after(all_, events...); }
  template <class Name = void, class... A> void parallel_for(A &&...kernel) { model::uses(all_, kernel...); }
  template <class Name = void, class... A> void single_task(A &&...kernel) { model::uses(all_, kernel...); }
  template <class... A> STANDS_FOR("sycl::handler::set_arg") void set_args(A &&...arguments) { model::uses(all_, arguments...); }
  template <class... A> void ext_oneapi_barrier(A &&...events) {
    model::after(all_, events...);
    is_barrier_ = true;
  }
  // The host's memory behind the buffers that it writes.
  void *written_[1];
  size_t count_;
  bool is_barrier_;
};

struct queue : commands {
  // Properties that are not in sight may put it in order.
  template <class... A> queue(A &&...arguments) {
    all_ = model::new_stream(cudaStreamNonBlocking);
    barrier_ = 0;
    is_in_order_ = model::spelled("in_order rop __gpu_tidy_missing dependent type-parameter", arguments...) &&
                   !model::spelled("property_list{} property_list()", arguments...);
  }
  void wait() { cudaStreamSynchronize(all_); }
  void wait_and_throw() { cudaStreamSynchronize(all_); }
  device get_device() const { return model::unknown(); }
  long get_context() const { return model::unknown(); }

  template <class F> event submit(F define) {
    handler group(begin());
    define(group);
    for (size_t i = 0; model::is_known(group.count_) && i < group.count_; ++i) model::copies(group.all_, group.written_[i], 0, model::unknown());
    cudaEvent_t done = end(group.all_);
    return model::is_known(group.is_barrier_) && group.is_barrier_ ? ext_oneapi_submit_barrier() : done;
  }
  // Given events, it waits for those alone. Here it also waits for all that came before.
  template <class... A> event ext_oneapi_submit_barrier(A &&...events) {
    model::after(all_, events...);
    return barrier_ = model::event_after(all_);
  }
  template <class Name = void, class... A> event parallel_for(A &&...events_and_kernel) {
    cudaStream_t on = begin();
    model::after(on, events_and_kernel...);
    return run(on, events_and_kernel...);
  }
  template <class Name = void, class... A> event single_task(A &&...events_and_kernel) { return parallel_for(events_and_kernel...); }
};

// Two extensions have the same commands as functions of a queue or a group.
namespace khr {
template <class Q, class To, class From> STANDS_FOR("sycl::ext::oneapi::memcpy") void memcpy(Q &in, To to, From from, size_t bytes) { ((commands &)in).transfer(to, from, bytes); }
template <class T = void, class Q, class From, class To> STANDS_FOR("sycl::ext::oneapi::copy") void copy(Q &in, From from, To to, size_t) { ((commands &)in).transfer(to, from, model::unknown()); }
template <class Q, class To> STANDS_FOR("sycl::ext::oneapi::memset") void memset(Q &in, To to, int, size_t bytes) { ((commands &)in).transfer(to, 0, bytes); }
template <class T = void, class Q, class To, class V> STANDS_FOR("sycl::ext::oneapi::fill") void fill(Q &in, To to, const V &, size_t) { ((commands &)in).transfer(to, 0, model::unknown()); }
template <class Q, class F> STANDS_FOR("sycl::khr::submit_tracked sycl::ext::oneapi::submit*") event submit(Q &in, F define) { return ((queue &)in).submit(define); }
template <class Q, class... A>
STANDS_FOR("sycl::khr::launch* sycl::ext::oneapi::single_task sycl::ext::oneapi::parallel_for sycl::ext::oneapi::nd_launch")
void any_kernel(Q &in, A &&...kernel) { ((commands &)in).run(((commands &)in).begin(), kernel...); }
} // namespace khr

namespace usm {
enum class alloc { host, device, shared, unknown };
}
enum class access_mode { read = 1024, write, read_write, discard_write, discard_read_write, atomic };
namespace access {
typedef access_mode mode;
}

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
// A kernel that is given a reduction writes its variable.
namespace detail {
template <class... T> struct reduction_impl : model::wrapper<void *> {};
}
template <class T, class... A> T *reduction(T *variable, A &&...) { return variable; }
template <class P, class Q> void free(P memory, const Q &) { cudaFree(memory); }

// The runtime orders the commands that share a buffer, and writes it back at its end.
struct shared_buffer {
  void *host;
  cudaStream_t latest;
};
struct any_accessor : model::wrapper<long> {
  template <class I> long &operator[](I) const;
  void require(shared_buffer *of, handler &group, bool only_reads) {
    cudaStreamWaitEvent(group.all_, model::event_after(of->latest), 0);
    of->latest = group.all_;
    if (!only_reads) group.written_[group.count_++] = of->host;
    held() = 0;
  }
};
template <class T = int, int Dimensions = 1> struct buffer {
  template <class First, class... A> buffer(First &&container, A &&...) : shared_(new shared_buffer()) { model::forget(&container); }
  template <class H, class... A> buffer(H *host, A &&...) : shared_(new shared_buffer()) { shared_->host = host; }
  ~buffer() { if (!model::is_known(shared_) || shared_) cudaStreamSynchronize(shared_->latest); }
  template <auto... Modes, class... A> any_accessor get_access(handler &group, A &&...rest) {
    any_accessor made;
    made.require(shared_, group, !model::spelled("write atomic", rest...));
    return made;
  }
  shared_buffer *shared_;
};
template <class T = int, int Dimensions = 1, auto... Modes> struct accessor : any_accessor {
  template <class I> T &operator[](I) const;
  template <class B, class... A> accessor(B &of, handler &group, A &&...mode) {
    require(of.shared_, group, model::spelled("read_only ::read> ::read,", mode...));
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
