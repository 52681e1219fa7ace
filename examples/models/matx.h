// MatX, for its own tests. Copy this to .gpu-tidy/models/matx.h.
namespace matx {
using namespace gpu_tidy_model;

// An executor is one value with its stream.
struct cudaExecutor : wrapper<cudaStream_t> {
  cudaExecutor(cudaStream_t stream = 0) { held() = stream; }
  cudaStream_t getStream() const { return held(); }
  void sync() { cudaStreamSynchronize(held()); }
};

// What `tensor = expression` gives. Nothing happens until it is run.
struct assignment : wrapper<void *> {
  assignment(void *target) { held() = target; }
  template <class Executor> void run(Executor on = 0) {
    writes(stream_in(on), held());
  }
};

// A tensor's memory is managed, unless it is given a pointer or a
// MATX_..._MEMORY.
template <class... A> void *memory_for(A &&...arguments) {
  return spelled("* _MEMORY", arguments...) ? unknown<void *>()
                                            : own_memory(true, false);
}

// A tensor is one value with its memory.
template <class T, int Rank = 0, class... Rest>
struct tensor_t : wrapper<void *> {
  template <class... A> explicit tensor_t(A &&...shape) {
    held() = memory_for(shape...);
  }
  template <class Expression> assignment operator=(const Expression &) const {
    return held();
  }
  template <class... Index> T &operator()(Index...) const {
    return ((T *)held())[unknown()];
  }
  long Size(int) const { return unknown(); }
  T *Data() const { return held(); }
};

template <class T = int, int Rank = 0, class... A>
tensor_t<T, Rank> make_tensor(A &&...shape) {
  return memory_for(shape...);
}
template <class T = int, int Rank = 0> tensor_t<T, Rank> make_tensor(braced) { return own_memory(true, false); }
} // namespace matx
