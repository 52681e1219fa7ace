// For a machine with no C++ standard headers: what library.h builds on, and the
// other classes and functions that GPU handles pass through.
#pragma once
#pragma clang system_header
#include <stddef.h>
#include <stdint.h>

#if !__has_include(<stdlib.h>)
extern "C" {
void *malloc(size_t), *calloc(size_t, size_t), free(void *);
void *memset(void *, int, size_t), *memcpy(void *, const void *, size_t);
int memcmp(const void *, const void *, size_t), strcmp(const char *, const char *);
int printf(const char *, ...), fork() noexcept;
char *getenv(const char *) noexcept;
[[noreturn]] void exit(int), abort();
}
#define assert(holds) ((holds) ? void() : abort())
#endif

namespace std {
using ::size_t, ::ptrdiff_t, ::int32_t, ::int64_t, ::uint8_t, ::uint32_t, ::uint64_t, ::uintptr_t;
using ::abort, ::calloc, ::exit, ::free, ::getenv, ::malloc, ::memcmp, ::memcpy, ::memset, ::printf;
using nullptr_t = decltype(nullptr);

template <class T> T &&declval();
template <class T> __remove_reference_t(T) &&move(T &&);
template <class T> T &&forward(__remove_reference_t(T) &);
template <class T> void swap(T &, T &);
template <class T, class U> T exchange(T &, U &&);
template <class T> const T &min(const T &, const T &);
template <class T> const T &max(const T &, const T &);
template <class I, class F> F for_each(I, I, F);
template <class I, class J> bool equal(I, I, J);
template <class I, class T> T accumulate(I, I, T);

template <class T> struct initializer_list {
  const T *begin() const, *end() const;
  size_t size() const;
  const T *first;
  size_t count;
};
template <class T, size_t N> struct array {
  T &operator[](size_t), &at(size_t), &front(), &back(), *data(), *begin(), *end();
  const T &operator[](size_t) const, *data() const, *begin() const, *end() const;
  constexpr size_t size() const { return N; }
  T elements[N];
};
template <class> struct tuple_size;
template <size_t, class> struct tuple_element;
inline constexpr struct nullopt_t {} nullopt;
struct in_place_t {};
template <class T> struct reference_wrapper {
  operator T &() const;
};
template <class T> reference_wrapper<T> ref(T &);
template <class T> struct default_delete {};
struct thread {
  thread();
  template <class F, class... A> explicit thread(F &&, A &&...);
  void join(), detach();
};

struct __gpu_tidy_string {
  __gpu_tidy_string(const char *);
};
struct string_view {
  constexpr string_view(const char *) {}
};
struct exception {
  const char *what() const;
};
struct runtime_error : exception {
  explicit runtime_error(const __gpu_tidy_string &);
};
template <class C> struct basic_ostream {};
using __gpu_tidy_ostream = basic_ostream<char>;
__gpu_tidy_ostream &endl(__gpu_tidy_ostream &);
} // namespace std
