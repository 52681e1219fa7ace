// What a model is written in: CUDA's APIs, and these. See docs/models.md.
#pragma once
#pragma clang system_header
#include <cuda_runtime.h>
// Where a model only stands in for headers, its bodies are not read.
#ifdef __gpu_tidy_linking
#include <cuda.h>
#endif

// The function also stands for those whose full names match one of the globs.
#define STANDS_FOR(globs) [[clang::annotate(globs)]]

namespace gpu_tidy_model {
// Work on the stream reads, writes or somehow uses the memory that the values reach.
template <class S, class... T> void reads(S stream, const T &...);
template <class S, class... T> void writes(S stream, const T &...);
template <class S, class... T> void uses(S stream, const T &...);
// As reads, and the host waits for the result.
template <class S, class... T> void fetches(S stream, const T &...);
// A copy that the host must wait for, whatever kinds of memory its ends are.
template <class S, class To, class From> void copies(S stream, To to, From from, size_t bytes);
// The stream waits for the events that the values hold.
template <class S, class... T> void after(S stream, const T &...);

// Nobody owes these.
cudaStream_t new_stream(unsigned flags);
cudaStream_t new_stream_on(int device, unsigned flags);
cudaEvent_t new_event();
// Memory of which nothing is known but that work can use it. cudaFree frees it.
void *allocate();
// A handle of the library's own, which the test owes.
int acquire(void **handle);
int release(void *handle);
// The library itself releases this stream, event, memory or pool.
template <class T> void owned(T handle);
// Whatever the values reach is no longer followed, nor the test's to release.
template <class... T> void forget(const T &...);

// A process-wide setting, which the test must put back.
template <class T> void get_setting(const char *name, T *value);
template <class T, class U> void set_setting(const char *name, T value, U initial);

// The stream that the value is or holds; stream 0 if there is none.
template <class... T> cudaStream_t stream_in(const T &...);
// The last of a pack that is not a number.
template <class... T> void *last(const T &...pack);
// Whether the call that the pack comes from, or a type in it, holds one of the words.
template <class... T> bool spelled(const char *words, const T &...pack);
template <class T> bool is_known(T value);
template <class T> bool is_pointer(T value);
template <class T = long> T unknown();

// A class that is one value with what it wraps, and so with the library's other views of that.
template <class T> struct wrapper {
  T &held() const { return *(T *)this; }
  template <class U> bool operator==(const U &) const { return unknown(); }
  template <class U> bool operator!=(const U &) const { return unknown(); }
};

// A base for a container of host memory, which is one value with a std::vector.
template <class T> struct vector {
  typedef T value_type;
  vector() : $size(unknown()) {}
  T *data() const { return *(char(*)[1])this; }
  T *begin() const { return data(); }
  T *end() const { return data() + $size; }
  T &operator[](size_t index) const { return data()[index]; }
  size_t size() const { return $size; }
  template <class Other> operator Other() const;
  size_t $size;
};

// A parameter for a braced list, whose type a template cannot deduce.
struct braced {
  template <class... A> braced(const A &...);
};

inline cudaEvent_t event_after(cudaStream_t stream) {
  cudaEvent_t event = new_event();
  cudaEventRecord(event, stream);
  return event;
}

// Its memory belongs to some object of the library.
inline void *own_memory(bool is_managed, bool is_pinned) {
  void *memory;
  if (is_managed)
    cudaMallocManaged(&memory, unknown());
  else if (is_pinned)
    cudaMallocHost(&memory, unknown());
  else
    memory = allocate();
  owned(memory);
  return memory;
}

struct device_guard {
  device_guard(int device) {
    cudaGetDevice(&saved);
    cudaSetDevice(device);
  }
  ~device_guard() { cudaSetDevice(saved); }
  int saved;
};
} // namespace gpu_tidy_model
