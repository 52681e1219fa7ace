// The type of whatever is used as a type but declared nowhere.
#ifndef GPU_TIDY_MISSING
#define GPU_TIDY_MISSING
#pragma clang system_header
#ifdef __cplusplus
struct __gpu_tidy_missing {
  __gpu_tidy_missing();
  template <class... T> __gpu_tidy_missing(const T &...);
  operator long() const;
  __gpu_tidy_missing *begin() const;
  __gpu_tidy_missing *end() const;
};
#else
typedef long __gpu_tidy_missing;
#endif
#endif
