// libcudf's copies between device memory and the host's vectors.
// model: namespaces cudf
// model: headers cudf/detail/utilities/vector_factories.hpp cudf/detail/utilities/host_vector.hpp
// model: headers *io/utilities/hostdevice_vector.hpp
#pragma once
#pragma clang system_header
#include "../../standins/gpu/model.h"

namespace cudf {
namespace detail {
template <class T> struct host_vector : gpu_tidy_model::vector<T> {};

template <class T = int, class From, class S>
STANDS_FOR("cudf::detail::make_std_vector_async")
host_vector<T> make_host_vector_async(const From &from, const S &stream) {
  host_vector<T> to;
  gpu_tidy_model::reads(stream, from);
  gpu_tidy_model::copies(stream, to.data(), 0, gpu_tidy_model::unknown());
  return to;
}

// It has its elements twice: in pinned memory, and on the device.
template <class T> struct hostdevice_vector {
  template <class... A> hostdevice_vector(A &&...)
      : host_(gpu_tidy_model::own_memory(false, true)), device_(gpu_tidy_model::own_memory(false, false)) {}
  size_t size() const { return gpu_tidy_model::unknown(); }
  T &operator[](size_t index) const { return host_ptr()[index]; }
  T *host_ptr(size_t offset = 0) const { return (T *)host_ + offset; }
  T *begin() const { return host_; }
  T *end() const { return host_ptr(size()); }
  T *device_ptr(size_t offset = 0) const { return (T *)device_ + offset; }
  template <class S> void host_to_device_async(const S &stream) { gpu_tidy_model::copies(stream, device_, host_, size()); }
  template <class S> void device_to_host_async(const S &stream) { gpu_tidy_model::copies(stream, host_, device_, size()); }
  void *host_, *device_;
};
} // namespace detail
} // namespace cudf
